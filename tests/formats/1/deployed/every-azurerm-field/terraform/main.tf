data "azurerm_client_config" "current" {}

locals {
  tags = {
    team          = "platform"
    "cost centre" = "0042"
  }
}

resource "azurerm_resource_group" "main" {
  name     = "rg-whole-${var.stage}"
  location = var.location
  tags     = local.tags
}

resource "azurerm_virtual_network" "main" {
  name                = "vnet-whole"
  resource_group_name = azurerm_resource_group.main.name
  location            = var.location
  address_space       = ["10.8.0.0/16"]
  tags                = local.tags
}

resource "azurerm_subnet" "main" {
  name                 = "apps"
  resource_group_name  = azurerm_resource_group.main.name
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.8.0.0/23"]

  delegation {
    name = "container-apps"

    service_delegation {
      name    = "Microsoft.App/environments"
      actions = ["Microsoft.Network/virtualNetworks/subnets/join/action"]
    }
  }
}

resource "azurerm_log_analytics_workspace" "main" {
  name                = "log-whole"
  resource_group_name = azurerm_resource_group.main.name
  location            = var.location
  sku                 = "PerGB2018"
  retention_in_days   = 60

  tags = merge(local.tags, {
    tier = "logs"
  })
}

resource "azurerm_application_insights" "main" {
  name                = "appi-whole-${var.stage}"
  resource_group_name = azurerm_resource_group.main.name
  location            = var.location
  application_type    = "web"
  workspace_id        = azurerm_log_analytics_workspace.main.id

  tags = merge(local.tags, {
    tier = "traces"
  })
}

resource "azurerm_container_app_environment" "main" {
  name                                        = "cae-whole"
  resource_group_name                         = azurerm_resource_group.main.name
  location                                    = var.location
  logs_destination                            = "log-analytics"
  log_analytics_workspace_id                  = azurerm_log_analytics_workspace.main.id
  infrastructure_subnet_id                    = azurerm_subnet.main.id
  zone_redundancy_enabled                     = true
  public_network_access                       = "Enabled"
  infrastructure_resource_group_name          = "rg-whole-infra"
  mutual_tls_enabled                          = true
  dapr_application_insights_connection_string = azurerm_application_insights.main.connection_string

  tags = merge(local.tags, {
    tier = "runtime"
  })

  workload_profile {
    name                  = "Consumption"
    workload_profile_type = "Consumption"
  }

  workload_profile {
    name                  = "general"
    workload_profile_type = "D4"
    minimum_count         = 1
    maximum_count         = 3
  }
}

resource "azurerm_container_app_environment_storage" "uploads" {
  name                         = "uploads"
  container_app_environment_id = azurerm_container_app_environment.main.id
  account_name                 = "stdata"
  share_name                   = "uploads"
  access_key                   = var.storage_key
  access_mode                  = "ReadOnly"
}

resource "azurerm_container_app_environment_storage" "archive" {
  name                         = "archive"
  container_app_environment_id = azurerm_container_app_environment.main.id
  nfs_server_url               = "stdata.file.core.windows.net"
  share_name                   = "/stdata/archive"
  access_mode                  = "ReadWrite"
}

resource "azurerm_container_app_environment_dapr_component" "state" {
  name                         = "state"
  container_app_environment_id = azurerm_container_app_environment.main.id
  component_type               = "state.azure.blobstorage"
  version                      = "v1"
  scopes                       = ["web"]
  init_timeout                 = "10s"
  ignore_errors                = true

  metadata {
    name  = "accountName"
    value = "stdata"
  }

  metadata {
    name        = "accountKey"
    secret_name = "key"
  }

  secret {
    name  = "key"
    value = var.storage_key
  }
}

resource "azurerm_container_registry" "main" {
  name                = "crwhole${var.unique}"
  resource_group_name = azurerm_resource_group.main.name
  location            = var.location
  sku                 = "Standard"

  tags = merge(local.tags, {
    tier = "images"
  })
}

resource "azurerm_key_vault" "main" {
  name                       = "kv-whole-${var.unique}"
  resource_group_name        = azurerm_resource_group.main.name
  location                   = var.location
  tenant_id                  = data.azurerm_client_config.current.tenant_id
  sku_name                   = "standard"
  rbac_authorization_enabled = true

  tags = merge(local.tags, {
    tier = "keys"
  })
}

# Lets whoever runs Terraform store the secrets.
resource "azurerm_role_assignment" "deployer_key_vault" {
  scope                = azurerm_key_vault.main.id
  role_definition_name = "Key Vault Secrets Officer"
  principal_id         = data.azurerm_client_config.current.object_id
}

resource "azurerm_key_vault_secret" "api_key" {
  name         = "api-key"
  key_vault_id = azurerm_key_vault.main.id
  value        = var.api_key

  depends_on = [azurerm_role_assignment.deployer_key_vault]
}

resource "azurerm_user_assigned_identity" "runtime" {
  name                = "id-whole-runtime-${var.stage}"
  resource_group_name = azurerm_resource_group.main.name
  location            = var.location

  tags = merge(local.tags, {
    tier = "access"
  })
}

resource "azurerm_user_assigned_identity" "manual" {
  name                = "id-whole-job-manual-${var.stage}"
  resource_group_name = azurerm_resource_group.main.name
  location            = var.location
  tags                = local.tags
}

resource "azurerm_role_assignment" "runtime_acr_pull" {
  scope                = azurerm_container_registry.main.id
  role_definition_name = "AcrPull"
  principal_id         = azurerm_user_assigned_identity.runtime.principal_id
  principal_type       = "ServicePrincipal"
}

resource "azurerm_role_assignment" "runtime_key_vault_secrets_user" {
  scope                = azurerm_key_vault.main.id
  role_definition_name = "Key Vault Secrets User"
  principal_id         = azurerm_user_assigned_identity.runtime.principal_id
  principal_type       = "ServicePrincipal"
}

resource "azurerm_role_assignment" "manual_acr_pull" {
  scope                = azurerm_container_registry.main.id
  role_definition_name = "AcrPull"
  principal_id         = azurerm_user_assigned_identity.manual.principal_id
  principal_type       = "ServicePrincipal"
}

resource "azurerm_role_assignment" "runtime_storage_blob_data_reader" {
  scope                = var.account_id
  role_definition_name = "Storage Blob Data Reader"
  principal_id         = azurerm_user_assigned_identity.runtime.principal_id
  principal_type       = "ServicePrincipal"
}

resource "azurerm_role_assignment" "runtime_reader" {
  scope                = azurerm_resource_group.main.id
  role_definition_name = "Reader"
  principal_id         = azurerm_user_assigned_identity.runtime.principal_id
  principal_type       = "ServicePrincipal"
}

resource "azurerm_role_assignment" "runtime_contributor" {
  scope                = azurerm_container_app_job.manual.id
  role_definition_name = "Contributor"
  principal_id         = azurerm_user_assigned_identity.runtime.principal_id
  principal_type       = "ServicePrincipal"
}
