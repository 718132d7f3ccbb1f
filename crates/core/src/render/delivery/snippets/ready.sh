# Azure accepts a revision before it has started.
wait_until_ready() {
  local app=(--resource-group "$GROUP" --name "$1") deadline=$((SECONDS + 900)) is_ready
  local query='properties.latestReadyRevisionName == properties.latestRevisionName'
  while ((SECONDS < deadline)); do
    is_ready="$(retry az containerapp show "${app[@]}" --query "$query" --output json)"
    [ "$is_ready" != true ] || return 0
    sleep 10
  done
  fail "The newest revision of $1 has not become ready in 15 minutes."
}
