@description('Azure region of the resources.')
param location string

@description('The id of the managed environment.')
param managedEnvironmentId string

@description('Host name of the database.')
param dbHost string

@description('Password of the reporting user.')
@secure()
@minLength(1)
param dbPassword string

resource nightly 'Microsoft.App/jobs@2026-01-01' = {
  name: 'nightly'
  location: location
  properties: {
    environmentId: managedEnvironmentId
    workloadProfileName: 'Consumption'
    configuration: {
      secrets: [
        {
          name: 'database'
          value: 'host=${dbHost} user=reports password=${dbPassword}'
        }
      ]
      triggerType: 'Schedule'
      replicaTimeout: 1800
      replicaRetryLimit: 1
      scheduleTriggerConfig: {
        parallelism: 1
        replicaCompletionCount: 1
        cronExpression: '30 2 * * *'
      }
    }
    template: {
      containers: [
        {
          name: 'report'
          image: 'ghcr.io/acme/reports:3.0.1'
          resources: {
            cpu: 1
            memory: '2Gi'
          }
          args: [
            '--period'
            'yesterday'
          ]
          env: [
            {
              name: 'DATABASE'
              secretRef: 'database'
            }
          ]
        }
      ]
    }
  }
}
