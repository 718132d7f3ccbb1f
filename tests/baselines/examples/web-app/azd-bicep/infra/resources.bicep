@description('Azure region of the resources.')
param location string

resource workspace 'Microsoft.OperationalInsights/workspaces@2023-09-01' = {
  name: 'log-shop'
  location: location
  properties: {
    sku: {
      name: 'PerGB2018'
    }
    retentionInDays: 30
  }
}

resource managedEnvironment 'Microsoft.App/managedEnvironments@2026-01-01' = {
  name: 'cae-shop'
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

module web 'modules/web.bicep' = {
  name: 'shop-web'
  params: {
    location: location
    managedEnvironmentId: managedEnvironment.id
  }
}

@description('The group in which azd looks for services.')
output AZURE_RESOURCE_GROUP string = resourceGroup().name

@description('The address of the app web.')
output WEB_URL string = 'https://${web.outputs.host}'
