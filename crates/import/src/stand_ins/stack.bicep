param containerAppsEnvironmentName string
param containerRegistryName string
param acrSku string = 'Standard'
param acrAdminUserEnabled bool?

resource this 'Microsoft.App/managedEnvironments' = {
  name: containerAppsEnvironmentName, location: location, tags: tags, properties: settings
}
resource registry 'Microsoft.ContainerRegistry/registries' = {
  name: containerRegistryName, tags: tags, sku: { name: acrSku }, properties: { adminUserEnabled: acrAdminUserEnabled }
}

output environmentName string = this.name
output environmentResourceId string = this.id
output registryName string = registry.name
output registryLoginServer string = registry.properties.loginServer
