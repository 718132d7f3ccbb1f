name: Stowplan
description: Installs the stowplan command, and checks Azure Container Apps and jobs with it.
inputs:
  paths:
    description: The files and folders to check, one on each line. If it is empty, the command is only installed.
    default: .
  policy:
    description: The path of a policy.
    default: ""
  baseline:
    description: The path of a baseline, whose findings are accepted.
    default: ""
  fail-on:
    description: The level of finding that fails the step, error or warning.
    default: error
  releases:
    description: The address of a mirror of the releases.
    default: ""
runs:
  using: composite
  steps:
    - name: Install and check
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        POLICY: ${{ inputs.policy }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON: ${{ inputs.fail-on }}
        MIRROR: ${{ inputs.releases }}
        REPOSITORY: ${{ github.action_repository }}
      run: '"$GITHUB_ACTION_PATH/tools/action.sh"'
