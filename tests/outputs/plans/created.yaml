# A project that creates one resource of every kind.
stowplan: 1
name: shop
location: westeurope
tags: { team: shop }
inputs:
  unique: { default: ab12 }
  tag: { default: "1" }
  hasReports: { default: true }
  storageKey: { secret: true }
  apiKey: { secret: true }
stages:
  dev: {}
  prod: { inputs: { tag: "2" } }
network: {}
appInsights: {}
registry: {}
keyVault:
  secrets: { api-key: "${{ inputs.apiKey }}" }
environment:
  daprTracing: true
  storages:
    files:
      azureFile: { accountName: stdata, shareName: files, accountKey: "${{ inputs.storageKey }}" }
  daprComponents:
    state: { componentType: state.in-memory, scopes: [api] }
identities:
  runtime:
    grants:
      - role: Storage Blob Data Reader
        scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-data/providers/Microsoft.Storage/storageAccounts/stone
      - role: Storage Blob Data Reader
        scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-data/providers/Microsoft.Storage/storageAccounts/sttwo
      - role: AcrPull
        scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-data/providers/Microsoft.ContainerRegistry/registries/other
      - { role: Azure AI User, scope: "${{ resourceGroup.id }}" }
      - { role: Reader, scope: "${{ jobs.reports.id }}" }
sharedEnv:
  database: [{ name: PGHOST, value: prod.example }]
apps:
  web:
    roleAssignments:
      - { role: Reader, principalId: 99999999-2222-3333-4444-555555555555, principalType: Group }
      - { role: Reader, principalId: 88888888-2222-3333-4444-555555555555, principalType: Group }
    configuration:
      ingress:
        external: true
        targetPort: 80
        customDomains: [{ name: a.shop.example }, { name: b.shop.example }]
    template:
      containers:
        - name: web
          image: "${{ registry.loginServer }}/web:${{ inputs.tag }}"
          env: [{ name: API, value: "${{ apps.api.url }}" }]
  api:
    identities: [runtime, system]
    sharedEnv: [database]
    lock: { notes: Production }
    grants: [{ role: Reader, scope: "${{ resourceGroup.id }}" }]
    configuration:
      ingress: { targetPort: 8080 }
      dapr: { enabled: true }
      secrets: [{ name: key, keyVaultUrl: "${{ keyVault.uri }}secrets/api-key" }]
    template:
      containers:
        - name: api
          image: "${{ registry.loginServer }}/api:${{ inputs.tag }}"
          env: [{ name: KEY, secretRef: key }]
          volumeMounts: [{ volumeName: files, mountPath: /files }]
      volumes: [{ name: files, storageType: AzureFile, storageName: files }]
  queue:
    template: { containers: [{ name: worker, image: "busybox:1" }], scale: { minReplicas: 1 } }
jobs:
  reports:
    enabled: "${{ inputs.hasReports }}"
    configuration: { triggerType: Manual, replicaTimeout: 60 }
    template: { containers: [{ name: task, image: "busybox:1" }] }
