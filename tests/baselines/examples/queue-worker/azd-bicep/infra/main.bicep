targetScope = 'subscription'

@description('Name of the Service Bus namespace.')
param busName string = 'sb-billing'

@description('Resource id of the Service Bus namespace.')
param busId string

@description('Name of the azd environment.')
param stage string

@description('Azure region of the resources.')
param location string

resource group 'Microsoft.Resources/resourceGroups@2024-03-01' = {
  name: 'rg-billing-${stage}'
  location: location
  tags: {
    'azd-env-name': stage
  }
}

module resources 'resources.bicep' = {
  name: 'resources'
  scope: group
  params: {
    busName: busName
    busId: busId
    location: location
  }
}

@description('The group in which azd looks for services.')
output AZURE_RESOURCE_GROUP string = resources.outputs.AZURE_RESOURCE_GROUP
