#!/usr/bin/env bash
# The step of action.yml.
set -euo pipefail
folder="$(STOWPLAN_RELEASES="${MIRROR:-$GITHUB_SERVER_URL/$REPOSITORY/releases/download}" "$(dirname "$0")/install.sh")"
if [ "$RUNNER_OS" = Windows ]; then
  cygpath --windows "$folder" >>"$GITHUB_PATH"
else
  echo "$folder" >>"$GITHUB_PATH"
fi

named=()
while read -r path; do
  if [ -n "$path" ]; then named+=("$path"); fi
done <<<"$PATHS"
if [ "${#named[@]}" -gt 0 ]; then
  "$folder/stowplan" check --format github --fail-on "$FAIL_ON" \
    ${POLICY:+--policy "$POLICY"} ${BASELINE:+--baseline "$BASELINE"} -- "${named[@]}"
fi
