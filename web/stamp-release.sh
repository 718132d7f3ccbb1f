#!/bin/sh
# Tells the service worker the files of this build. Their checksum makes browsers notice a new release.
set -eu
worker="$(cat web/js/service-worker.js)"
cd "$TRUNK_STAGING_DIR"
files="$(find . -type f ! -name '*.ts' ! -name service-worker.js | sort)"
{
  echo "const RELEASE = \"$(echo "$files" | xargs cat | cksum | tr ' ' -)\";"
  echo "const FILES = [$(echo "$files" | sed 's/.*/"&",/' | tr -d '\n')];"
  echo "$worker"
} >service-worker.js
