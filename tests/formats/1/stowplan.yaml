# A definition as format 1 has it.
stowplan: 1
name: orders
location: eastus
tags: { owner: sales }
inputs:
  tag: { default: "1.10", description: The image tag to run. }
  minReplicas: { type: number, default: 0 }
  hasReports: { default: false }
  dbHost: { importedFrom: azurerm_postgresql_flexible_server.db.fqdn }
  dbPassword: { secret: true }
stages:
  dev: {}
  prod: { inputs: { minReplicas: 2, hasReports: true } }
registry: { name: acmeimages, existing: true, resourceGroup: rg-platform }
keyVault: { name: "kv-orders-${{ unique }}", secrets: { key: "${{ inputs.dbPassword }}" } }
identities:
  runtime: {}
sharedEnv:
  common:
    - { name: STAGE, value: "${{ stage }}" }
    - { name: LITERAL, value: "${{ '${{' }} é }}" }
apps:
  api:
    identities: [runtime]
    sharedEnv: [common]
    blueGreen: true
    ignore: { insecure-public-ingress: A gateway ends TLS. }
    configuration:
      ingress: { external: true, targetPort: 8080 }
      secrets:
        - { name: database, value: "host=${{ inputs.dbHost }} password=${{ inputs.dbPassword }}" }
        - { name: key, keyVaultUrl: "${{ keyVault.uri }}secrets/key" }
    template:
      containers:
        - name: api
          image: "acmeimages.azurecr.io/api:${{ inputs.tag }}"
          env:
            - { name: DATABASE, secretRef: database }
            - { name: KEY, secretRef: key }
            - { name: AZURE_CLIENT_ID, value: "${{ identities.runtime.clientId }}" }
          probes:
            - { type: Readiness, httpGet: { path: /ready, port: 8080 } }
      scale: { minReplicas: "${{ inputs.minReplicas }}", maxReplicas: 30 }
jobs:
  reports:
    enabled: "${{ inputs.hasReports }}"
    configuration:
      triggerType: Schedule
      scheduleTriggerConfig: { cronExpression: "30 2 * * *" }
      replicaTimeout: 1800
    template:
      containers:
        - name: report
          image: mcr.microsoft.com/k8se/quickstart-jobs:latest
          env:
            - { name: API, value: "${{ apps.api.url }}" }
