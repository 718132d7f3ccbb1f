variable "registry_password" {
  type      = string
  sensitive = true
}

resource "azapi_resource" "this" {
  type      = "Microsoft.App/containerApps@2025-01-01"
  name      = "orders-api"
  location  = "westeurope"
  parent_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-shop"

  body = {
    properties = {
      environmentId = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-shop/providers/Microsoft.App/managedEnvironments/cae-shop"
      configuration = {
        secrets = [
          {
            name = "registry-password"
            value = var.registry_password
          },
        ]
        registries = [
          {
            server = "ghcr.io"
            username = "example"
            passwordSecretRef = "pull-token"
          },
        ]
      }
      template = {
        containers = [
          {
            name = "app"
            image = "ghcr.io/example/orders-api:1.4.2"
            resources = {
              cpu = 0.25
              memory = "0.5Gi"
            }
          },
        ]
        scale = {
          minReplicas = 1
        }
      }
    }
  }
}
