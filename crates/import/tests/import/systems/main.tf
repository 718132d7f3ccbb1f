# A private system that is wired correctly. Each case in `wiring.rs` breaks one thing.
resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

locals {
  group    = azurerm_resource_group.main.name
  location = azurerm_resource_group.main.location
}

resource "random_string" "suffix" {
  length  = 6
  upper   = false
  special = false
}

resource "azurerm_virtual_network" "main" {
  name                = "vnet-shop"
  resource_group_name = local.group
  location            = local.location
  address_space       = ["10.0.0.0/16"]
}

resource "azurerm_subnet" "apps" {
  name                 = "apps"
  resource_group_name  = local.group
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.0.0.0/23"]
  delegation {
    name = "apps"
    service_delegation { name = "Microsoft.App/environments" }
  }
}

resource "azurerm_subnet" "endpoints" {
  name                 = "endpoints"
  resource_group_name  = local.group
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.0.2.0/24"]
}

resource "azurerm_container_app_environment" "main" {
  name                     = "cae-shop"
  resource_group_name      = local.group
  location                 = local.location
  infrastructure_subnet_id = azurerm_subnet.apps.id
  workload_profile {
    name                  = "Consumption"
    workload_profile_type = "Consumption"
  }
}

resource "azurerm_user_assigned_identity" "api" {
  name                = "id-api"
  resource_group_name = local.group
  location            = local.location
}

resource "azurerm_user_assigned_identity" "spare" {
  name                = "id-spare"
  resource_group_name = local.group
  location            = local.location
}

resource "azurerm_container_registry" "main" {
  name                = "crshop${random_string.suffix.result}"
  resource_group_name = local.group
  location            = local.location
  sku                 = "Basic"
}

resource "azurerm_role_assignment" "pull" {
  scope                = azurerm_container_registry.main.id
  role_definition_name = "AcrPull"
  principal_id         = azurerm_user_assigned_identity.api.principal_id # pulls
}

resource "azurerm_key_vault" "main" {
  name                          = "kv-shop"
  resource_group_name           = local.group
  location                      = local.location
  tenant_id                     = azurerm_user_assigned_identity.api.tenant_id
  sku_name                      = "standard"
  rbac_authorization_enabled    = true
  public_network_access_enabled = false
}

resource "azurerm_key_vault_secret" "mail" {
  name         = "mail"
  value        = azurerm_storage_account.files.primary_connection_string
  key_vault_id = azurerm_key_vault.main.id
}

resource "azurerm_role_assignment" "secrets" {
  scope                = azurerm_key_vault.main.id
  role_definition_name = "Key Vault Secrets User"
  principal_id         = azurerm_user_assigned_identity.api.principal_id # reads
}

resource "azurerm_private_dns_zone" "vault" {
  name                = "privatelink.vaultcore.azure.net"
  resource_group_name = local.group
}

resource "azurerm_private_dns_zone_virtual_network_link" "vault" {
  count                 = 1
  name                  = "shop"
  resource_group_name   = local.group
  private_dns_zone_name = azurerm_private_dns_zone.vault.name
  virtual_network_id    = azurerm_virtual_network.main.id
}

resource "azurerm_private_endpoint" "vault" {
  name                = "pe-vault"
  resource_group_name = local.group
  location            = local.location
  subnet_id           = azurerm_subnet.endpoints.id
  private_service_connection {
    name                           = "vault"
    private_connection_resource_id = azurerm_key_vault.main.id
    subresource_names              = ["vault"]
    is_manual_connection           = false
  }
  private_dns_zone_group {
    name                 = "vault"
    private_dns_zone_ids = [azurerm_private_dns_zone.vault.id]
  }
}

resource "azurerm_storage_account" "files" {
  name                      = "stshopfiles"
  resource_group_name       = local.group
  location                  = local.location
  account_tier              = "Standard"
  account_replication_type  = "LRS"
  shared_access_key_enabled = true
}

resource "azurerm_role_assignment" "blobs" {
  scope                = azurerm_storage_account.files.id
  role_definition_name = "Storage Blob Data Contributor"
  principal_id         = azurerm_user_assigned_identity.api.principal_id # writes
}

resource "azurerm_container_app_environment_storage" "files" {
  name                         = "files"
  container_app_environment_id = azurerm_container_app_environment.main.id
  account_name                 = azurerm_storage_account.files.name
  access_key                   = azurerm_storage_account.files.primary_access_key
  share_name                   = "uploads"
  access_mode                  = "ReadWrite"
}

resource "azurerm_servicebus_namespace" "bus" {
  name                = "sb-shop"
  resource_group_name = local.group
  location            = local.location
  sku                 = "Basic"
}

resource "azurerm_container_app" "api" {
  name                         = "api"
  resource_group_name          = local.group
  container_app_environment_id = azurerm_container_app_environment.main.id
  revision_mode                = "Single"
  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.api.id, azurerm_user_assigned_identity.spare.id]
  }
  registry {
    server   = azurerm_container_registry.main.login_server
    identity = azurerm_user_assigned_identity.api.id
  }
  secret {
    name                = "mail"
    key_vault_secret_id = "${azurerm_key_vault.main.vault_uri}secrets/mail"
    identity            = azurerm_user_assigned_identity.api.id
  }
  secret {
    name  = "bus"
    value = azurerm_servicebus_namespace.bus.default_primary_connection_string
  }
  ingress {
    external_enabled = true
    target_port      = 8080
    traffic_weight {
      latest_revision = true
      percentage      = 100
    }
  }
  template {
    min_replicas = 1
    custom_scale_rule {
      name             = "orders"
      custom_rule_type = "azure-servicebus"
      metadata         = { queueName = "orders" }
      authentication {
        secret_name       = "bus"
        trigger_parameter = "connection"
      }
    }
    volume {
      name         = "files"
      storage_type = "AzureFile"
      storage_name = "files"
    }
    container {
      name   = "api"
      image  = "${azurerm_container_registry.main.login_server}/api:1.0"
      cpu    = 0.5
      memory = "1Gi"
      env {
        name  = "AZURE_CLIENT_ID"
        value = azurerm_user_assigned_identity.api.client_id
      }
      env {
        name  = "BLOBS"
        value = azurerm_storage_account.files.primary_blob_endpoint
      }
    }
  }
  depends_on = [
    azurerm_role_assignment.pull,
    azurerm_role_assignment.secrets,
    azurerm_key_vault_secret.mail,
    azurerm_private_endpoint.vault,
    azurerm_container_app_environment_storage.files,
  ]
}

resource "azurerm_dns_txt_record" "proof" {
  name                = "asuid.shop"
  zone_name           = "example.com"
  resource_group_name = "rg-dns"
  ttl                 = 300
  record { value = azurerm_container_app.api.custom_domain_verification_id }
}

resource "azurerm_container_app_custom_domain" "shop" {
  name                     = "shop.example.com"
  container_app_id         = azurerm_container_app.api.id
  certificate_binding_type = "Disabled"
  depends_on               = [azurerm_dns_txt_record.proof]
}
