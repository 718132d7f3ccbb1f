# GitHub has two forms of subject, and only it can say which one this repository has.
read_subject_prefix() {
  local address="repos/$REPOSITORY/actions/oidc/customization/sub" claims
  claims="$(gh api "$address" --jq 'if .use_default == false then .include_claim_keys // [] | join(",") else "" end')"
  if [ -n "$claims" ] && [ "$claims" != repo,context ]; then
    fail "This repository puts other claims into its subjects ($claims), so the credentials must be made by hand."
  fi
  SUBJECT_PREFIX="$(gh api "$address" --jq '.sub_claim_prefix // ""')"
  [ -n "$SUBJECT_PREFIX" ] || SUBJECT_PREFIX="repo:$(gh api "repos/$REPOSITORY" --jq .full_name)"
}

# Adds the protection that an environment lacks. With a branch, only that branch can use it.
ensure_environment() {
  local name="$1" branch="$2" address="repos/$REPOSITORY/environments/$1" found me settings=()
  found="$(gh api --paginate "repos/$REPOSITORY/environments" \
    --jq ".environments[] | select(.name == \"$name\") | \"exists\", .protection_rules[].type")"
  if [ "$NEEDS_APPROVAL" = true ] && [[ $found != *required_reviewers* ]]; then
    me="$(gh api user --jq .id)"
    settings+=(--raw-field 'reviewers[][type]=User' --field "reviewers[][id]=$me")
  fi
  if [ -n "$branch" ] && [[ $found != *branch_policy* ]]; then
    settings+=(--field 'deployment_branch_policy[protected_branches]=false')
    settings+=(--field 'deployment_branch_policy[custom_branch_policies]=true')
  fi
  if [ "${#settings[@]}" -gt 0 ]; then
    gh api --method PUT "$address" "${settings[@]}" --silent
  elif [ -z "$found" ]; then
    gh api --method PUT "$address" --silent
  fi
  remember "$name" STOWPLAN_PROJECT "$PROJECT"
  [ -z "$branch" ] || admit_branch "$name" "$branch"
}

# An environment that admits all protected branches is left as it is.
admit_branch() {
  local address="repos/$REPOSITORY/environments/$1" has_list branches others
  has_list="$(gh api "$address" --jq .deployment_branch_policy.custom_branch_policies)"
  [ "$has_list" = true ] || return 0
  branches="$(gh api --paginate "$address/deployment-branch-policies" --jq '.branch_policies[].name')"
  if ! grep -qxF -- "$2" <<<"$branches"; then
    gh api --method POST "$address/deployment-branch-policies" --raw-field "name=$2" --silent
  fi
  others="$(grep -vxF -- "$2" <<<"$branches" || true)"
  [ -z "$others" ] || echo "Other branches can deploy too, until you remove them from the environment $1: $others" >&2
}

# An environment holds the id of one identity, so a second project would take it from the first.
refuse_other_project() {
  local found project
  found="$(gh api --paginate "repos/$REPOSITORY/environments" --jq ".environments[] | select(.name == \"$1\") | .name")"
  [ -n "$found" ] || return 0
  project="$(gh api --paginate "repos/$REPOSITORY/environments/$1/variables" \
    --jq '.variables[] | select(.name == "STOWPLAN_PROJECT") | .value')"
  if [ -n "$project" ] && [ "$project" != "$PROJECT" ]; then
    fail "The environment $1 belongs to the project $project. Give this project a pipeline.environmentPrefix."
  fi
}

remember() {
  gh variable set "$2" --repo "$REPOSITORY" --env "$1" --body "$3"
}

# Creates the identity that trusts one environment of the repository, and leaves its object id in PRINCIPAL.
ensure_identity() {
  local environment="$1" name="id-$PROJECT-github-$2" client tenant
  local place=(--resource-group "$IDENTITY_GROUP")
  PRINCIPAL="$(az identity create "${place[@]}" --name "$name" --query principalId --output tsv)"
  az identity federated-credential create "${place[@]}" --identity-name "$name" --name github \
    --issuer https://token.actions.githubusercontent.com --audiences api://AzureADTokenExchange \
    --subject "$SUBJECT_PREFIX:environment:$environment" --output none
  client="$(az identity show "${place[@]}" --name "$name" --query clientId --output tsv)"
  tenant="$(az account show --query tenantId --output tsv)"
  remember "$environment" AZURE_CLIENT_ID "$client"
  remember "$environment" AZURE_TENANT_ID "$tenant"
  remember "$environment" AZURE_SUBSCRIPTION_ID "$AZURE_SUBSCRIPTION_ID"
}

allow() {
  assign "$PRINCIPAL" ServicePrincipal "$@"
}
