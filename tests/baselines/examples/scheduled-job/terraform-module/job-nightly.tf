resource "azurerm_container_app_job" "nightly" {
  name                         = "nightly"
  resource_group_name          = azurerm_resource_group.main.name
  location                     = var.location
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  replica_timeout_in_seconds   = 1800
  replica_retry_limit          = 1

  secret {
    name  = "database"
    value = "host=${var.db_host} user=reports password=${var.db_password}"
  }

  schedule_trigger_config {
    parallelism              = 1
    replica_completion_count = 1
    cron_expression          = "30 2 * * *"
  }

  template {
    container {
      name   = "report"
      image  = "ghcr.io/acme/reports:3.0.1"
      cpu    = 1
      memory = "2Gi"
      args   = ["--period", "yesterday"]

      env {
        name        = "DATABASE"
        secret_name = "database"
      }
    }
  }
}
