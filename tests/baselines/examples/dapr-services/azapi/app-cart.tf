data "azapi_resource" "cart_running" {
  count = var.cart_exists ? 1 : 0

  type      = "Microsoft.App/containerApps@2026-01-01"
  name      = "cart"
  parent_id = azapi_resource.group.id

  response_export_values = ["properties.template.containers"]
}

locals {
  cart_image = var.cart_exists ? data.azapi_resource.cart_running[0].output.properties.template.containers[0].image : "mcr.microsoft.com/azuredocs/containerapps-helloworld:latest"
}

resource "azapi_resource" "cart" {
  type          = "Microsoft.App/containerApps@2026-01-01"
  name          = "cart"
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
          targetPort = 8080
          traffic = [
            {
              latestRevision = true
              weight         = 100
            },
          ]
        }
        dapr = {
          enabled = true
          appId   = "cart"
          appPort = 8080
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
            name  = "cart"
            image = local.cart_image
            resources = {
              cpu    = 0.25
              memory = "0.5Gi"
            }
            probes = [for item in [
              {
                type = "Readiness"
                httpGet = {
                  path = "/ready"
                  port = 8080
                }
                successThreshold = 1
              },
            ] : item if local.cart_image != "mcr.microsoft.com/azuredocs/containerapps-helloworld:latest"]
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
