resource "azapi_resource" "worker" {
  type          = "Microsoft.App/containerApps@2026-01-01"
  name          = "worker"
  parent_id     = azapi_resource.group.id
  location      = var.location
  ignore_casing = true

  body = {
    properties = {
      environmentId       = azapi_resource.managed_environment.id
      workloadProfileName = "Consumption"
      configuration = {
        activeRevisionsMode  = "Single"
        maxInactiveRevisions = 100
      }
      template = {
        containers = [
          {
            name  = "worker"
            image = "ghcr.io/acme/invoice-worker:2.1.0"
            resources = {
              cpu    = 0.25
              memory = "0.5Gi"
            }
            env = [
              {
                name  = "QUEUE"
                value = "invoices"
              },
              {
                name  = "AZURE_CLIENT_ID"
                value = azapi_resource.worker_identity.output.properties.clientId
              },
            ]
          },
        ]
        scale = {
          minReplicas = 0
          maxReplicas = 20
          rules = [
            {
              name = "invoices"
              custom = {
                type = "azure-servicebus"
                metadata = {
                  namespace    = var.bus_name
                  queueName    = "invoices"
                  messageCount = "5"
                }
                identity = azapi_resource.worker_identity.id
              }
            },
          ]
        }
      }
    }
  }

  identity {
    type         = "UserAssigned"
    identity_ids = [azapi_resource.worker_identity.id]
  }

  response_export_values = []
  depends_on             = [azapi_resource.worker_azure_service_bus_data_owner]
}
