data "azurerm_container_registry" "main" {
  name                = "acmeimages"
  resource_group_name = "rg-platform"
}

data "azurerm_key_vault" "main" {
  name                = "kv-orders-${var.stage}"
  resource_group_name = "rg-platform"
}

resource "azurerm_resource_group" "main" {
  name     = "rg-orders-${var.stage}"
  location = var.location
}

resource "azurerm_log_analytics_workspace" "main" {
  name                = "log-orders-${var.stage}"
  resource_group_name = azurerm_resource_group.main.name
  location            = var.location
  sku                 = "PerGB2018"
  retention_in_days   = 30
}

resource "azurerm_container_app_environment" "main" {
  name                       = "cae-orders-${var.stage}"
  resource_group_name        = azurerm_resource_group.main.name
  location                   = var.location
  logs_destination           = "log-analytics"
  log_analytics_workspace_id = azurerm_log_analytics_workspace.main.id

  workload_profile {
    name                  = "Consumption"
    workload_profile_type = "Consumption"
  }
}

resource "azurerm_user_assigned_identity" "runtime" {
  name                = "id-orders-runtime-${var.stage}"
  resource_group_name = azurerm_resource_group.main.name
  location            = var.location
}

resource "azurerm_role_assignment" "runtime_acr_pull" {
  scope                = data.azurerm_container_registry.main.id
  role_definition_name = "AcrPull"
  principal_id         = azurerm_user_assigned_identity.runtime.principal_id
  principal_type       = "ServicePrincipal"
}

resource "azurerm_role_assignment" "runtime_key_vault_secrets_user" {
  scope                = data.azurerm_key_vault.main.id
  role_definition_name = "Key Vault Secrets User"
  principal_id         = azurerm_user_assigned_identity.runtime.principal_id
  principal_type       = "ServicePrincipal"
}
