resource "azapi_resource" "nightly" {
  type          = "Microsoft.App/jobs@2026-01-01"
  name          = "nightly"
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
            name = "database"
          },
        ]
        triggerType       = "Schedule"
        replicaTimeout    = 1800
        replicaRetryLimit = 1
        scheduleTriggerConfig = {
          parallelism            = 1
          replicaCompletionCount = 1
          cronExpression         = "30 2 * * *"
        }
      }
      template = {
        containers = [
          {
            name  = "report"
            image = "ghcr.io/acme/reports:3.0.1"
            resources = {
              cpu    = 1
              memory = "2Gi"
            }
            args = ["--period", "yesterday"]
            env = [
              {
                name      = "DATABASE"
                secretRef = "database"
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
            name  = "database"
            value = "host=${var.db_host} user=reports password=${var.db_password}"
          },
        ]
      }
    }
  }

  response_export_values = []
}
