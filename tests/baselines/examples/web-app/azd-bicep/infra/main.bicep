targetScope = 'subscription'

@description('Name of the azd environment.')
param stage string

@description('Azure region of the resources.')
param location string

resource group 'Microsoft.Resources/resourceGroups@2024-03-01' = {
  name: 'rg-shop-${stage}'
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
  }
}

@description('The group in which azd looks for services.')
output AZURE_RESOURCE_GROUP string = resources.outputs.AZURE_RESOURCE_GROUP

@description('The address of the app web.')
output WEB_URL string = resources.outputs.WEB_URL
