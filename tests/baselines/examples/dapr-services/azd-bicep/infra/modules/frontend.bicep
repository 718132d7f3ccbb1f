@description('Azure region of the resources.')
param location string

@description('The id of the runtime identity.')
param runtimeIdentityId string

@description('The id of the managed environment.')
param managedEnvironmentId string

@description('The login server of the registry.')
param registryLoginServer string

@description('The frontend image.')
param frontendImage string

@description('The default domain of the managed environment.')
param managedEnvironmentDefaultDomain string

resource frontend 'Microsoft.App/containerApps@2026-01-01' = {
  name: 'frontend'
  location: location
  tags: {
    'azd-service-name': 'frontend'
  }
  identity: {
    type: 'UserAssigned'
    userAssignedIdentities: {
      '${runtimeIdentityId}': {}
    }
  }
  properties: {
    environmentId: managedEnvironmentId
    workloadProfileName: 'Consumption'
    configuration: {
      activeRevisionsMode: 'Single'
      maxInactiveRevisions: 100
      ingress: {
        external: true
        targetPort: 3000
        traffic: [
          {
            latestRevision: true
            weight: 100
          }
        ]
      }
      dapr: {
        enabled: true
        appId: 'frontend'
        appPort: 3000
      }
      registries: [
        {
          server: registryLoginServer
          identity: runtimeIdentityId
        }
      ]
    }
    template: {
      containers: [
        {
          name: 'frontend'
          image: frontendImage
          resources: {
            cpu: json('0.25')
            memory: '0.5Gi'
          }
          env: [
            {
              name: 'CART_URL'
              value: 'https://cart.internal.${managedEnvironmentDefaultDomain}'
            }
          ]
        }
      ]
      scale: {
        minReplicas: 1
      }
    }
  }
}

output host string = frontend.properties.configuration.ingress.fqdn
