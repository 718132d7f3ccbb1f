#!/usr/bin/env bash
# The hook of .pre-commit-hooks.yaml.
set -euo pipefail
folder="$("$(dirname "$0")/install.sh")"
exec "$folder/stowplan" check "$@"
