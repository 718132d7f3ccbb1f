data "azapi_resource" "registry" {
  type      = "Microsoft.ContainerRegistry/registries@2023-07-01"
  name      = "acmeimages"
  parent_id = "/subscriptions/${var.subscription_id}/resourceGroups/rg-platform"

  response_export_values = ["properties.loginServer"]
}

data "azapi_resource" "key_vault" {
  type      = "Microsoft.KeyVault/vaults@2023-07-01"
  name      = "kv-orders-${var.stage}"
  parent_id = "/subscriptions/${var.subscription_id}/resourceGroups/rg-platform"

  response_export_values = ["properties.vaultUri"]
}

resource "azapi_resource" "group" {
  type      = "Microsoft.Resources/resourceGroups@2024-03-01"
  name      = "rg-orders-${var.stage}"
  parent_id = "/subscriptions/${var.subscription_id}"
  location  = var.location

  response_export_values = []
}

resource "azapi_resource" "workspace" {
  type      = "Microsoft.OperationalInsights/workspaces@2023-09-01"
  name      = "log-orders-${var.stage}"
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
  name      = "cae-orders-${var.stage}"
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

resource "azapi_resource" "runtime_identity" {
  type      = "Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31"
  name      = "id-orders-runtime-${var.stage}"
  parent_id = azapi_resource.group.id
  location  = var.location

  response_export_values = ["properties.clientId", "properties.principalId"]
}

resource "azapi_resource" "runtime_acr_pull" {
  type      = "Microsoft.Authorization/roleAssignments@2022-04-01"
  name      = uuidv5("url", "${data.azapi_resource.registry.id}|${azapi_resource.runtime_identity.id}|AcrPull")
  parent_id = data.azapi_resource.registry.id

  body = {
    properties = {
      roleDefinitionId = "/subscriptions/${var.subscription_id}/providers/Microsoft.Authorization/roleDefinitions/7f951dda-4ed3-4680-a7ca-43fe172d538d"
      principalId      = azapi_resource.runtime_identity.output.properties.principalId
      principalType    = "ServicePrincipal"
    }
  }

  response_export_values = []
}

resource "azapi_resource" "runtime_key_vault_secrets_user" {
  type      = "Microsoft.Authorization/roleAssignments@2022-04-01"
  name      = uuidv5("url", "${data.azapi_resource.key_vault.id}|${azapi_resource.runtime_identity.id}|Key Vault Secrets User")
  parent_id = data.azapi_resource.key_vault.id

  body = {
    properties = {
      roleDefinitionId = "/subscriptions/${var.subscription_id}/providers/Microsoft.Authorization/roleDefinitions/4633458b-17de-408a-b874-0445c86b69e6"
      principalId      = azapi_resource.runtime_identity.output.properties.principalId
      principalType    = "ServicePrincipal"
    }
  }

  response_export_values = []
}
