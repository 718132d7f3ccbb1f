resource "azapi_resource" "group" {
  type      = "Microsoft.Resources/resourceGroups@2024-03-01"
  name      = "rg-shop"
  parent_id = "/subscriptions/${var.subscription_id}"
  location  = var.location

  response_export_values = []
}

resource "azapi_resource" "workspace" {
  type      = "Microsoft.OperationalInsights/workspaces@2023-09-01"
  name      = "log-shop"
  parent_id = azapi_resource.group.id
  location  = var.location

  body = {
    properties = {
      sku = {
        name = "PerGB2018"
      }
      retentionInDays = 30
    }
  }

  response_export_values = ["properties.customerId"]
}

resource "azapi_resource" "managed_environment" {
  type      = "Microsoft.App/managedEnvironments@2026-01-01"
  name      = "cae-shop"
  parent_id = azapi_resource.group.id
  location  = var.location

  body = {
    properties = {
      appLogsConfiguration = {
        destination = "log-analytics"
        logAnalyticsConfiguration = {
          customerId = azapi_resource.workspace.output.properties.customerId
        }
      }
      workloadProfiles = [
        {
          name                = "Consumption"
          workloadProfileType = "Consumption"
        },
      ]
    }
  }

  sensitive_body = {
    properties = {
      appLogsConfiguration = {
        logAnalyticsConfiguration = {
          sharedKey = data.azapi_resource_action.workspace_keys.sensitive_output.primarySharedKey
        }
      }
    }
  }

  response_export_values = [
    "properties.customDomainConfiguration.customDomainVerificationId",
    "properties.staticIp",
  ]
}

data "azapi_resource_action" "workspace_keys" {
  type                             = "Microsoft.OperationalInsights/workspaces@2023-09-01"
  resource_id                      = azapi_resource.workspace.id
  action                           = "sharedKeys"
  sensitive_response_export_values = ["primarySharedKey"]
}

resource "azapi_resource" "registry" {
  type      = "Microsoft.ContainerRegistry/registries@2023-07-01"
  name      = "crshop${var.unique}"
  parent_id = azapi_resource.group.id
  location  = var.location

  body = {
    sku = {
      name = "Basic"
    }
    properties = {
      adminUserEnabled = false
    }
  }

  response_export_values = ["properties.loginServer"]
}

resource "azapi_resource" "runtime_identity" {
  type      = "Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31"
  name      = "id-shop-runtime"
  parent_id = azapi_resource.group.id
  location  = var.location

  response_export_values = ["properties.clientId", "properties.principalId"]
}

resource "azapi_resource" "my_api_identity" {
  type      = "Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31"
  name      = "id-shop-app-my-api"
  parent_id = azapi_resource.group.id
  location  = var.location

  response_export_values = ["properties.principalId"]
}

resource "azapi_resource" "my_api2_identity" {
  type      = "Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31"
  name      = "id-shop-app-my-api2"
  parent_id = azapi_resource.group.id
  location  = var.location

  response_export_values = ["properties.principalId"]
}

resource "azapi_resource" "runtime_acr_pull" {
  type      = "Microsoft.Authorization/roleAssignments@2022-04-01"
  name      = uuidv5("url", "${azapi_resource.registry.id}|${azapi_resource.runtime_identity.id}|AcrPull")
  parent_id = azapi_resource.registry.id

  body = {
    properties = {
      roleDefinitionId = "/subscriptions/${var.subscription_id}/providers/Microsoft.Authorization/roleDefinitions/7f951dda-4ed3-4680-a7ca-43fe172d538d"
      principalId      = azapi_resource.runtime_identity.output.properties.principalId
      principalType    = "ServicePrincipal"
    }
  }

  response_export_values = []
}

