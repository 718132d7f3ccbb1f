variable "name" {}
variable "port" {}
variable "min_replicas" {}
variable "group" {}
variable "environment_id" {}
variable "vault_id" {}

resource "azurerm_user_assigned_identity" "this" {
  name                = "id-${var.name}"
  location            = var.group.location
  resource_group_name = var.group.name
}

resource "azurerm_role_assignment" "secrets" {
  scope                = var.vault_id
  role_definition_name = "Key Vault Secrets User"
  principal_id         = azurerm_user_assigned_identity.this.principal_id
}

resource "azurerm_container_app" "this" {
  name                         = var.name
  resource_group_name          = var.group.name
  container_app_environment_id = var.environment_id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.this.id]
  }

  ingress {
    target_port = var.port

    traffic_weight {
      latest_revision = true
      percentage      = 100
    }
  }

  template {
    min_replicas = var.min_replicas

    container {
      name   = "main"
      image  = "ghcr.io/example/${var.name}:1.0"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}
