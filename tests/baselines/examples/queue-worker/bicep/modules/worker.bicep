@description('Azure region of the resources.')
param location string

@description('The id of the worker identity.')
param workerIdentityId string

@description('The id of the managed environment.')
param managedEnvironmentId string

@description('The client id of the worker identity.')
param workerIdentityClientId string

@description('Name of the Service Bus namespace.')
param busName string

resource worker 'Microsoft.App/containerApps@2026-01-01' = {
  name: 'worker'
  location: location
  identity: {
    type: 'UserAssigned'
    userAssignedIdentities: {
      '${workerIdentityId}': {}
    }
  }
  properties: {
    environmentId: managedEnvironmentId
    workloadProfileName: 'Consumption'
    configuration: {
      activeRevisionsMode: 'Single'
      maxInactiveRevisions: 100
    }
    template: {
      containers: [
        {
          name: 'worker'
          image: 'ghcr.io/acme/invoice-worker:2.1.0'
          resources: {
            cpu: json('0.25')
            memory: '0.5Gi'
          }
          env: [
            {
              name: 'QUEUE'
              value: 'invoices'
            }
            {
              name: 'AZURE_CLIENT_ID'
              value: workerIdentityClientId
            }
          ]
        }
      ]
      scale: {
        minReplicas: 0
        maxReplicas: 20
        rules: [
          {
            name: 'invoices'
            custom: {
              type: 'azure-servicebus'
              metadata: {
                namespace: busName
                queueName: 'invoices'
                messageCount: '5'
              }
              identity: workerIdentityId
            }
          }
        ]
      }
    }
  }
}
