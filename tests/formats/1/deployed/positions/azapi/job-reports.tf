resource "azapi_resource" "reports" {
  count = var.has_reports ? 1 : 0

  type          = "Microsoft.App/jobs@2026-01-01"
  name          = "reports"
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
            name  = "task"
            image = "busybox:1"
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
