param name string
param exists bool = false
param containerAppsEnvironmentName string
param containerRegistryName string = ''
param identityType string = 'None'
param identityName string = ''
param identityPrincipalId string?
param principalId string? = identityPrincipalId
param userAssignedIdentityResourceId string = ''
param revisionMode string?
param ingressEnabled bool = true
param external bool = true
param targetPort int = 80
param ingressTransport string?
param ingressAllowInsecure bool = true
param ipSecurityRestrictions array?
param allowedOrigins array = []
param daprEnabled bool = false
param daprAppId string = containerName
param daprAppProtocol string?
param secrets array?
param containerName string = 'main'
param imageName string = ''
param containerCpuCoreCount string = '0.5'
param containerMemory string = '1.0Gi'
param containerProbes array?
param env array?
param volumes array?
param volumeMounts array?
param serviceBinds array?
param containerMinReplicas int = 2
param containerMaxReplicas int = 10

var hasIdentity = identityName != ''
var pullsPrivately = hasIdentity && containerRegistryName != ''
var firstImage = imageName == '' ? 'mcr.microsoft.com/azuredocs/containerapps-helloworld:latest' : imageName

resource environment 'Microsoft.App/managedEnvironments' existing = { name: containerAppsEnvironmentName }
resource registry 'Microsoft.ContainerRegistry/registries' existing = { name: containerRegistryName }
resource pull 'Microsoft.Authorization/roleAssignments' = if (pullsPrivately) {
  scope: registry
  properties: { principalId: principalId, roleDefinitionId: 'AcrPull' }
}

resource this 'Microsoft.App/containerApps' = {
  name: name
  location: location
  tags: tags
  dependsOn: [pull]
  identity: hasIdentity
    ? { type: 'UserAssigned', userAssignedIdentities: { '${userAssignedIdentityResourceId}': {} } }
    : identityType == 'SystemAssigned' ? { type: identityType } : null
  properties: {
    environmentId: environment.id
    configuration: {
      activeRevisionsMode: revisionMode
      secrets: secrets.?secureList ?? secrets
      registries: pullsPrivately ? [{ server: registry.properties.loginServer, identity: userAssignedIdentityResourceId }] : []
      dapr: { enabled: daprEnabled, appId: daprAppId, appProtocol: daprAppProtocol, appPort: ingressEnabled ? targetPort : 0 }
      ingress: !ingressEnabled ? null : {
        external: external
        targetPort: targetPort
        transport: ingressTransport
        ipSecurityRestrictions: ipSecurityRestrictions
        allowInsecure: ingressTransport == 'tcp' ? null : ingressAllowInsecure
        corsPolicy: ingressTransport == 'tcp' ? null : {
          allowedOrigins: union(['https://portal.azure.com', 'https://ms.portal.azure.com'], allowedOrigins)
        }
      }
    }
    template: {
      containers: [{
        name: containerName
        image: firstImage
        resources: { cpu: json(containerCpuCoreCount), memory: containerMemory }
        env: env
        probes: containerProbes
        volumeMounts: volumeMounts
      }]
      volumes: volumes
      serviceBinds: serviceBinds
      scale: { minReplicas: containerMinReplicas, maxReplicas: containerMaxReplicas }
    }
  }
}

output name string = name
output resourceId string = this.id
output defaultDomain string = environment.properties.defaultDomain
output uri string = ingressEnabled ? 'https://${this.properties.configuration.ingress.fqdn}' : ''
output identityPrincipalId string = hasIdentity ? principalId : this.identity.principalId
