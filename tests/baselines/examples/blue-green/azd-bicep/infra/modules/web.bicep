@description('Azure region of the resources.')
param location string

@description('The id of the managed environment.')
param managedEnvironmentId string

@description('Suffix of the revision with the label blue.')
param webBlue string

@description('The web blue weight.')
param webBlueWeight int

@description('Suffix of the revision with the label green, once there is one.')
param webGreen string

@description('The image tag of the newest release.')
param tag string

@description('Suffix of the newest revision. Give a new one with every change to the template.')
param webRelease string

resource web 'Microsoft.App/containerApps@2026-01-01' = {
  name: 'web'
  location: location
  properties: {
    environmentId: managedEnvironmentId
    workloadProfileName: 'Consumption'
    configuration: {
      activeRevisionsMode: 'Multiple'
      maxInactiveRevisions: 100
      ingress: {
        external: true
        targetPort: 8080
        traffic: concat(
          [
            {
              revisionName: 'web--${webBlue}'
              weight: webBlueWeight
              label: 'blue'
            }
          ],
          webGreen != ''
            ? [
                {
                  revisionName: 'web--${webGreen}'
                  weight: 100 - webBlueWeight
                  label: 'green'
                }
              ]
            : []
        )
      }
    }
    template: {
      containers: [
        {
          name: 'web'
          image: 'ghcr.io/acme/checkout:${tag}'
          resources: {
            cpu: json('0.25')
            memory: '0.5Gi'
          }
        }
      ]
      scale: {
        minReplicas: 1
      }
      revisionSuffix: webRelease
    }
  }
}

output host string = web.properties.configuration.ingress.fqdn
