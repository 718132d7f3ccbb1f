# Creating a group that is there would remove its tags.
ensure_group() {
  local name="$1" subscription="${2:-$AZURE_SUBSCRIPTION_ID}" exists
  exists="$(az group exists --name "$name" --subscription "$subscription" --output tsv)"
  if [ "$exists" != true ]; then
    az group create --name "$name" --subscription "$subscription" --location "$LOCATION" --output none
  fi
}

# Gives a principal a role. One that it has under another condition is replaced.
assign() {
  local principal="$1" kind="$2" role="$3" scope="$4" condition="${5:-}" id present
  local list=(az role assignment list --scope "$scope" --role "$role" --fill-principal-name false --output tsv)
  id="$(retry "${list[@]}" --query "[?principalId=='$principal'] | [0].id")"
  if [ -n "$id" ]; then
    present="$("${list[@]}" --query "[?principalId=='$principal'] | [0].condition")"
    [ "$present" != "$condition" ] || return 0
    az role assignment delete --ids "$id"
  fi
  local create=(az role assignment create --assignee-object-id "$principal" --assignee-principal-type "$kind")
  [ -z "$condition" ] || create+=(--condition "$condition" --condition-version 2.0)
  retry "${create[@]}" --role "$role" --scope "$scope" --output none
}
