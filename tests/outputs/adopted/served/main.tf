locals {
  location = "westeurope"
  queues   = ["invoices", "reminders"]
}

resource "azurerm_resource_group" "main" {
  name     = "rg-ledger"
  location = local.location
}

resource "azurerm_virtual_network" "main" {
  name                = "vnet-ledger"
  location            = local.location
  resource_group_name = azurerm_resource_group.main.name
  address_space       = ["10.8.0.0/16"]
}

resource "azurerm_subnet" "apps" {
  name                 = "snet-apps"
  resource_group_name  = azurerm_resource_group.main.name
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.8.0.0/24"]

  delegation {
    name = "aca"

    service_delegation {
      name    = "Microsoft.App/environments"
      actions = ["Microsoft.Network/virtualNetworks/subnets/join/action"]
    }
  }
}

resource "azurerm_subnet" "tools" {
  name                 = "snet-tools"
  resource_group_name  = azurerm_resource_group.main.name
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.8.1.0/24"]
}

resource "azurerm_container_app_environment" "main" {
  name                     = "cae-ledger"
  location                 = local.location
  resource_group_name      = azurerm_resource_group.main.name
  infrastructure_subnet_id = azurerm_subnet.apps.id

  workload_profile {
    name                  = "Consumption"
    workload_profile_type = "Consumption"
  }
}

module "database" {
  source = "./database"

  location = local.location
  group    = azurerm_resource_group.main.name
}

resource "azurerm_servicebus_namespace" "bus" {
  name                = "sb-ledger"
  location            = local.location
  resource_group_name = azurerm_resource_group.main.name
  sku                 = "Standard"
}

resource "azurerm_servicebus_queue" "queue" {
  count = length(local.queues)

  name         = local.queues[count.index]
  namespace_id = azurerm_servicebus_namespace.bus.id
}

# A definition has no setting for a hierarchical namespace, so this account has to stay outside.
resource "azurerm_storage_account" "lake" {
  name                     = "stledgerlake"
  location                 = local.location
  resource_group_name      = azurerm_resource_group.main.name
  account_tier             = "Standard"
  account_replication_type = "LRS"
  is_hns_enabled           = true
}

resource "azurerm_role_assignment" "api" {
  for_each = {
    bus  = { role = "Azure Service Bus Data Sender", scope = azurerm_servicebus_namespace.bus.id }
    lake = { role = "Storage Blob Data Reader", scope = azurerm_storage_account.lake.id }
  }

  scope                = each.value.scope
  role_definition_name = each.value.role
  principal_id         = azurerm_container_app.api.identity[0].principal_id
}

resource "azurerm_container_app" "api" {
  name                         = "ledger-api"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"

  identity {
    type = "SystemAssigned"
  }

  secret {
    name  = "db-password"
    value = module.database.password
  }

  template {
    min_replicas = 1

    container {
      name   = "api"
      image  = "ghcr.io/example/ledger:3.2"
      cpu    = 0.5
      memory = "1Gi"

      env {
        name  = "DB_HOST"
        value = module.database.host
      }

      env {
        name        = "DB_PASSWORD"
        secret_name = "db-password"
      }

      env {
        name  = "BUS"
        value = "${azurerm_servicebus_namespace.bus.name}.servicebus.windows.net"
      }

      env {
        name  = "LAKE"
        value = azurerm_storage_account.lake.primary_blob_endpoint
      }
    }
  }
}
