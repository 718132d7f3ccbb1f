# Set the variable STOWPLAN_REPOSITORY to the git address of your copy of Stowplan.
pool:
  vmImage: ubuntu-latest
steps:
  - script: cargo install --locked --git "$STOWPLAN_REPOSITORY" stowplan
  - script: stowplan check stowplan.yaml --policy policy.yaml
  - script: stowplan render stowplan.yaml --policy policy.yaml --target terraform --out infra --check
