#
# Each step of the pipeline. It expects `az` to be signed in.
#
# Usage: bash pipeline/deploy.sh STEP STAGE
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/.."

fail() {
  echo "$1" >&2
  exit 1
}

STEP="${1:?Name the step.}"
STAGE="${2:?Name the stage.}"
