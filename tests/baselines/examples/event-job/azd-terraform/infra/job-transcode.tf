resource "azurerm_container_app_job" "transcode" {
  name                         = "transcode"
  resource_group_name          = azurerm_resource_group.main.name
  location                     = var.location
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  replica_timeout_in_seconds   = 3600
  replica_retry_limit          = 0

  secret {
    name  = "queue"
    value = local.queue_connection
  }

  event_trigger_config {
    parallelism              = 1
    replica_completion_count = 1

    scale {
      max_executions = 10

      rules {
        name             = "uploads"
        custom_rule_type = "azure-queue"

        metadata = {
          queueName   = "uploads"
          queueLength = "1"
        }

        authentication {
          trigger_parameter = "connection"
          secret_name       = "queue"
        }
      }
    }
  }

  template {
    container {
      name   = "transcode"
      image  = "ghcr.io/acme/transcode:1.8.0"
      cpu    = 2
      memory = "4Gi"

      env {
        name        = "QUEUE_CONNECTION"
        secret_name = "queue"
      }
    }
  }
}
