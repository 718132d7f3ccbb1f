resource env 'Microsoft.App/managedEnvironments@2025-01-01' = {
  name: 'cae-shop'
  location: 'westeurope'
  properties: {}
}

resource job 'Microsoft.App/jobs@2025-01-01' = {
  name: 'nightly-report'
  location: 'westeurope'
  properties: {
    environmentId: env.id
    configuration: {
      triggerType: 'Manual'
      replicaTimeout: 600
      manualTriggerConfig: {
        parallelism: 1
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
