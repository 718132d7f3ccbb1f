resource "azurerm_container_app" "main" {
  name                         = "main-one"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"
  max_inactive_revisions       = 100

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
      name   = "a"
      image  = "nginx"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}
