@description('The image tag to run.')
param tag string = '1.4.2'

@description('Replicas that always run.')
@minValue(0)
@maxValue(1000)
param minReplicas int = 0

@description('Azure region of the resources.')
param location string = 'westeurope'

@description('Name of the stage.')
@allowed([
  'dev'
  'prod'
])
param stage string

resource registry 'Microsoft.ContainerRegistry/registries@2023-07-01' existing = {
  name: 'acmeimages'
  scope: resourceGroup('rg-platform')
}

resource keyVault 'Microsoft.KeyVault/vaults@2023-07-01' existing = {
  name: 'kv-orders-${stage}'
  scope: resourceGroup('rg-platform')
}

resource workspace 'Microsoft.OperationalInsights/workspaces@2023-09-01' = {
  name: 'log-orders-${stage}'
  location: location
  properties: {
    sku: {
      name: 'PerGB2018'
    }
    retentionInDays: 30
  }
}

resource managedEnvironment 'Microsoft.App/managedEnvironments@2026-01-01' = {
  name: 'cae-orders-${stage}'
  location: location
  properties: {
    appLogsConfiguration: {
      destination: 'log-analytics'
      logAnalyticsConfiguration: {
        customerId: workspace.properties.customerId
        sharedKey: workspace.listKeys().primarySharedKey
      }
    }
    workloadProfiles: [
      {
        name: 'Consumption'
        workloadProfileType: 'Consumption'
      }
    ]
  }
}

resource runtimeIdentity 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = {
  name: 'id-orders-runtime-${stage}'
  location: location
}

module runtimeAcrPullModule 'modules/runtime-acr-pull.bicep' = {
  name: 'orders-runtime-acr-pull'
  scope: resourceGroup('rg-platform')
  params: {
    registryName: 'acmeimages'
    runtimeIdentityId: runtimeIdentity.id
    runtimeIdentityPrincipalId: runtimeIdentity.properties.principalId
  }
}

module runtimeKeyVaultSecretsUserModule 'modules/runtime-key-vault-secrets-user.bicep' = {
  name: 'orders-runtime-key-vault-secrets-user'
  scope: resourceGroup('rg-platform')
  params: {
    keyVaultName: 'kv-orders-${stage}'
    runtimeIdentityId: runtimeIdentity.id
    runtimeIdentityPrincipalId: runtimeIdentity.properties.principalId
  }
}

module api 'modules/api.bicep' = {
  name: 'orders-api'
  params: {
    location: location
    runtimeIdentityId: runtimeIdentity.id
    managedEnvironmentId: managedEnvironment.id
    keyVaultUri: keyVault.properties.vaultUri
    registryLoginServer: registry.properties.loginServer
    tag: tag
    runtimeIdentityClientId: runtimeIdentity.properties.clientId
    minReplicas: minReplicas
  }
  dependsOn: [
    runtimeAcrPullModule
    runtimeKeyVaultSecretsUserModule
  ]
}

@description('The address of the app api.')
output apiUrl string = 'https://${api.outputs.host}'
