resource "azapi_resource" "frontend" {
  type          = "Microsoft.App/containerApps@2026-01-01"
  name          = "frontend"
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
          targetPort = 3000
          traffic = [
            {
              latestRevision = true
              weight         = 100
            },
          ]
        }
        dapr = {
          enabled = true
          appId   = "frontend"
          appPort = 3000
        }
        registries = [
          {
            server   = azapi_resource.registry.output.properties.loginServer
            identity = azapi_resource.runtime_identity.id
          },
        ]
      }
      template = {
        containers = [
          {
            name  = "frontend"
            image = "mcr.microsoft.com/azuredocs/containerapps-helloworld:latest"
            resources = {
              cpu    = 0.25
              memory = "0.5Gi"
            }
            env = [
              {
                name  = "CART_URL"
                value = "https://cart.internal.${azapi_resource.managed_environment.output.properties.defaultDomain}"
              },
            ]
          },
        ]
        scale = {
          minReplicas = 1
        }
      }
    }
  }

  identity {
    type         = "UserAssigned"
    identity_ids = [azapi_resource.runtime_identity.id]
  }

  # The image is deployed separately.
  lifecycle {
    ignore_changes = [body.properties.template.containers[0].image]
  }

  response_export_values = ["properties.configuration.ingress.fqdn"]
  depends_on             = [azapi_resource.runtime_acr_pull]
}
