@description('The image tag of the newest release.')
param tag string = '1.0.0'

@description('Azure region of the resources.')
param location string = 'westeurope'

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

var webBlueWeight = webGreen == '' ? 100 : webLive == 'blue' ? webLiveWeight : 100 - webLiveWeight

resource workspace 'Microsoft.OperationalInsights/workspaces@2023-09-01' = {
  name: 'log-checkout'
  location: location
  properties: {
    sku: {
      name: 'PerGB2018'
    }
    retentionInDays: 30
  }
}

resource managedEnvironment 'Microsoft.App/managedEnvironments@2026-01-01' = {
  name: 'cae-checkout'
  location: location
  properties: {
    appLogsConfiguration: {
      destination: 'log-analytics'
      logAnalyticsConfiguration: {
        customerId: workspace.properties.customerId
        sharedKey: workspace.listKeys().primarySharedKey
      }
    }
    workloadProfiles: [
      {
        name: 'Consumption'
        workloadProfileType: 'Consumption'
      }
    ]
  }
}

module web 'modules/web.bicep' = {
  name: 'checkout-web'
  params: {
    location: location
    managedEnvironmentId: managedEnvironment.id
    webBlue: webBlue
    webBlueWeight: webBlueWeight
    webGreen: webGreen
    tag: tag
    webRelease: webRelease
  }
}

@description('The address of the app web.')
output webUrl string = 'https://${web.outputs.host}'
