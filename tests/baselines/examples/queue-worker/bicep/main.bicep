@description('Name of the Service Bus namespace.')
param busName string = 'sb-billing'

@description('Resource id of the Service Bus namespace.')
param busId string

@description('Azure region of the resources.')
param location string = 'westeurope'

resource workspace 'Microsoft.OperationalInsights/workspaces@2023-09-01' = {
  name: 'log-billing'
  location: location
  properties: {
    sku: {
      name: 'PerGB2018'
    }
    retentionInDays: 30
  }
}

resource managedEnvironment 'Microsoft.App/managedEnvironments@2026-01-01' = {
  name: 'cae-billing'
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

resource workerIdentity 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = {
  name: 'id-billing-worker'
  location: location
}

module workerAzureServiceBusDataOwner 'modules/grant.json' = {
  name: 'billing-worker-azure-service-bus-data-owner'
  scope: resourceGroup(split(busId, '/')[2], split(busId, '/')[4])
  params: {
    name: guid(busId, workerIdentity.id, 'Azure Service Bus Data Owner')
    scope: busId
    role: '090c5cfd-751d-490a-894a-3ce6f1109419'
    principalId: workerIdentity.properties.principalId
  }
}

module worker 'modules/worker.bicep' = {
  name: 'billing-worker'
  params: {
    location: location
    workerIdentityId: workerIdentity.id
    managedEnvironmentId: managedEnvironment.id
    workerIdentityClientId: workerIdentity.properties.clientId
    busName: busName
  }
  dependsOn: [
    workerAzureServiceBusDataOwner
  ]
}
