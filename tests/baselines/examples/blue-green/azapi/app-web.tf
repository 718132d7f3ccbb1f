locals {
  web_blue_weight = var.web_green == "" ? 100 : (var.web_live == "blue" ? var.web_live_weight : 100 - var.web_live_weight)
}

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
        activeRevisionsMode  = "Multiple"
        maxInactiveRevisions = 100
        ingress = {
          external   = true
          targetPort = 8080
          traffic = concat(
            [
              {
                revisionName = "web--${var.web_blue}"
                weight       = local.web_blue_weight
                label        = "blue"
              },
            ],
            [for item in [
              {
                revisionName = "web--${var.web_green}"
                weight       = 100 - local.web_blue_weight
                label        = "green"
              },
            ] : item if var.web_green != ""],
          )
        }
      }
      template = {
        containers = [
          {
            name  = "web"
            image = "ghcr.io/acme/checkout:${var.tag}"
            resources = {
              cpu    = 0.25
              memory = "0.5Gi"
            }
          },
        ]
        scale = {
          minReplicas = 1
        }
        revisionSuffix = var.web_release
      }
    }
  }

  response_export_values = ["properties.configuration.ingress.fqdn"]
}
