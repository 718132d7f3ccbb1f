resource "azurerm_container_app" "worker" {
  name                         = "worker"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"
  max_inactive_revisions       = 100

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.worker.id]
  }

  template {
    min_replicas = 0
    max_replicas = 20

    container {
      name   = "worker"
      image  = "ghcr.io/acme/invoice-worker:2.1.0"
      cpu    = 0.25
      memory = "0.5Gi"

      env {
        name  = "QUEUE"
        value = "invoices"
      }

      env {
        name  = "AZURE_CLIENT_ID"
        value = azurerm_user_assigned_identity.worker.client_id
      }
    }

    custom_scale_rule {
      name             = "invoices"
      custom_rule_type = "azure-servicebus"
      identity_id      = azurerm_user_assigned_identity.worker.id

      metadata = {
        namespace    = var.bus_name
        queueName    = "invoices"
        messageCount = "5"
      }
    }
  }

  depends_on = [azurerm_role_assignment.worker_azure_service_bus_data_owner]
}
