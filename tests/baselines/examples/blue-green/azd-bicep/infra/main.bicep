targetScope = 'subscription'

@description('The image tag of the newest release.')
param tag string = '1.0.0'

@description('Name of the azd environment.')
param stage string

@description('Azure region of the resources.')
param location string

@description('Suffix of the newest revision. Give a new one with every change to the template.')
param webRelease string

@description('Suffix of the revision with the label blue.')
param webBlue string

@description('Suffix of the revision with the label green, once there is one.')
param webGreen string = ''

@description('The label that serves production.')
@allowed([
  'blue'
  'green'
])
param webLive string = 'blue'

@description('Percent of requests for the live label. The other gets the rest.')
@minValue(0)
@maxValue(100)
param webLiveWeight int = 100

resource group 'Microsoft.Resources/resourceGroups@2024-03-01' = {
  name: 'rg-checkout-${stage}'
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
    location: location
    webRelease: webRelease
    webBlue: webBlue
    webGreen: webGreen
    webLive: webLive
    webLiveWeight: webLiveWeight
  }
}

@description('The group in which azd looks for services.')
output AZURE_RESOURCE_GROUP string = resources.outputs.AZURE_RESOURCE_GROUP

@description('The address of the app web.')
output WEB_URL string = resources.outputs.WEB_URL
