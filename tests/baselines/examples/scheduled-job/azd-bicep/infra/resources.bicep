@description('Host name of the database.')
param dbHost string

@description('Password of the reporting user.')
@secure()
@minLength(1)
param dbPassword string

@description('Azure region of the resources.')
param location string

resource workspace 'Microsoft.OperationalInsights/workspaces@2023-09-01' = {
  name: 'log-reports'
  location: location
  properties: {
    sku: {
      name: 'PerGB2018'
    }
    retentionInDays: 30
  }
}

resource managedEnvironment 'Microsoft.App/managedEnvironments@2026-01-01' = {
  name: 'cae-reports'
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

module nightly 'modules/nightly.bicep' = {
  name: 'reports-nightly'
  params: {
    location: location
    managedEnvironmentId: managedEnvironment.id
    dbHost: dbHost
    dbPassword: dbPassword
  }
}

@description('The group in which azd looks for services.')
output AZURE_RESOURCE_GROUP string = resourceGroup().name
