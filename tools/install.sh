#!/usr/bin/env bash
# Downloads the released command of this checkout's version, once, and prints the folder that holds it.
# STOWPLAN_RELEASES names another address than the GitHub releases of the checkout's origin.
set -euo pipefail
checkout="$(cd "$(dirname "$0")/.." && pwd)"

fail() {
  echo "stowplan: $1" >&2
  exit 2
}

case "$(uname -s) $(uname -m)" in
"Linux x86_64") platform=linux-x64 ;;
"Linux aarch64") platform=linux-arm64 ;;
"Darwin x86_64") platform=darwin-x64 ;;
"Darwin arm64") platform=darwin-arm64 ;;
MINGW*x86_64 | MSYS*x86_64) platform=win32-x64 ;;
*) fail "No binary is released for $(uname -sm). Build one with: cargo install --locked --path '$checkout/crates/cli'" ;;
esac

version="$(sed -n 's/^version = "\(.*\)".*/\1/p' "$checkout/Cargo.toml")"
folder="$checkout/target/released/$version-$platform"
if [ ! -d "$folder" ]; then
  if [ -z "${STOWPLAN_RELEASES:-}" ]; then
    # A hook inherits the GIT_DIR of the repository that is being committed to.
    origin="$(git config --file "$checkout/.git/config" remote.origin.url)" || fail "Set STOWPLAN_RELEASES."
    origin="$(sed -E 's#^(ssh://)?git@([^:/]+)[:/]#https://\2/#; s#(\.git)?/?$##' <<<"$origin")"
    STOWPLAN_RELEASES="$origin/releases/download"
  fi
  archive="stowplan-$platform.tar.gz"
  mkdir -p "$(dirname "$folder")"
  download="$(mktemp -d "$folder.XXXXXX")"
  trap 'rm -rf "$download"' EXIT
  cd "$download"
  for file in "$archive" SHA256SUMS; do
    curl --fail --silent --show-error --location --retry 3 --output "$file" "$STOWPLAN_RELEASES/v$version/$file" ||
      fail "$file of release v$version cannot be downloaded. STOWPLAN_RELEASES can name a mirror."
  done
  # macOS has only the second of these.
  sum="$(sha256sum "$archive" 2>/dev/null || shasum -a 256 "$archive")"
  grep -qxF "${sum%% *}  $archive" SHA256SUMS || fail "$archive does not match its checksum, so it was not installed."
  mkdir unpacked
  tar -xzf "$archive" -C unpacked
  mv unpacked "$folder"
  cd "$checkout"
fi
echo "$folder"
