resource "azurerm_container_app" "broker" {
  name                         = "broker"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "general"
  revision_mode                = "Single"
  max_inactive_revisions       = 100
  tags                         = local.tags

  ingress {
    external_enabled = true
    target_port      = 5672
    transport        = "tcp"
    exposed_port     = 15672

    traffic_weight {
      latest_revision = true
      percentage      = 100
    }
  }

  template {
    min_replicas = 1

    container {
      name   = "broker"
      image  = "rabbitmq:4"
      cpu    = 0.3
      memory = "1.5Gi"
    }
  }
}
