# No built-in role allows these actions without much else.
allow_actions() {
  local scope="$1" title="$2" subscription name count
  shift 2
  subscription="$(cut -d / -f 3 <<<"$scope")"
  name="$title in $subscription"
  count="$(az role definition list --name "$name" --scope "/subscriptions/$subscription" --query 'length(@)' --output tsv)"
  if [ "$count" = 0 ]; then
    local actions
    actions="$(printf '"%s",' "$@")"
    az role definition create --output none --role-definition \
      "{\"Name\": \"$name\", \"Actions\": [${actions%,}], \"AssignableScopes\": [\"/subscriptions/$subscription\"]}"
  fi
  allow "$name" "$scope"
}
