# Lets the identity give and take these roles, and no others.
allow_to_assign() {
  local scope="$1" ids="" role action=Microsoft.Authorization/roleAssignments
  shift
  for role in "$@"; do
    [[ $role =~ ^[0-9a-f-]{36}$ ]] || role="$(az role definition list --name "$role" --query '[0].name' --output tsv)"
    ids="${ids:+$ids, }${role:?The definition grants a role that does not exist.}"
  done
  local test="[$action:RoleDefinitionId] ForAnyOfAnyValues:GuidEquals {$ids}"
  allow "Role Based Access Control Administrator" "$scope" \
    "((!(ActionMatches{'$action/write'})) OR (@Request$test)) AND ((!(ActionMatches{'$action/delete'})) OR (@Resource$test))"
}
