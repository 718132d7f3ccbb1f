resource app 'Microsoft.App/containerApps@2025-01-01' = {
  name: 'scanner'
  location: 'westeurope'
  properties: {
    environmentId: '/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-shop/providers/Microsoft.App/managedEnvironments/cae-shop'
    configuration: {
      ingress: {
        external: false
        targetPort: 3310
        transport: 'tcp'
      }
    }
    template: {
      containers: [
        {
          name: 'app'
          image: 'docker.io/clamav/clamav:1.4'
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
