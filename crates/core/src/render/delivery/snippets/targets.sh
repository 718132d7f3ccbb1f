# Terraform refuses targets while a resource has yet to be moved to a new address, so those moves are recorded first.
apply_part() {
  local resources
  resources="$(terraform state pull | jq '.resources | length')"
  [ "${resources:-0}" = 0 ] || apply -refresh-only
  apply "$@"
}
