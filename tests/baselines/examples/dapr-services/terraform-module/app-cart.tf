data "azurerm_container_app" "cart_running" {
  count = var.cart_exists ? 1 : 0

  name                = "cart"
  resource_group_name = azurerm_resource_group.main.name
}

locals {
  cart_image = var.cart_exists ? data.azurerm_container_app.cart_running[0].template[0].container[0].image : "mcr.microsoft.com/azuredocs/containerapps-helloworld:latest"
}

resource "azurerm_container_app" "cart" {
  name                         = "cart"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"
  max_inactive_revisions       = 100

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.runtime.id]
  }

  ingress {
    external_enabled = false
    target_port      = 8080

    traffic_weight {
      latest_revision = true
      percentage      = 100
    }
  }

  dapr {
    app_id   = "cart"
    app_port = 8080
  }

  registry {
    server   = azurerm_container_registry.main.login_server
    identity = azurerm_user_assigned_identity.runtime.id
  }

  template {
    min_replicas = 1

    container {
      name   = "cart"
      image  = local.cart_image
      cpu    = 0.25
      memory = "0.5Gi"

      dynamic "readiness_probe" {
        for_each = local.cart_image != "mcr.microsoft.com/azuredocs/containerapps-helloworld:latest" ? [1] : []

        content {
          transport               = "HTTP"
          path                    = "/ready"
          port                    = 8080
          success_count_threshold = 1
        }
      }
    }
  }

  # The image is deployed separately.
  lifecycle {
    ignore_changes = [template[0].container[0].image]
  }

  depends_on = [azurerm_role_assignment.runtime_acr_pull]
}
