resource "azapi_resource" "web_app" {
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
      }
      template = {
        containers = [
          {
            name  = "web"
            image = "nginx:${var.version_value}"
            resources = {
              cpu    = 0.25
              memory = "0.5Gi"
            }
            args = [
              var.my_value,
              var.my_value2,
              var.my_value3,
              var.description_value,
              var.web,
              var.secret_hint,
            ]
          },
        ]
        scale = {
          minReplicas = var.count_value
        }
      }
    }
  }

  identity {
    type         = "UserAssigned"
    identity_ids = [azapi_resource.for_identity.id]
  }

  response_export_values = []
}
