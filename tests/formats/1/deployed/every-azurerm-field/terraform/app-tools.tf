resource "azurerm_container_app" "tools" {
  count = var.has_tools ? 1 : 0

  name                         = "tools"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"
  max_inactive_revisions       = 100
  tags                         = local.tags

  ingress {
    external_enabled = false
    target_port      = 80

    traffic_weight {
      latest_revision = true
      percentage      = 100
    }
  }

  template {
    container {
      name   = "tools"
      image  = "nginx:1.29"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}

resource "azurerm_management_lock" "tools" {
  count = var.has_tools ? 1 : 0

  name       = "lock"
  scope      = azurerm_container_app.tools[0].id
  lock_level = "CanNotDelete"
}
