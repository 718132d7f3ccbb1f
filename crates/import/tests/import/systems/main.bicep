// An azd project that is wired correctly. Each case in `wiring.rs` breaks one thing.
param location string = resourceGroup().location
param webExists bool = false

@secure()
param clientSecret string

var token = toLower(uniqueString(resourceGroup().id))
var acrPull = '7f951dda-4ed3-4680-a7ca-43fe172d538d'
var blobContributor = 'ba92f5b4-2d11-453d-a403-e96b0029c9fe'

resource network 'Microsoft.Network/virtualNetworks@2024-05-01' = {
  name: 'vnet-shop'
  location: location
  properties: {
    addressSpace: { addressPrefixes: ['10.0.0.0/16'] }
    subnets: [
      {
        name: 'apps'
        properties: {
          addressPrefix: '10.0.0.0/23'
          delegations: [{ name: 'apps', properties: { serviceName: 'Microsoft.App/environments' } }]
        }
      }
    ]
  }
}

resource place 'Microsoft.App/managedEnvironments@2025-01-01' = {
  name: 'cae-shop'
  location: location
  properties: {
    vnetConfiguration: { infrastructureSubnetId: network.properties.subnets[0].id }
    workloadProfiles: [{ name: 'Consumption', workloadProfileType: 'Consumption' }]
  }
}

resource identity 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = {
  name: 'id-web'
  location: location
}

resource registry 'Microsoft.ContainerRegistry/registries@2023-07-01' = {
  name: 'cr${token}'
  location: location
  sku: { name: 'Basic' }
}

resource pull 'Microsoft.Authorization/roleAssignments@2022-04-01' = {
  name: guid(registry.id, identity.id, acrPull)
  scope: registry
  properties: {
    principalId: identity.properties.principalId
    roleDefinitionId: subscriptionResourceId('Microsoft.Authorization/roleDefinitions', acrPull)
  }
}

resource account 'Microsoft.Storage/storageAccounts@2023-05-01' = {
  name: 'st${token}'
  location: location
  kind: 'StorageV2'
  sku: { name: 'Standard_LRS' }
  properties: { networkAcls: { defaultAction: 'Allow' } }
}

resource tokens 'Microsoft.Authorization/roleAssignments@2022-04-01' = {
  name: guid(account.id, identity.id, blobContributor)
  scope: account
  properties: {
    principalId: identity.properties.principalId
    roleDefinitionId: subscriptionResourceId('Microsoft.Authorization/roleDefinitions', blobContributor)
  }
}

resource web 'Microsoft.App/containerApps@2025-01-01' = {
  name: 'web'
  location: location
  tags: { 'azd-service-name': 'web', exists: string(webExists) }
  identity: { type: 'UserAssigned', userAssignedIdentities: { '${identity.id}': {} } }
  properties: {
    environmentId: place.id
    configuration: {
      ingress: { external: true, targetPort: 3000 }
      registries: [{ server: registry.properties.loginServer, identity: identity.id }]
      secrets: [{ name: 'entra', value: clientSecret }]
    }
    template: {
      scale: { minReplicas: 1 }
      containers: [
        {
          name: 'web'
          image: '${registry.properties.loginServer}/web:1.0'
          resources: { cpu: json('0.5'), memory: '1Gi' }
        }
      ]
    }
  }
  dependsOn: [pull]

  resource signIn 'authConfigs@2025-07-01' = {
    name: 'current'
    properties: {
      platform: { enabled: true }
      identityProviders: {
        azureActiveDirectory: { registration: { clientId: 'shop', clientSecretSettingName: 'entra' } }
      }
      login: {
        tokenStore: {
          enabled: true
          azureBlobStorage: {
            #disable-next-line BCP037
            blobContainerUri: '${account.properties.primaryEndpoints.blob}tokens'
            #disable-next-line BCP037
            managedIdentityResourceId: identity.id
          }
        }
      }
    }
  }
}

output AZURE_CONTAINER_REGISTRY_ENDPOINT string = registry.properties.loginServer
