@description('Connection string of the storage account.')
@secure()
@minLength(1)
param queueConnection string

@description('Azure region of the resources.')
param location string = 'westeurope'

resource workspace 'Microsoft.OperationalInsights/workspaces@2023-09-01' = {
  name: 'log-media'
  location: location
  properties: {
    sku: {
      name: 'PerGB2018'
    }
    retentionInDays: 30
  }
}

resource managedEnvironment 'Microsoft.App/managedEnvironments@2026-01-01' = {
  name: 'cae-media'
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

module transcode 'modules/transcode.bicep' = {
  name: 'media-transcode'
  params: {
    location: location
    managedEnvironmentId: managedEnvironment.id
    queueConnection: queueConnection
  }
}
