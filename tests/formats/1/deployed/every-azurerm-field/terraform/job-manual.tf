resource "azurerm_container_app_job" "manual" {
  name                         = "manual"
  resource_group_name          = azurerm_resource_group.main.name
  location                     = var.location
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  replica_timeout_in_seconds   = 600
  replica_retry_limit          = 2
  tags                         = local.tags

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.manual.id]
  }

  registry {
    server   = azurerm_container_registry.main.login_server
    identity = azurerm_user_assigned_identity.manual.id
  }

  manual_trigger_config {
    parallelism              = 3
    replica_completion_count = 2
  }

  template {
    container {
      name   = "task"
      image  = "${azurerm_container_registry.main.login_server}/task:1"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }

  depends_on = [azurerm_role_assignment.manual_acr_pull]
}
