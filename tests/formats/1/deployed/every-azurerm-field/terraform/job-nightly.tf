resource "azurerm_container_app_job" "nightly" {
  name                         = "nightly"
  resource_group_name          = azurerm_resource_group.main.name
  location                     = var.location
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  replica_timeout_in_seconds   = 600
  replica_retry_limit          = 0
  tags                         = local.tags

  schedule_trigger_config {
    parallelism              = 1
    replica_completion_count = 1
    cron_expression          = "0 3 * * 1-5"
  }

  template {
    container {
      name   = "task"
      image  = "busybox:1"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}
