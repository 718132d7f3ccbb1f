@description('The tag of the café\'s images')
param tag string = '1.4'
@secure()
param dbPassword string
param location string = resourceGroup().location
param services service[] = [{ name: 'web', port: 80 }, { name: 'api', port: 8080 }]

type service = {
  name: string
  port: int
}

func named(part string) string => toLower('Shop-${part}')

/* Settings that every app gets. */
var settings = union({ LEVEL: 'info' }, toObject(services, it => toUpper(it.name), it => string(it.port)))
var script = '''
echo one
echo two'''

resource place 'Microsoft.App/managedEnvironments@2025-01-01' = {
  name: named('cae')
  location: location
  properties: {}

  resource state 'daprComponents' = {
    name: 'state'
    properties: { componentType: 'state.in-memory', version: 'v1' }
  }
}

module puller 'br/public:avm/res/managed-identity/user-assigned-identity:0.4.0' = {
  name: 'identity'
  params: { name: 'id-${take(uniqueString(resourceGroup().id), 4)}' }
}

resource apps 'Microsoft.App/containerApps@2025-01-01' = [for (service, index) in services: if (index < 5) {
  name: service.name
  location: location
  identity: { type: 'UserAssigned', userAssignedIdentities: { '${puller.outputs.resourceId}': {} } }
  properties: {
    environmentId: place.id
    configuration: {
      ingress: { external: service.name == 'web' && !empty(tag), targetPort: service.?port ?? 80 }
      secrets: [{ name: 'db', value: 'password=${dbPassword}' }] // from the pipeline
    }
    template: {
      containers: [
        {
          name: split('main/x', '/')[0]
          image: 'nginx:${tag}'
          args: [...['-c'], script]
          resources: { cpu: json('0.5'), memory: '${2 - 1}Gi' }
          env: [for it in items(settings): { name: it.key, value: it.value }]
        }
      ]
    }
  }
}]

output host string = apps[0].properties.configuration.ingress.fqdn
