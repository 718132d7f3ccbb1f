resource "azapi_resource" "my_api" {
  type          = "Microsoft.App/containerApps@2026-01-01"
  name          = "other"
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
        registries = [
          {
            server   = azapi_resource.registry.output.properties.loginServer
            identity = azapi_resource.my_api_identity.id
          },
        ]
      }
      template = {
        containers = [
          {
            name  = "api"
            image = "${azapi_resource.registry.output.properties.loginServer}/api:1"
            resources = {
              cpu    = 0.25
              memory = "0.5Gi"
            }
          },
        ]
      }
    }
  }

  identity {
    type         = "UserAssigned"
    identity_ids = [azapi_resource.my_api_identity.id]
  }

  response_export_values = []
  depends_on             = [azapi_resource.my_api_acr_pull]
}
