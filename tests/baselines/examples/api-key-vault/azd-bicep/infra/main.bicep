targetScope = 'subscription'

@description('The image tag to run.')
param tag string = '1.4.2'

@description('Replicas that always run.')
@minValue(0)
@maxValue(1000)
param minReplicas int = stage == 'prod' ? 2 : 0

@description('Name of the azd environment.')
@allowed([
  'dev'
  'prod'
])
param stage string

@description('Azure region of the resources.')
param location string

resource group 'Microsoft.Resources/resourceGroups@2024-03-01' = {
  name: 'rg-orders-${stage}'
  location: location
  tags: {
    'azd-env-name': stage
  }
}

module resources 'resources.bicep' = {
  name: 'resources'
  scope: group
  params: {
    tag: tag
    minReplicas: minReplicas
    stage: stage
    location: location
  }
}

@description('The group in which azd looks for services.')
output AZURE_RESOURCE_GROUP string = resources.outputs.AZURE_RESOURCE_GROUP

@description('The host to which images are pushed.')
output AZURE_CONTAINER_REGISTRY_ENDPOINT string = resources.outputs.AZURE_CONTAINER_REGISTRY_ENDPOINT

@description('The address of the app api.')
output API_URL string = resources.outputs.API_URL
