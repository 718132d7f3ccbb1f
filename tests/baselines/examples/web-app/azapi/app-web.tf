resource "azapi_resource" "web" {
  type          = "Microsoft.App/containerApps@2026-01-01"
  name          = "web"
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
          external   = true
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
            name  = "web"
            image = "mcr.microsoft.com/k8se/quickstart:latest"
            resources = {
              cpu    = 0.5
              memory = "1Gi"
            }
            env = [
              {
                name  = "LOG_LEVEL"
                value = "info"
              },
            ]
            probes = [
              {
                type = "Readiness"
                httpGet = {
                  path = "/"
                  port = 80
                }
                periodSeconds    = 5
                successThreshold = 1
              },
              {
                type = "Liveness"
                httpGet = {
                  path = "/"
                  port = 80
                }
                initialDelaySeconds = 0
              },
            ]
          },
        ]
        scale = {
          minReplicas = 1
          maxReplicas = 10
          rules = [
            {
              name = "requests"
              http = {
                metadata = {
                  concurrentRequests = "50"
                }
              }
            },
          ]
        }
      }
    }
  }

  response_export_values = ["properties.configuration.ingress.fqdn"]
}
