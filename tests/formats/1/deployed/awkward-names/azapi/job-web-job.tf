resource "azapi_resource" "web_job" {
  type          = "Microsoft.App/jobs@2026-01-01"
  name          = "web-job"
  parent_id     = azapi_resource.group.id
  location      = var.location
  ignore_casing = true

  body = {
    properties = {
      environmentId       = azapi_resource.managed_environment.id
      workloadProfileName = "Consumption"
      configuration = {
        triggerType       = "Manual"
        replicaTimeout    = 60
        replicaRetryLimit = 0
        manualTriggerConfig = {
          parallelism            = 1
          replicaCompletionCount = 1
        }
      }
      template = {
        containers = [
          {
            name  = "a"
            image = "nginx"
            resources = {
              cpu    = 0.25
              memory = "0.5Gi"
            }
          },
        ]
      }
    }
  }

  response_export_values = []
}
