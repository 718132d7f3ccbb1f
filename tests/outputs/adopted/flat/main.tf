data "azurerm_client_config" "current" {}

resource "random_string" "suffix" {
  length  = 5
  special = false
  upper   = false
}

locals {
  tags = { team = "kiosk" }
}

resource "azurerm_resource_group" "rg" {
  name     = "kiosk-rg"
  location = "West Europe"
  tags     = local.tags
}

resource "azurerm_log_analytics_workspace" "logs" {
  name                = "kiosk-logs"
  location            = azurerm_resource_group.rg.location
  resource_group_name = azurerm_resource_group.rg.name
  retention_in_days   = 60
}

resource "azurerm_container_app_environment" "env" {
  name                       = "kiosk-env"
  location                   = azurerm_resource_group.rg.location
  resource_group_name        = azurerm_resource_group.rg.name
  log_analytics_workspace_id = azurerm_log_analytics_workspace.logs.id
}

resource "azurerm_container_registry" "acr" {
  name                = "kiosk${random_string.suffix.result}"
  location            = azurerm_resource_group.rg.location
  resource_group_name = azurerm_resource_group.rg.name
  sku                 = "Standard"
}

resource "azurerm_user_assigned_identity" "puller" {
  name                = "kiosk-puller"
  location            = azurerm_resource_group.rg.location
  resource_group_name = azurerm_resource_group.rg.name
}

resource "azurerm_role_assignment" "pull" {
  scope                = azurerm_container_registry.acr.id
  role_definition_name = "AcrPull"
  principal_id         = azurerm_user_assigned_identity.puller.principal_id
  description          = "The kiosk pulls its images."
}

resource "azurerm_role_assignment" "pipeline" {
  scope                = azurerm_container_registry.acr.id
  role_definition_name = "AcrPush"
  principal_id         = data.azurerm_client_config.current.object_id
}

resource "azurerm_network_security_group" "office" {
  name                = "kiosk-office"
  location            = azurerm_resource_group.rg.location
  resource_group_name = azurerm_resource_group.rg.name
}

resource "azurerm_container_app" "frontend" {
  name                         = "kiosk-web"
  resource_group_name          = azurerm_resource_group.rg.name
  container_app_environment_id = azurerm_container_app_environment.env.id
  revision_mode                = "Single"
  tags                         = local.tags

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.puller.id]
  }

  registry {
    server   = azurerm_container_registry.acr.login_server
    identity = azurerm_user_assigned_identity.puller.id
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

    container {
      name   = "web"
      image  = "${azurerm_container_registry.acr.login_server}/web:1"
      cpu    = 0.5
      memory = "1Gi"

      env {
        name  = "TENANT"
        value = data.azurerm_client_config.current.tenant_id
      }
    }
  }

  lifecycle {
    ignore_changes = [template[0].container[0].image, template[0].min_replicas]
  }

  depends_on = [azurerm_role_assignment.pull]
}

resource "azurerm_container_app_job" "nightly" {
  name                         = "kiosk-nightly"
  location                     = azurerm_resource_group.rg.location
  resource_group_name          = azurerm_resource_group.rg.name
  container_app_environment_id = azurerm_container_app_environment.env.id
  replica_timeout_in_seconds   = 600

  schedule_trigger_config {
    cron_expression = "0 3 * * *"
  }

  template {
    container {
      name   = "sweep"
      image  = "busybox:1.37"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}
