resource "azapi_resource" "group" {
  type      = "Microsoft.Resources/resourceGroups@2024-03-01"
  name      = "rg-billing"
  parent_id = "/subscriptions/${var.subscription_id}"
  location  = var.location

  response_export_values = []
}

resource "azapi_resource" "workspace" {
  type      = "Microsoft.OperationalInsights/workspaces@2023-09-01"
  name      = "log-billing"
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
  name      = "cae-billing"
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

  response_export_values = []
}

data "azapi_resource_action" "workspace_keys" {
  type                             = "Microsoft.OperationalInsights/workspaces@2023-09-01"
  resource_id                      = azapi_resource.workspace.id
  action                           = "sharedKeys"
  sensitive_response_export_values = ["primarySharedKey"]
}

resource "azapi_resource" "worker_identity" {
  type      = "Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31"
  name      = "id-billing-worker"
  parent_id = azapi_resource.group.id
  location  = var.location

  response_export_values = ["properties.clientId", "properties.principalId"]
}

resource "azapi_resource" "worker_azure_service_bus_data_owner" {
  type      = "Microsoft.Authorization/roleAssignments@2022-04-01"
  name      = uuidv5("url", "${var.bus_id}|${azapi_resource.worker_identity.id}|Azure Service Bus Data Owner")
  parent_id = var.bus_id

  body = {
    properties = {
      roleDefinitionId = "/subscriptions/${var.subscription_id}/providers/Microsoft.Authorization/roleDefinitions/090c5cfd-751d-490a-894a-3ce6f1109419"
      principalId      = azapi_resource.worker_identity.output.properties.principalId
      principalType    = "ServicePrincipal"
    }
  }

  response_export_values = []
}
