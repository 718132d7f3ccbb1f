resource app 'Microsoft.App/containerApps@2025-01-01' = {
  name: 'orders-api'
  location: 'westeurope'
  properties: {
    environmentId: '/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-shop/providers/Microsoft.App/managedEnvironments/cae-shop'
    template: {
      containers: [
        {
          name: 'app'
          image: 'ghcr.io/example/orders-api:1.4.2'
          resources: {
            cpu: json('0.25')
            memory: '500Mb'
          }
        }
      ]
      scale: {
        minReplicas: 1
      }
    }
  }
}
