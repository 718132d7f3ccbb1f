#
# Prepares one stage, in the subscription that `az` is signed in to. An owner of that subscription runs it.
# It adds what is missing, so it is safe to run again.
#
# Usage: bash pipeline/bootstrap.sh STAGE
set -euo pipefail

fail() {
  echo "$1" >&2
  exit 1
}

STAGE="${1:?Name the stage.}"
AZURE_SUBSCRIPTION_ID="$(az account show --query id --output tsv)"
