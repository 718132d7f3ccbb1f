# Set the variable STOWPLAN_REPOSITORY to the GitHub address of your copy of Stowplan, and run this for pull requests.
trigger: none
pool:
  vmImage: ubuntu-latest
steps:
  - checkout: self
    fetchDepth: 2 # The first parent of a pull request's merge commit is the branch that it goes into.
  - displayName: Install Stowplan
    bash: |
      set -eu
      git clone --quiet --depth 1 --branch v0.1.0 "$STOWPLAN_REPOSITORY" "$AGENT_TEMPDIRECTORY/stowplan"
      folder="$("$AGENT_TEMPDIRECTORY/stowplan/tools/install.sh")"
      echo "##vso[task.prependpath]$folder"
  - displayName: Check
    bash: stowplan check stowplan.yaml --policy policy.yaml
  - displayName: The committed Terraform is what the definition renders to
    bash: stowplan render stowplan.yaml --policy policy.yaml --target terraform --out infra --check
  - displayName: Nothing is destroyed
    bash: |
      set -eu
      before="$(git ls-tree --name-only HEAD^ stowplan.yaml)"
      if [ -n "$before" ]; then
        git show HEAD^:stowplan.yaml >"$AGENT_TEMPDIRECTORY/deployed.yaml"
        stowplan diff "$AGENT_TEMPDIRECTORY/deployed.yaml" stowplan.yaml --fail-on destroy
      fi
