@secure()
param key string

resource job 'Microsoft.App/jobs@2025-01-01' = {
  name: 'nightly-report'
  location: 'westeurope'
  properties: {
    environmentId: '/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-shop/providers/Microsoft.App/managedEnvironments/cae-shop'
    configuration: {
      triggerType: 'Event'
      replicaTimeout: 1800
      secrets: [
        {
          name: 'bus'
          value: 'Endpoint=sb://shop.servicebus.windows.net/;SharedAccessKeyName=listen-only;SharedAccessKey=${key}'
        }
      ]
      eventTriggerConfig: {
        scale: {
          rules: [
            {
              name: 'orders'
              type: 'azure-servicebus'
              metadata: {
                queueName: 'orders'
              }
              auth: [
                {
                  triggerParameter: 'connection'
                  secretRef: 'bus'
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
