# Neighbours that exist, images that something else owns, and custom domains.
stowplan: 1
name: tenant
inputs:
  vaultId: { default: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-platform/providers/Microsoft.KeyVault/vaults/kv-platform }
  storageKey: { secret: true }
resourceGroup: { name: rg-tenant, existing: true }
environment:
  id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-platform/providers/Microsoft.App/managedEnvironments/cae-platform
  storages:
    files:
      azureFile: { accountName: stdata, shareName: files, accountKey: "${{ inputs.storageKey }}" }
registry: { name: acmeimages, existing: true }
keyVault: { id: "${{ inputs.vaultId }}" }
identities:
  shared: { name: id-shared, existing: true, resourceGroup: rg-platform }
  own: {}
apps:
  site:
    identities: [own, shared]
    imageOwner: pipeline
    configuration:
      secrets: [{ name: key, keyVaultUrl: "${{ keyVault.uri }}secrets/key" }]
      ingress:
        external: true
        targetPort: 8080
        customDomains:
          - { name: www.shop.example }
          - { name: shop.example, bindingType: Auto, validation: HTTP }
          - name: own.shop.example
            bindingType: SniEnabled
            certificateId: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-platform/providers/Microsoft.App/managedEnvironments/cae-platform/certificates/own
    template:
      containers:
        - name: site
          command: [serve]
          env:
            - { name: CLIENT, value: "${{ identities.shared.clientId }}" }
            - { name: SELF, value: "${{ apps.site.url }}" }
          volumeMounts: [{ volumeName: files, mountPath: /files }]
          probes: [{ type: Liveness, tcpSocket: { port: 8080 } }]
      volumes: [{ name: files, storageType: AzureFile, storageName: files }]
jobs:
  main:
    identities: [own]
    source: { project: ./tasks, dockerfile: ./docker/Dockerfile, context: .., remoteBuild: false }
    configuration: { triggerType: Manual, replicaTimeout: 60 }
    template:
      containers: [{ name: task }]
