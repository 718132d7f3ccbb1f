#!/usr/bin/env bash
# Packs one binary for a release: as an archive, and inside the VS Code extension that `./dev pack` has laid out.
set -euo pipefail
binary="$1" platform="$2" out="$3"
checkout="$(cd "$(dirname "$0")/.." && pwd)"
extension="$checkout/target/package/vscode"

mkdir -p "$out"
out="$(cd "$out" && pwd)"
rm -rf "${extension:?}/bin"
mkdir "$extension/bin"
install -m 755 "$binary" "$extension/bin/"
tar -czf "$out/stowplan-$platform.tar.gz" -C "$extension/bin" "$(basename "$binary")" -C "$checkout" LICENSE-MIT LICENSE-APACHE
(cd "$out" && shasum -a 256 stowplan-*.tar.gz >SHA256SUMS)
cd "$extension"
"$checkout/node_modules/.bin/vsce" package --no-dependencies --allow-missing-repository --skip-license \
  --target "$platform" --out "$out/stowplan-$platform.vsix" >/dev/null
