resource "azapi_resource" "main_app" {
  type          = "Microsoft.App/containerApps@2026-01-01"
  name          = "main"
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
        ingress = {
          external   = false
          targetPort = 80
          traffic = [
            {
              latestRevision = true
              weight         = 100
            },
          ]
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

  response_export_values = ["properties.configuration.ingress.fqdn"]
}
