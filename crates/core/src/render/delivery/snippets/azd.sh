# azd pastes a value into JSON as it is, so it is escaped first.
give_azd() {
  local text
  text="$(printf %s "$2" | jq -Rs .)"
  export "$1=${text:1:-1}"
}