resource "azapi_resource" "my_api_acr_pull" {
  type      = "Microsoft.Authorization/roleAssignments@2022-04-01"
  name      = uuidv5("url", "${azapi_resource.registry.id}|${azapi_resource.my_api_identity.id}|AcrPull")
  parent_id = azapi_resource.registry.id

  body = {
    properties = {
      roleDefinitionId = "/subscriptions/${var.subscription_id}/providers/Microsoft.Authorization/roleDefinitions/7f951dda-4ed3-4680-a7ca-43fe172d538d"
      principalId      = azapi_resource.my_api_identity.output.properties.principalId
      principalType    = "ServicePrincipal"
    }
  }

  response_export_values = []
}

resource "azapi_resource" "my_api2_acr_pull" {
  type      = "Microsoft.Authorization/roleAssignments@2022-04-01"
  name      = uuidv5("url", "${azapi_resource.registry.id}|${azapi_resource.my_api2_identity.id}|AcrPull")
  parent_id = azapi_resource.registry.id

  body = {
    properties = {
      roleDefinitionId = "/subscriptions/${var.subscription_id}/providers/Microsoft.Authorization/roleDefinitions/7f951dda-4ed3-4680-a7ca-43fe172d538d"
      principalId      = azapi_resource.my_api2_identity.output.properties.principalId
      principalType    = "ServicePrincipal"
    }
  }

  response_export_values = []
}

resource "azapi_resource" "runtime_storage_blob_data_reader" {
  type      = "Microsoft.Authorization/roleAssignments@2022-04-01"
  name      = uuidv5("url", "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-data/providers/Microsoft.Storage/storageAccounts/stdata|${azapi_resource.runtime_identity.id}|Storage Blob Data Reader")
  parent_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-data/providers/Microsoft.Storage/storageAccounts/stdata"

  body = {
    properties = {
      roleDefinitionId = "/subscriptions/00000000-0000-0000-0000-000000000000/providers/Microsoft.Authorization/roleDefinitions/2a2b9908-6ea1-4ae2-8e65-a410df84e7d1"
      principalId      = azapi_resource.runtime_identity.output.properties.principalId
      principalType    = "ServicePrincipal"
    }
  }

  response_export_values = []
}

resource "azapi_resource" "runtime_storage_blob_data_reader2" {
  type      = "Microsoft.Authorization/roleAssignments@2022-04-01"
  name      = uuidv5("url", "${var.archive_id}|${azapi_resource.runtime_identity.id}|Storage Blob Data Reader")
  parent_id = var.archive_id

  body = {
    properties = {
      roleDefinitionId = "/subscriptions/${var.subscription_id}/providers/Microsoft.Authorization/roleDefinitions/2a2b9908-6ea1-4ae2-8e65-a410df84e7d1"
      principalId      = azapi_resource.runtime_identity.output.properties.principalId
      principalType    = "ServicePrincipal"
    }
  }

  response_export_values = []
}

resource "azapi_resource" "runtime_reader" {
  type      = "Microsoft.Authorization/roleAssignments@2022-04-01"
  name      = uuidv5("url", "${azapi_resource.group.id}|${azapi_resource.runtime_identity.id}|Reader")
  parent_id = azapi_resource.group.id

  body = {
    properties = {
      roleDefinitionId = "/subscriptions/${var.subscription_id}/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"
      principalId      = azapi_resource.runtime_identity.output.properties.principalId
      principalType    = "ServicePrincipal"
    }
  }

  response_export_values = []
}

resource "azapi_resource" "runtime_reader2" {
  count = var.has_reports ? 1 : 0

  type      = "Microsoft.Authorization/roleAssignments@2022-04-01"
  name      = uuidv5("url", "${azapi_resource.reports[0].id}|${azapi_resource.runtime_identity.id}|Reader")
  parent_id = azapi_resource.reports[0].id

  body = {
    properties = {
      roleDefinitionId = "/subscriptions/${var.subscription_id}/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"
      principalId      = azapi_resource.runtime_identity.output.properties.principalId
      principalType    = "ServicePrincipal"
    }
  }

  response_export_values = []
}
