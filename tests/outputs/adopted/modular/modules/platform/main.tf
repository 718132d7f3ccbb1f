variable "prefix" {
  type = string
}

data "azurerm_client_config" "current" {}

resource "azurerm_resource_group" "this" {
  name     = "rg-${var.prefix}"
  location = "westeurope"
}

resource "azurerm_container_app_environment" "this" {
  name                = "cae-${var.prefix}"
  location            = azurerm_resource_group.this.location
  resource_group_name = azurerm_resource_group.this.name

  workload_profile {
    name                  = "Consumption"
    workload_profile_type = "Consumption"
  }
}

resource "azurerm_key_vault" "this" {
  name                       = "kv-${var.prefix}"
  location                   = azurerm_resource_group.this.location
  resource_group_name        = azurerm_resource_group.this.name
  tenant_id                  = data.azurerm_client_config.current.tenant_id
  sku_name                   = "standard"
  rbac_authorization_enabled = true
  soft_delete_retention_days = 14
}

resource "azurerm_network_security_group" "this" {
  name                = "nsg-${var.prefix}"
  location            = azurerm_resource_group.this.location
  resource_group_name = azurerm_resource_group.this.name
}

output "group" {
  value = { name = azurerm_resource_group.this.name, location = azurerm_resource_group.this.location }
}

output "environment_id" {
  value = azurerm_container_app_environment.this.id
}

output "vault_id" {
  value = azurerm_key_vault.this.id
}
