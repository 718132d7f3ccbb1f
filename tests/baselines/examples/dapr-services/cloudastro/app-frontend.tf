data "azurerm_container_app" "frontend_running" {
  count = var.frontend_exists ? 1 : 0

  name                = "frontend"
  resource_group_name = azurerm_resource_group.main.name
}

locals {
  frontend_image = var.frontend_exists ? data.azurerm_container_app.frontend_running[0].template[0].container[0].image : "mcr.microsoft.com/azuredocs/containerapps-helloworld:latest"
}

module "frontend" {
  source = "git::https://github.com/CloudAstro/terraform-azurerm-container-apps.git?ref=v1.1.0"

  name                         = "frontend"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"

  identity = {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.runtime.id]
  }

  ingress = {
    external_enabled = true
    target_port      = 3000
    traffic_weight = [
      {
        latest_revision = true
        percentage      = 100
      },
    ]
  }

  dapr = {
    app_id   = "frontend"
    app_port = 3000
  }

  registry = {
    registry = {
      server   = azurerm_container_registry.main.login_server
      identity = azurerm_user_assigned_identity.runtime.id
    }
  }

  template = {
    min_replicas = 1
    container = {
      frontend = {
        name   = "frontend"
        image  = local.frontend_image
        cpu    = 0.25
        memory = "0.5Gi"
        env = [
          {
            name  = "CART_URL"
            value = "https://cart.internal.${azurerm_container_app_environment.main.default_domain}"
          },
        ]
      }
    }
  }

  depends_on = [azurerm_role_assignment.runtime_acr_pull]
}
