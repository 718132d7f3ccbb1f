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
    vnetConfiguration: {
      internal: true
      infrastructureSubnetId: '/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-shop/providers/Microsoft.Network/virtualNetworks/vnet-shop/subnets/apps'
    }
  }
}

resource app 'Microsoft.App/containerApps@2025-01-01' = {
  name: 'orders-api'
  location: 'westeurope'
  properties: {
    environmentId: env.id
    configuration: {
      ingress: {
        external: true
        targetPort: 8080
      }
    }
    template: {
      containers: [
        {
          name: 'app'
          image: 'ghcr.io/example/orders-api:1.4.2'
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
