# A tag is never used twice, so a second run for one commit keeps the image of the first.
build_image() {
  local name="$1:$GITHUB_SHA" dockerfile="$2" context="$3"
  if docker manifest inspect "$SERVER/$name" >/dev/null 2>&1; then
    echo "The registry has $name already."
    return
  fi
  docker build --platform linux/amd64 --tag "$SERVER/$name" --file "$dockerfile" "$context"
  retry docker push "$SERVER/$name"
}
