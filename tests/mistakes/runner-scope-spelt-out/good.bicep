@secure()
param token string

resource job 'Microsoft.App/jobs@2025-01-01' = {
  name: 'runner'
  location: 'westeurope'
  properties: {
    environmentId: '/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-shop/providers/Microsoft.App/managedEnvironments/cae-shop'
    configuration: {
      triggerType: 'Event'
      replicaTimeout: 1800
      secrets: [
        {
          name: 'token'
          value: token
        }
      ]
      eventTriggerConfig: {
        scale: {
          rules: [
            {
              name: 'runs'
              type: 'github-runner'
              metadata: {
                owner: 'example'
                runnerScope: 'org'
              }
              auth: [
                {
                  triggerParameter: 'personalAccessToken'
                  secretRef: 'token'
                }
              ]
            }
          ]
        }
      }
    }
    template: {
      containers: [
        {
          name: 'job'
          image: 'ghcr.io/example/report-job:1.4.2'
          resources: {
            cpu: json('0.25')
            memory: '0.5Gi'
          }
        }
      ]
    }
  }
}
