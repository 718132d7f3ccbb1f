@description('Azure region of the resources.')
param location string

@description('The id of the runtime identity.')
param runtimeIdentityId string

@description('The id of the managed environment.')
param managedEnvironmentId string

@description('The login server of the registry.')
param registryLoginServer string

@description('The cart image.')
param cartImage string

resource cart 'Microsoft.App/containerApps@2026-01-01' = {
  name: 'cart'
  location: location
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
        external: false
        targetPort: 8080
        traffic: [
          {
            latestRevision: true
            weight: 100
          }
        ]
      }
      dapr: {
        enabled: true
        appId: 'cart'
        appPort: 8080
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
          name: 'cart'
          image: cartImage
          resources: {
            cpu: json('0.25')
            memory: '0.5Gi'
          }
          probes: cartImage != 'mcr.microsoft.com/azuredocs/containerapps-helloworld:latest'
            ? [
                {
                  type: 'Readiness'
                  httpGet: {
                    path: '/ready'
                    port: 8080
                  }
                  successThreshold: 1
                }
              ]
            : []
        }
      ]
      scale: {
        minReplicas: 1
      }
    }
  }
}

output host string = cart.properties.configuration.ingress.fqdn
