data "azurerm_container_app" "cart_running" {
  count = var.cart_exists ? 1 : 0

  name                = "cart"
  resource_group_name = azurerm_resource_group.main.name
}

locals {
  cart_image = var.cart_exists ? data.azurerm_container_app.cart_running[0].template[0].container[0].image : "mcr.microsoft.com/azuredocs/containerapps-helloworld:latest"
}

module "cart" {
  source = "git::https://github.com/CloudAstro/terraform-azurerm-container-apps.git?ref=v1.1.0"

  name                         = "cart"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"

  identity = {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.runtime.id]
  }

  ingress = {
    external_enabled = false
    target_port      = 8080
    traffic_weight = [
      {
        latest_revision = true
        percentage      = 100
      },
    ]
  }

  dapr = {
    app_id   = "cart"
    app_port = 8080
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
      cart = {
        name   = "cart"
        image  = local.cart_image
        cpu    = 0.25
        memory = "0.5Gi"
        readiness_probe = [for item in [
          {
            transport               = "HTTP"
            path                    = "/ready"
            port                    = 8080
            success_count_threshold = 1
          },
        ] : item if local.cart_image != "mcr.microsoft.com/azuredocs/containerapps-helloworld:latest"]
      }
    }
  }

  depends_on = [azurerm_role_assignment.runtime_acr_pull]
}
