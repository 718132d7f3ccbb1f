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
        ingress = {
          external   = true
          targetPort = 80
          customDomains = [for item in [
            {
              name        = "a.shop.example"
              bindingType = "Auto"
            },
            {
              name        = "b.shop.example"
              bindingType = "Auto"
            },
          ] : item if var.bind_domains]
          traffic = [
            {
              latestRevision = true
              weight         = 100
            },
          ]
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
            name  = "web"
            image = "${azapi_resource.registry.output.properties.loginServer}/web:${var.web}"
            resources = {
              cpu    = 0.25
              memory = "0.5Gi"
            }
            env = [
              {
                name  = "AZURE_CLIENT_ID"
                value = azapi_resource.runtime_identity.output.properties.clientId
              },
            ]
          },
        ]
      }
    }
  }

  identity {
    type         = "UserAssigned"
    identity_ids = [azapi_resource.runtime_identity.id]
  }

  response_export_values = ["properties.configuration.ingress.fqdn"]

  depends_on = [
    azapi_resource.runtime_acr_pull,
    azapi_resource.runtime_storage_blob_data_reader,
    azapi_resource.runtime_storage_blob_data_reader2,
    azapi_resource.runtime_reader,
  ]
}

resource "azapi_resource" "a_shop_example_certificate" {
  count = var.bind_domains ? 1 : 0

  type      = "Microsoft.App/managedEnvironments/managedCertificates@2026-01-01"
  name      = "a-shop-example"
  parent_id = azapi_resource.managed_environment.id
  location  = var.location

  body = {
    properties = {
      subjectName             = "a.shop.example"
      domainControlValidation = "CNAME"
    }
  }

  response_export_values = []
  depends_on             = [azapi_resource.web_app]
}

resource "azapi_resource" "b_shop_example_certificate" {
  count = var.bind_domains ? 1 : 0

  type      = "Microsoft.App/managedEnvironments/managedCertificates@2026-01-01"
  name      = "b-shop-example"
  parent_id = azapi_resource.managed_environment.id
  location  = var.location

  body = {
    properties = {
      subjectName             = "b.shop.example"
      domainControlValidation = "CNAME"
    }
  }

  response_export_values = []
  depends_on             = [azapi_resource.web_app]
}

resource "azapi_resource" "web_reader" {
  type      = "Microsoft.Authorization/roleAssignments@2022-04-01"
  name      = uuidv5("url", "${azapi_resource.web_app.id}|99999999-2222-3333-4444-555555555555|Reader")
  parent_id = azapi_resource.web_app.id

  body = {
    properties = {
      roleDefinitionId = "/subscriptions/${var.subscription_id}/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"
      principalId      = "99999999-2222-3333-4444-555555555555"
      principalType    = "Group"
    }
  }

  response_export_values = []
}

resource "azapi_resource" "web_reader2" {
  type      = "Microsoft.Authorization/roleAssignments@2022-04-01"
  name      = uuidv5("url", "${azapi_resource.web_app.id}|88888888-2222-3333-4444-555555555555|Reader")
  parent_id = azapi_resource.web_app.id

  body = {
    properties = {
      roleDefinitionId = "/subscriptions/${var.subscription_id}/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"
      principalId      = "88888888-2222-3333-4444-555555555555"
      principalType    = "Group"
    }
  }

  response_export_values = []
}
