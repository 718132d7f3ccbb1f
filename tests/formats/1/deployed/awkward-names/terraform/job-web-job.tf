resource "azurerm_container_app_job" "web" {
  name                         = "web-job"
  resource_group_name          = azurerm_resource_group.main.name
  location                     = var.location
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  replica_timeout_in_seconds   = 60
  replica_retry_limit          = 0

  manual_trigger_config {
    parallelism              = 1
    replica_completion_count = 1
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
