resource "azurerm_container_app_job" "events" {
  name                         = "events"
  resource_group_name          = azurerm_resource_group.main.name
  location                     = var.location
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  replica_timeout_in_seconds   = 600
  replica_retry_limit          = 0
  tags                         = local.tags

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.runtime.id]
  }

  secret {
    name  = "storage"
    value = var.storage_key
  }

  event_trigger_config {
    parallelism              = 1
    replica_completion_count = 1

    scale {
      min_executions              = 1
      max_executions              = 7
      polling_interval_in_seconds = 20

      rules {
        name             = "by-identity"
        custom_rule_type = "azure-queue"
        identity_id      = azurerm_user_assigned_identity.runtime.id

        metadata = {
          queueName   = "a"
          accountName = "stdata"
        }
      }

      rules {
        name             = "by-secret"
        custom_rule_type = "azure-queue"

        metadata = {
          queueName = "b"
        }

        authentication {
          trigger_parameter = "connection"
          secret_name       = "storage"
        }
      }
    }
  }

  template {
    container {
      name   = "task"
      image  = "busybox:1"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }

  depends_on = [
    azurerm_role_assignment.runtime_storage_blob_data_reader,
    azurerm_role_assignment.runtime_reader,
  ]
}
