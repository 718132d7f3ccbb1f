# Prints true or false. An error is not taken for either.
exists() {
  local count
  count="$(az resource list --resource-group "$GROUP" --resource-type "$1" --name "$2" --query 'length(@)' --output tsv)"
  if [ "$count" = 0 ]; then echo false; else echo true; fi
}
