resource "azurerm_container_app" "web" {
  name                         = "web"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"
  max_inactive_revisions       = 100

  ingress {
    external_enabled = true
    target_port      = 80

    traffic_weight {
      latest_revision = true
      percentage      = 100
    }
  }

  template {
    min_replicas = 1
    max_replicas = 10

    container {
      name   = "web"
      image  = "mcr.microsoft.com/k8se/quickstart:latest"
      cpu    = 0.5
      memory = "1Gi"

      env {
        name  = "LOG_LEVEL"
        value = "info"
      }

      readiness_probe {
        transport               = "HTTP"
        path                    = "/"
        port                    = 80
        interval_seconds        = 5
        success_count_threshold = 1
      }

      liveness_probe {
        transport     = "HTTP"
        path          = "/"
        port          = 80
        initial_delay = 0
      }
    }

    http_scale_rule {
      name                = "requests"
      concurrent_requests = "50"
    }
  }
}
