# Set the variable STOWPLAN_REPOSITORY to the git address of your copy of Stowplan.
name: Check container apps
on: pull_request
permissions:
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: cargo install --locked --git "$STOWPLAN_REPOSITORY" stowplan
        env:
          STOWPLAN_REPOSITORY: ${{ vars.STOWPLAN_REPOSITORY }}
      - run: stowplan check stowplan.yaml --policy policy.yaml --format sarif >stowplan.sarif
      - run: stowplan render stowplan.yaml --policy policy.yaml --target terraform --out infra --check
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: stowplan.sarif
