targetScope = 'subscription'

@description('Connection string of the storage account.')
@secure()
@minLength(1)
param queueConnection string

@description('Name of the azd environment.')
param stage string

@description('Azure region of the resources.')
param location string

resource group 'Microsoft.Resources/resourceGroups@2024-03-01' = {
  name: 'rg-media-${stage}'
  location: location
  tags: {
    'azd-env-name': stage
  }
}

module resources 'resources.bicep' = {
  name: 'resources'
  scope: group
  params: {
    queueConnection: queueConnection
    location: location
  }
}

@description('The group in which azd looks for services.')
output AZURE_RESOURCE_GROUP string = resources.outputs.AZURE_RESOURCE_GROUP
