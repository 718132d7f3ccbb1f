# Only Entra opens the account, and it keeps every version of a state.
ensure_state() {
  local subscription="${STATE_SUBSCRIPTION_ID:-$AZURE_SUBSCRIPTION_ID}" count
  local place=(--resource-group "$STATE_GROUP" --subscription "$subscription")
  az provider register --namespace Microsoft.Storage --subscription "$subscription" --wait
  ensure_group "$STATE_GROUP" "$subscription"
  count="$(az storage account list "${place[@]}" --query "length([?name=='$STATE_ACCOUNT'])" --output tsv)"
  if [ "$count" = 0 ]; then
    az storage account create "${place[@]}" --name "$STATE_ACCOUNT" --sku Standard_LRS --min-tls-version TLS1_2 \
      --allow-shared-key-access false --allow-blob-public-access false --output none
  fi
  az storage account blob-service-properties update "${place[@]}" --account-name "$STATE_ACCOUNT" \
    --enable-versioning true --output none
  STATE_SCOPE="$(az storage container-rm create "${place[@]}" --storage-account "$STATE_ACCOUNT" \
    --name "$STATE_CONTAINER" --query id --output tsv)"
}

# Terraform would write the first state itself, which the identity of a pull request may not do.
ensure_empty_state() {
  local blob=(--account-name "$STATE_ACCOUNT" --container-name "$STATE_CONTAINER" --name "$STATE_KEY" --auth-mode login)
  local exists
  exists="$(retry az storage blob exists "${blob[@]}" --query exists --output tsv)"
  if [ "$exists" != true ]; then
    retry az storage blob upload "${blob[@]}" --output none \
      --data "{\"version\": 4, \"serial\": 0, \"lineage\": \"$STATE_ACCOUNT-$STATE_CONTAINER\"}"
  fi
}
