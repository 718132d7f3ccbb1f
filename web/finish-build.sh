#!/bin/sh
# Trunk runs this on the files that it has built.
set -eu

# One request is quicker than six. A later sheet overrides an earlier one.
for sheet in controls output dialogs layout form pictures; do
  cat "web/styles/$sheet.css"
done >"$TRUNK_STAGING_DIR/styles/designer.css"

# While the code is in one piece, its rest is an empty module.
printf '\0asm\1\0\0\0' >"$TRUNK_STAGING_DIR/stowplan-web_rest.wasm"
if [ "${STOWPLAN_SPLIT:-no}" = yes ]; then node tools/split-page.js "$TRUNK_STAGING_DIR"; fi

# The service worker learns the files of this build. Their checksum makes browsers notice a new release.
worker="$(cat web/js/service-worker.js)"
cd "$TRUNK_STAGING_DIR"
files="$(find . -type f ! -name '*.ts' ! -name service-worker.js | sort)"
{
  echo "const RELEASE = \"$(echo "$files" | xargs cat | cksum | tr ' ' -)\";"
  echo "const FILES = [$(echo "$files" | sed 's/.*/"&",/' | tr -d '\n')];"
  echo "$worker"
} >service-worker.js
