#!/usr/bin/env bash
# Builds the command as it is released. Any arguments go to Cargo.
set -euo pipefail
cd "$(dirname "$0")/.."

build=(cargo rustc --release --locked --package stowplan --bin stowplan --message-format=json-render-diagnostics "$@")
if [ "$(uname)" = Linux ]; then
  # Loading libraries and relocating would be a quarter of a small check. The price is that the code's address
  # is not random.
  build+=(-- -C target-feature=+crt-static -C relocation-model=static)
fi
stowplan="$("${build[@]}" | sed -n 's/.*"executable":"\([^"]*\)".*/\1/p')"

if [ "$(uname)" != Linux ] || ! command -v valgrind >/dev/null; then exit; fi

# A check runs a third of the code, and mapping the pages between costs up to a fifth of its time. So the command is
# linked again, with the functions of one check side by side.
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT

write_order() {
  "$stowplan" render examples/api-key-vault.yaml --target terraform --out "$scratch/infra" >/dev/null || return
  valgrind --quiet --tool=callgrind --demangle=no --callgrind-out-file="$scratch/calls" \
    "$stowplan" check "$scratch/infra" >/dev/null || return
  echo 'SECTIONS { .text.check : {'
  sed -En 's/^c?fn=\([0-9]+\) ([[:alnum:]_.$]+).*/*(.text.\1 .text.unlikely.\1)/p' "$scratch/calls"
  echo '} } INSERT BEFORE .text;'
}

if ! write_order >"$scratch/order.ld" || ! "${build[@]}" -C "link-arg=-T$scratch/order.ld" >/dev/null; then
  echo "The functions could not be put in order, so the command will start a little later." >&2
  "${build[@]}" >/dev/null
fi
