@description('Azure region of the resources.')
param location string

@description('The id of the runtime identity.')
param runtimeIdentityId string

@description('The id of the managed environment.')
param managedEnvironmentId string

@description('The uri of the key vault.')
param keyVaultUri string

@description('The login server of the registry.')
param registryLoginServer string

@description('The image tag to run.')
param tag string

@description('The client id of the runtime identity.')
param runtimeIdentityClientId string

@description('Replicas that always run.')
@minValue(0)
@maxValue(1000)
param minReplicas int

resource api 'Microsoft.App/containerApps@2026-01-01' = {
  name: 'api'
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
      secrets: [
        {
          name: 'database'
          keyVaultUrl: '${keyVaultUri}secrets/orders-database'
          identity: runtimeIdentityId
        }
      ]
      activeRevisionsMode: 'Single'
      maxInactiveRevisions: 100
      ingress: {
        external: true
        targetPort: 8080
        traffic: [
          {
            latestRevision: true
            weight: 100
          }
        ]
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
          name: 'api'
          image: '${registryLoginServer}/orders-api:${tag}'
          resources: {
            cpu: json('0.5')
            memory: '1Gi'
          }
          env: [
            {
              name: 'DATABASE_URL'
              secretRef: 'database'
            }
            {
              name: 'AZURE_CLIENT_ID'
              value: runtimeIdentityClientId
            }
          ]
          probes: [
            {
              type: 'Startup'
              httpGet: {
                path: '/healthz'
                port: 8080
              }
              periodSeconds: 2
              failureThreshold: 60
            }
            {
              type: 'Liveness'
              httpGet: {
                path: '/healthz'
                port: 8080
              }
              initialDelaySeconds: 0
            }
          ]
        }
      ]
      scale: {
        minReplicas: minReplicas
        maxReplicas: 10
      }
    }
  }
}

output host string = api.properties.configuration.ingress.fqdn
