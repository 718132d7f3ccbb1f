targetScope = 'subscription'

@description('Name of the azd environment.')
param stage string

@description('Azure region of the resources.')
param location string

@description('3 to 8 lower-case letters and digits that make names unique worldwide. Give each stage its own.')
@minLength(3)
@maxLength(8)
param unique string

@description('Whether frontend has been deployed before. If so, its running image is kept.')
param frontendExists bool

@description('Whether cart has been deployed before. If so, its running image is kept.')
param cartExists bool

resource group 'Microsoft.Resources/resourceGroups@2024-03-01' = {
  name: 'rg-store-${stage}'
  location: location
  tags: {
    'azd-env-name': stage
  }
}

module resources 'resources.bicep' = {
  name: 'resources'
  scope: group
  params: {
    location: location
    unique: unique
    frontendExists: frontendExists
    cartExists: cartExists
  }
}

@description('The group in which azd looks for services.')
output AZURE_RESOURCE_GROUP string = resources.outputs.AZURE_RESOURCE_GROUP

@description('The host to which images are pushed.')
output AZURE_CONTAINER_REGISTRY_ENDPOINT string = resources.outputs.AZURE_CONTAINER_REGISTRY_ENDPOINT

@description('The address of the app frontend.')
output FRONTEND_URL string = resources.outputs.FRONTEND_URL

@description('The address of the app cart.')
output CART_URL string = resources.outputs.CART_URL
