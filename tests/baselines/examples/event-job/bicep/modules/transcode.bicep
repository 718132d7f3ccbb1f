@description('Azure region of the resources.')
param location string

@description('The id of the managed environment.')
param managedEnvironmentId string

@description('Connection string of the storage account.')
@secure()
@minLength(1)
param queueConnection string

resource transcode 'Microsoft.App/jobs@2026-01-01' = {
  name: 'transcode'
  location: location
  properties: {
    environmentId: managedEnvironmentId
    workloadProfileName: 'Consumption'
    configuration: {
      secrets: [
        {
          name: 'queue'
          value: queueConnection
        }
      ]
      triggerType: 'Event'
      replicaTimeout: 3600
      replicaRetryLimit: 0
      eventTriggerConfig: {
        parallelism: 1
        replicaCompletionCount: 1
        scale: {
          maxExecutions: 10
          rules: [
            {
              type: 'azure-queue'
              metadata: {
                queueName: 'uploads'
                queueLength: '1'
              }
              auth: [
                {
                  triggerParameter: 'connection'
                  secretRef: 'queue'
                }
              ]
              name: 'uploads'
            }
          ]
        }
      }
    }
    template: {
      containers: [
        {
          name: 'transcode'
          image: 'ghcr.io/acme/transcode:1.8.0'
          resources: {
            cpu: 2
            memory: '4Gi'
          }
          env: [
            {
              name: 'QUEUE_CONNECTION'
              secretRef: 'queue'
            }
          ]
        }
      ]
    }
  }
}
