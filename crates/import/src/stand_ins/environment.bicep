param logAnalyticsWorkspaceResourceId string?
param logsDestination string? = logAnalyticsWorkspaceResourceId == null ? null : 'log-analytics'
param appLogsConfiguration object = { destination: logsDestination, workspaceId: logAnalyticsWorkspaceResourceId }
param infrastructureSubnetId string = ''
param infrastructureSubnetResourceId string = infrastructureSubnetId
param infrastructureResourceGroupName string?
param internal bool?
param zoneRedundant bool = !empty(infrastructureSubnetResourceId)
param publicNetworkAccess string?
param peerTrafficEncryption bool?
param daprAIConnectionString string?
param workloadProfiles array?
param storages array = []

var settings = {
  appLogsConfiguration: appLogsConfiguration
  vnetConfiguration: { internal: internal, infrastructureSubnetId: infrastructureSubnetResourceId }
  infrastructureResourceGroup: infrastructureResourceGroupName
  zoneRedundant: zoneRedundant
  publicNetworkAccess: publicNetworkAccess
  peerTrafficConfiguration: { encryption: { enabled: peerTrafficEncryption } }
  daprAIConnectionString: daprAIConnectionString
  workloadProfiles: workloadProfiles
}

resource accounts 'Microsoft.Storage/storageAccounts' existing = [for each in storages: { name: each.storageAccountName }]
resource shares 'Microsoft.App/managedEnvironments/storages' = [for (each, index) in storages: {
  parent: this
  name: each.?name ?? each.shareName
  properties: each.kind == 'NFS' ? {
    nfsAzureFile: {
      accessMode: each.accessMode
      server: '${each.storageAccountName}.file.core.windows.net'
      shareName: '/${each.storageAccountName}/${each.?name ?? each.shareName}'
    }
  } : {
    azureFile: {
      accessMode: each.accessMode
      accountName: each.storageAccountName
      accountKey: accounts[index].listKeys().keys[0].value
      shareName: each.?name ?? each.shareName
    }
  }
}]

output defaultDomain string = this.properties.defaultDomain
output staticIp string = this.properties.staticIp
