param logAnalyticsName string
param applicationInsightsName string

resource workspace 'Microsoft.OperationalInsights/workspaces' = { name: logAnalyticsName, tags: tags }
resource insights 'Microsoft.Insights/components' = { name: applicationInsightsName, tags: tags }

output logAnalyticsWorkspaceResourceId string = workspace.id
output logAnalyticsWorkspaceName string = workspace.name
output applicationInsightsResourceId string = insights.id
output applicationInsightsName string = insights.name
output applicationInsightsConnectionString string = insights.properties.ConnectionString
