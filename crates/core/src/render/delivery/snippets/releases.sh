# Azure itself knows which revision of a blue/green app is live. This reads that into blue, green and live.
read_traffic() {
  local traffic
  traffic="$(az containerapp show --resource-group "$GROUP" --name "$1" --query properties --output json)"
  suffix_of() {
    jq -r --arg wanted "$1" '.configuration.ingress.traffic[]? | select(.label == $wanted) | .revisionName | split("--")[-1]' <<<"$traffic"
  }
  blue="$(suffix_of blue)"
  green="$(suffix_of green)"
  newest="$(jq -r '.latestRevisionName | split("--")[-1]' <<<"$traffic")"
  live="$(jq -r '.configuration.ingress.traffic // [] | max_by(.weight) | .label // "blue"' <<<"$traffic")"
  # An app that had no labels goes on with what is running.
  [ -n "$blue" ] || blue="$(jq -r '.latestReadyRevisionName // "" | split("--")[-1] // ""' <<<"$traffic")"
}

# The new revision takes the label that is not live, and gets no traffic.
stage_release() {
  local is_there
  release="r${GITHUB_RUN_NUMBER:-$(date +%s)}-${GITHUB_RUN_ATTEMPT:-1}" blue="" green="" live=blue
  is_there="$(exists Microsoft.App/containerApps "$1")"
  [ "$is_there" = false ] || read_traffic "$1"
  if [ -n "$blue" ] && [ "$live" = blue ]; then green="$release"; else blue="$release"; fi
}

# A revision that has lost its label would keep its replicas, and its bill.
retire_revisions() {
  local app=(--resource-group "$GROUP" --name "$1") active revision
  read_traffic "$1"
  active="$(az containerapp revision list "${app[@]}" --query '[?properties.active].name' --output tsv)"
  for revision in $active; do
    if [ "$revision" != "$1--$blue" ] && [ "$revision" != "$1--$green" ]; then
      az containerapp revision deactivate "${app[@]}" --revision "$revision" --output none
    fi
  done
}

# A promotion gives all traffic to the newest revision, and a rollback to the other one.
move_traffic() {
  local app=(--resource-group "$GROUP" --name "$1") to=blue from=green weight
  read_traffic "$1"
  [ -n "$green" ] || fail "$1 has only one release."
  case "$STEP $newest" in
  "promote $green" | "rollback $blue") to=green from=blue ;;
  "promote $blue" | "rollback $green") ;;
  *) fail "The newest revision of $1 has no label, so deploy it again first." ;;
  esac
  weight="$(az containerapp show "${app[@]}" --output tsv \
    --query "properties.configuration.ingress.traffic[?label=='$to'] | [0].weight")"
  [ "$weight" != 100 ] || fail "Nothing has changed: $1--${!to} has all traffic already."
  [ "$STEP" = rollback ] || wait_until_ready "$1"
  az containerapp ingress traffic set "${app[@]}" --label-weight "$to=100" "$from=0" --output none
  echo "All traffic goes to $1--${!to}."
}
