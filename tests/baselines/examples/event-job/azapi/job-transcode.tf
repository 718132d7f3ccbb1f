resource "azapi_resource" "transcode" {
  type          = "Microsoft.App/jobs@2026-01-01"
  name          = "transcode"
  parent_id     = azapi_resource.group.id
  location      = var.location
  ignore_casing = true

  body = {
    properties = {
      environmentId       = azapi_resource.managed_environment.id
      workloadProfileName = "Consumption"
      configuration = {
        secrets = [
          {
            name = "queue"
          },
        ]
        triggerType       = "Event"
        replicaTimeout    = 3600
        replicaRetryLimit = 0
        eventTriggerConfig = {
          parallelism            = 1
          replicaCompletionCount = 1
          scale = {
            maxExecutions = 10
            rules = [
              {
                type = "azure-queue"
                metadata = {
                  queueName   = "uploads"
                  queueLength = "1"
                }
                auth = [
                  {
                    triggerParameter = "connection"
                    secretRef        = "queue"
                  },
                ]
                name = "uploads"
              },
            ]
          }
        }
      }
      template = {
        containers = [
          {
            name  = "transcode"
            image = "ghcr.io/acme/transcode:1.8.0"
            resources = {
              cpu    = 2
              memory = "4Gi"
            }
            env = [
              {
                name      = "QUEUE_CONNECTION"
                secretRef = "queue"
              },
            ]
          },
        ]
      }
    }
  }

  sensitive_body = {
    properties = {
      configuration = {
        secrets = [
          {
            name  = "queue"
            value = var.queue_connection
          },
        ]
      }
    }
  }

  response_export_values = []
}
