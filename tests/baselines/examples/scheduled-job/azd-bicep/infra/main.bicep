targetScope = 'subscription'

@description('Host name of the database.')
param dbHost string = 'db.acme.example'

@description('Password of the reporting user.')
@secure()
@minLength(1)
param dbPassword string

@description('Name of the azd environment.')
param stage string

@description('Azure region of the resources.')
param location string

resource group 'Microsoft.Resources/resourceGroups@2024-03-01' = {
  name: 'rg-reports-${stage}'
  location: location
  tags: {
    'azd-env-name': stage
  }
}

module resources 'resources.bicep' = {
  name: 'resources'
  scope: group
  params: {
    dbHost: dbHost
    dbPassword: dbPassword
    location: location
  }
}

@description('The group in which azd looks for services.')
output AZURE_RESOURCE_GROUP string = resources.outputs.AZURE_RESOURCE_GROUP
