resource env 'Microsoft.App/managedEnvironments@2025-01-01' = {
  name: 'cae-shop'
  location: 'westeurope'
  properties: {
    workloadProfiles: [
      {
        name: 'Consumption'
        workloadProfileType: 'Consumption'
      }
    ]
  }
}

resource app 'Microsoft.App/containerApps@2025-01-01' = {
  name: 'broker'
  location: 'westeurope'
  properties: {
    environmentId: env.id
    configuration: {
      ingress: {
        external: false
        transport: 'tcp'
        targetPort: 5672
      }
    }
    template: {
      containers: [
        {
          name: 'app'
          image: 'docker.io/library/rabbitmq:4'
          resources: {
            cpu: json('0.25')
            memory: '0.5Gi'
          }
        }
      ]
      scale: {
        minReplicas: 1
      }
    }
  }
}
