data "azurerm_container_app_environment" "main" {
  name                = "cae-platform"
  resource_group_name = "rg-platform"
}

data "azurerm_container_registry" "main" {
  name                = "acmeimages"
  resource_group_name = "rg-tenant"
}

data "azurerm_key_vault" "main" {
  name                = split("/", var.vault_id)[8]
  resource_group_name = split("/", var.vault_id)[4]
}

data "azurerm_user_assigned_identity" "shared" {
  name                = "id-shared"
  resource_group_name = "rg-platform"
}

resource "azurerm_container_app_environment_storage" "files" {
  name                         = "files"
  container_app_environment_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-platform/providers/Microsoft.App/managedEnvironments/cae-platform"
  account_name                 = "stdata"
  share_name                   = "files"
  access_key                   = var.storage_key
  access_mode                  = "ReadWrite"
}

resource "azurerm_user_assigned_identity" "own" {
  name                = "id-tenant-own"
  resource_group_name = "rg-tenant"
  location            = var.location
}

resource "azurerm_role_assignment" "own_key_vault_secrets_user" {
  scope                = var.vault_id
  role_definition_name = "Key Vault Secrets User"
  principal_id         = azurerm_user_assigned_identity.own.principal_id
  principal_type       = "ServicePrincipal"
}

resource "azurerm_role_assignment" "own_acr_pull" {
  scope                = data.azurerm_container_registry.main.id
  role_definition_name = "AcrPull"
  principal_id         = azurerm_user_assigned_identity.own.principal_id
  principal_type       = "ServicePrincipal"
}
