module "web_job" {
  source = "git::https://github.com/CloudAstro/terraform-azurerm-container-apps.git?ref=v1.1.0"

  name                         = "web-job"
  resource_group_name          = azurerm_resource_group.main.name
  location                     = var.location
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  replica_timeout_in_seconds   = 60
  replica_retry_limit          = 0
  container_type               = "job"
  revision_mode                = "Single"

  manual_trigger_config = {
    parallelism              = 1
    replica_completion_count = 1
  }

  template = {
    container = {
      task = {
        name   = "task"
        image  = "busybox:1"
        cpu    = 0.25
        memory = "0.5Gi"
      }
    }
  }
}
