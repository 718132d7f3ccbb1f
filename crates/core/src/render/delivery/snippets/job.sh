# Starting a job does not wait for it, and succeeds whatever the job then does.
run_job() {
  local job=(--resource-group "$GROUP" --name "$1") seconds run status
  seconds="$(az containerapp job show "${job[@]}" --query properties.configuration.replicaTimeout --output tsv)"
  run="$(az containerapp job start "${job[@]}" --query name --output tsv)"
  local deadline=$((SECONDS + seconds + 600))
  while ((SECONDS < deadline)); do
    status="$(retry az containerapp job execution show "${job[@]}" --job-execution-name "$run" \
      --query properties.status --output tsv)"
    case "$status" in
    Succeeded) return ;;
    Failed | Stopped | Degraded) fail "The run $run has ended as $status, so nothing that waits for it is deployed." ;;
    esac
    sleep 10
  done
  fail "The run $run has not ended in time, so nothing that waits for it is deployed."
}
