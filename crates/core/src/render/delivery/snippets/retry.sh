# A new identity or role takes some minutes to work, and any request may fail once.
retry() {
  local attempt
  for attempt in 1 2 3 4 5 6 7 8 9; do
    "$@" && return
    echo "Attempt $attempt has failed. Trying again in 30 seconds." >&2
    sleep 30
  done
  "$@"
}
