# All that format 1 addressed by its position: domains, grants, assignments, and keys that convert alike.
stowplan: 1
name: shop
location: westeurope
inputs:
  unique: { default: ab12 }
  hasReports: { default: true }
  web: { default: a }
  archiveId:
    default: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-data/providers/Microsoft.Storage/storageAccounts/starchive
registry: {}
identities:
  runtime:
    grants:
      - role: Storage Blob Data Reader
        scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-data/providers/Microsoft.Storage/storageAccounts/stdata
      - { role: Storage Blob Data Reader, scope: "${{ inputs.archiveId }}" }
      - { role: Reader, scope: "${{ resourceGroup.id }}" }
      - { role: Reader, scope: "${{ jobs.reports.id }}" }
apps:
  web:
    identities: [runtime]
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
          image: "${{ registry.loginServer }}/web:${{ inputs.web }}"
          env: [{ name: AZURE_CLIENT_ID, value: "${{ identities.runtime.clientId }}" }]
  myApi:
    name: other
    template: { containers: [{ name: api, image: "${{ registry.loginServer }}/api:1" }] }
  my-api:
    template: { containers: [{ name: api, image: "${{ registry.loginServer }}/api:1" }] }
jobs:
  reports:
    enabled: "${{ inputs.hasReports }}"
    configuration: { triggerType: Manual, replicaTimeout: 60 }
    template: { containers: [{ name: task, image: "busybox:1" }] }
  web:
    name: web-job
    configuration: { triggerType: Manual, replicaTimeout: 60 }
    template: { containers: [{ name: task, image: "busybox:1" }] }
