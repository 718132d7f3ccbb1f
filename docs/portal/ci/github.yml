# Replace YOUR-ORG with the owner of your copy of Stowplan.
name: Check container apps
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # The first parent of a pull request's merge commit is the branch that it goes into.
          persist-credentials: false
      - uses: YOUR-ORG/stowplan@v0.1.0
        with:
          paths: stowplan.yaml
          policy: policy.yaml
      - name: The committed Terraform is what the definition renders to
        run: stowplan render stowplan.yaml --policy policy.yaml --target terraform --out infra --check
      - name: Nothing is destroyed
        run: |
          set -eu
          before="$(git ls-tree --name-only HEAD^ stowplan.yaml)"
          if [ -n "$before" ]; then
            git show HEAD^:stowplan.yaml >"$RUNNER_TEMP/deployed.yaml"
            stowplan diff "$RUNNER_TEMP/deployed.yaml" stowplan.yaml --fail-on destroy --format markdown |
              tee --append "$GITHUB_STEP_SUMMARY"
          fi
        shell: bash # Naming it turns on pipefail.
