@description('Azure region of the resources.')
param location string = 'westeurope'

@description('3 to 8 lower-case letters and digits that make names unique worldwide. Give each stage its own.')
@minLength(3)
@maxLength(8)
param unique string

@description('Whether frontend has been deployed before. If so, its running image is kept.')
param frontendExists bool

@description('Whether cart has been deployed before. If so, its running image is kept.')
param cartExists bool

var frontendImage = frontendExists
  ? frontendRunning!.properties.template.containers[0].image
  : 'mcr.microsoft.com/azuredocs/containerapps-helloworld:latest'

var cartImage = cartExists
  ? cartRunning!.properties.template.containers[0].image
  : 'mcr.microsoft.com/azuredocs/containerapps-helloworld:latest'

resource frontendRunning 'Microsoft.App/containerApps@2026-01-01' existing = if (frontendExists) {
  name: 'frontend'
}

resource cartRunning 'Microsoft.App/containerApps@2026-01-01' existing = if (cartExists) {
  name: 'cart'
}

resource workspace 'Microsoft.OperationalInsights/workspaces@2023-09-01' = {
  name: 'log-store'
  location: location
  properties: {
    sku: {
      name: 'PerGB2018'
    }
    retentionInDays: 30
  }
}

resource managedEnvironment 'Microsoft.App/managedEnvironments@2026-01-01' = {
  name: 'cae-store'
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

resource registry 'Microsoft.ContainerRegistry/registries@2023-07-01' = {
  name: 'crstore${unique}'
  location: location
  sku: {
    name: 'Basic'
  }
  properties: {
    adminUserEnabled: false
  }
}

resource runtimeIdentity 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = {
  name: 'id-store-runtime'
  location: location
}

resource runtimeAcrPull 'Microsoft.Authorization/roleAssignments@2022-04-01' = {
  scope: registry
  name: guid(registry.id, runtimeIdentity.id, 'AcrPull')
  properties: {
    roleDefinitionId: subscriptionResourceId(
      'Microsoft.Authorization/roleDefinitions',
      '7f951dda-4ed3-4680-a7ca-43fe172d538d'
    )
    principalId: runtimeIdentity.properties.principalId
    principalType: 'ServicePrincipal'
  }
}

module frontend 'modules/frontend.bicep' = {
  name: 'store-frontend'
  params: {
    location: location
    runtimeIdentityId: runtimeIdentity.id
    managedEnvironmentId: managedEnvironment.id
    registryLoginServer: registry.properties.loginServer
    frontendImage: frontendImage
    managedEnvironmentDefaultDomain: managedEnvironment.properties.defaultDomain
  }
  dependsOn: [
    runtimeAcrPull
  ]
}

module cart 'modules/cart.bicep' = {
  name: 'store-cart'
  params: {
    location: location
    runtimeIdentityId: runtimeIdentity.id
    managedEnvironmentId: managedEnvironment.id
    registryLoginServer: registry.properties.loginServer
    cartImage: cartImage
  }
  dependsOn: [
    runtimeAcrPull
  ]
}

@description('The host to which images are pushed.')
output registryLoginServer string = registry.properties.loginServer

@description('The address of the app frontend.')
output frontendUrl string = 'https://${frontend.outputs.host}'

@description('The address of the app cart.')
output cartUrl string = 'https://${cart.outputs.host}'
