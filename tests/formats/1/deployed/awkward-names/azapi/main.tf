resource "azapi_resource" "group" {
  type      = "Microsoft.Resources/resourceGroups@2024-03-01"
  name      = "rg-awkward"
  parent_id = "/subscriptions/${var.subscription_id}"
  location  = var.location

  response_export_values = []
}

resource "azapi_resource" "workspace" {
  type      = "Microsoft.OperationalInsights/workspaces@2023-09-01"
  name      = "log-awkward"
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
  name      = "cae-awkward"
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

resource "azapi_resource" "for_identity" {
  type      = "Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31"
  name      = "id-awkward-for"
  parent_id = azapi_resource.group.id
  location  = var.location

  response_export_values = []
}
