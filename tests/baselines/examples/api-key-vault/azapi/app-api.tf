resource "azapi_resource" "api" {
  type          = "Microsoft.App/containerApps@2026-01-01"
  name          = "api"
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
            name        = "database"
            keyVaultUrl = "${data.azapi_resource.key_vault.output.properties.vaultUri}secrets/orders-database"
            identity    = azapi_resource.runtime_identity.id
          },
        ]
        activeRevisionsMode  = "Single"
        maxInactiveRevisions = 100
        ingress = {
          external   = true
          targetPort = 8080
          traffic = [
            {
              latestRevision = true
              weight         = 100
            },
          ]
        }
        registries = [
          {
            server   = data.azapi_resource.registry.output.properties.loginServer
            identity = azapi_resource.runtime_identity.id
          },
        ]
      }
      template = {
        containers = [
          {
            name  = "api"
            image = "${data.azapi_resource.registry.output.properties.loginServer}/orders-api:${var.tag}"
            resources = {
              cpu    = 0.5
              memory = "1Gi"
            }
            env = [
              {
                name      = "DATABASE_URL"
                secretRef = "database"
              },
              {
                name  = "AZURE_CLIENT_ID"
                value = azapi_resource.runtime_identity.output.properties.clientId
              },
            ]
            probes = [
              {
                type = "Startup"
                httpGet = {
                  path = "/healthz"
                  port = 8080
                }
                periodSeconds    = 2
                failureThreshold = 60
              },
              {
                type = "Liveness"
                httpGet = {
                  path = "/healthz"
                  port = 8080
                }
                initialDelaySeconds = 0
              },
            ]
          },
        ]
        scale = {
          minReplicas = var.min_replicas
          maxReplicas = 10
        }
      }
    }
  }

  identity {
    type         = "UserAssigned"
    identity_ids = [azapi_resource.runtime_identity.id]
  }

  response_export_values = ["properties.configuration.ingress.fqdn"]
  depends_on             = [azapi_resource.runtime_acr_pull, azapi_resource.runtime_key_vault_secrets_user]
}
