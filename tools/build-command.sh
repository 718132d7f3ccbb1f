#!/usr/bin/env bash
# Builds the command as it is released. Any arguments go to Cargo.
set -euo pipefail
cd "$(dirname "$0")/.."

build=(cargo rustc --release --locked --package stowplan --bin stowplan "$@")
if [ "$(uname)" = Linux ]; then
  # Loading libraries and relocating would be a quarter of a small check. The price is that the code's address
  # is not random.
  build+=(-- -C target-feature=+crt-static -C relocation-model=static)
fi
"${build[@]}"
