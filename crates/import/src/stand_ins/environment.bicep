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

output defaultDomain string = this.properties.defaultDomain
output staticIp string = this.properties.staticIp
