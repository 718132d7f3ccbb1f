# Every field that azurerm can express, with every neighbour created.
stowplan: 1
name: whole
location: westeurope
tags: { team: platform, cost centre: "0042" }
inputs:
  unique: { default: ab12 }
  cpu: { type: number, default: 0.5, description: Cores of the main container. }
  memory: { default: 1Gi }
  maxReplicas: { default: 5 }
  isPublic: { default: true }
  hasTools: { type: boolean, default: true }
  transport: { default: http }
  storageKey: { secret: true }
  apiKey: { secret: true }
  accountId:
    default: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-data/providers/Microsoft.Storage/storageAccounts/stdata
    importedFrom: azurerm_storage_account.data.id
stages:
  dev: {}
  prod: { inputs: { cpu: 1, memory: 2Gi, maxReplicas: 20, hasTools: false } }
resourceGroup: { name: "rg-whole-${{ stage }}", existing: false }
environment:
  name: cae-whole
  tags: { tier: runtime }
  logs: log-analytics
  internal: false
  zoneRedundant: true
  consumptionOnly: false
  publicNetworkAccess: Enabled
  mutualTls: true
  infrastructureResourceGroup: rg-whole-infra
  daprTracing: true
  workloadProfiles:
    - { name: general, workloadProfileType: D4, minimumCount: 1, maximumCount: 3 }
  storages:
    uploads:
      azureFile: { accountName: stdata, shareName: uploads, accountKey: "${{ inputs.storageKey }}", accessMode: ReadOnly }
    archive:
      nfsAzureFile: { server: stdata.file.core.windows.net, shareName: /stdata/archive, accessMode: ReadWrite }
  daprComponents:
    state:
      componentType: state.azure.blobstorage
      version: v1
      scopes: [web]
      initTimeout: 10s
      ignoreErrors: true
      metadata:
        - { name: accountName, value: stdata }
        - { name: accountKey, secretRef: key }
      secrets:
        - { name: key, value: "${{ inputs.storageKey }}" }
workspace: { name: log-whole, retentionInDays: 60, tags: { tier: logs } }
appInsights: { tags: { tier: traces } }
network: { name: vnet-whole, addressPrefix: 10.8.0.0/16, subnetName: apps, subnetPrefix: 10.8.0.0/23 }
registry: { sku: Standard, tags: { tier: images } }
keyVault:
  tags: { tier: keys }
  secrets: { api-key: "${{ inputs.apiKey }}" }
identities:
  runtime:
    tags: { tier: access }
    grants:
      - { role: Storage Blob Data Reader, scope: "${{ inputs.accountId }}" }
      - { role: Reader, scope: "${{ resourceGroup.id }}" }
      - { role: Contributor, scope: "${{ jobs.manual.id }}" }
sharedEnv:
  common:
    - { name: STAGE, value: "${{ stage }}" }
    - { name: IS_PUBLIC, value: "${{ inputs.isPublic }}" }
    - { name: MAX_REPLICAS, value: "${{ inputs.maxReplicas }}" }
ignore:
  zone-redundancy-single-replica: The tools need no redundancy.
apps:
  web:
    name: "web-${{ stage }}"
    identities: [runtime, system]
    sharedEnv: [common]
    tags: { tier: front }
    ignore: { scale-event-rule-multiple-mode: Old revisions are deactivated by the pipeline. }
    grants:
      - { role: Reader, scope: "${{ jobs.events.id }}" }
    roleAssignments:
      - role: 11111111-2222-3333-4444-555555555555
        principalId: 99999999-2222-3333-4444-555555555555
        principalType: Group
        description: On-call staff
        condition: "@Resource[name] StringEquals 'web'"
        conditionVersion: "2.0"
      - role: Reader
        principalId: "${{ identities.runtime.principalId }}"
        delegatedManagedIdentityResourceId: "${{ identities.runtime.id }}"
        skipServicePrincipalAadCheck: true
    lock: { level: CanNotDelete, name: keep, notes: Production }
    timeouts: { create: 45m, read: 10m, update: 45m, delete: 1h }
    configuration:
      activeRevisionsMode: Multiple
      maxInactiveRevisions: 20
      secrets:
        - { name: api-key, keyVaultUrl: "${{ keyVault.uri }}secrets/api-key", identity: runtime }
        - { name: storage, value: "AccountName=stdata;AccountKey=${{ inputs.storageKey }}" }
        - { name: insights, value: "${{ appInsights.connectionString }}" }
      registries:
        - { server: ghcr.io, username: acme, passwordSecretRef: api-key }
      dapr: { enabled: true, appId: web, appPort: 8081, appProtocol: grpc }
      ingress:
        external: "${{ inputs.isPublic }}"
        targetPort: 8080
        transport: "${{ inputs.transport }}"
        allowInsecure: false
        clientCertificateMode: accept
        traffic:
          - { latestRevision: true, weight: 80, label: current }
          - { revisionName: "web-${{ stage }}--v1", weight: 20, label: previous }
        ipSecurityRestrictions:
          - { name: abuse, action: Deny, ipAddressRange: 203.0.113.0/24, description: Known scrapers }
        corsPolicy:
          allowedOrigins: ["https://shop.example"]
          allowedMethods: [GET, POST]
          allowedHeaders: [Authorization]
          exposeHeaders: [ETag]
          maxAge: 600
          allowCredentials: true
    template:
      revisionSuffix: v2
      terminationGracePeriodSeconds: 45
      initContainers:
        - name: migrate
          image: "${{ registry.loginServer }}/migrate:1"
          command: [/bin/sh, -c]
          args: ["echo ${HOME} && migrate"]
          resources: { cpu: 0.25, memory: 0.5Gi }
          env: [{ name: STORAGE, secretRef: storage }]
          volumeMounts: [{ volumeName: scratch, mountPath: /work, subPath: init }]
      containers:
        - name: web
          image: "${{ registry.loginServer }}/web:1"
          resources: { cpu: "${{ inputs.cpu }}", memory: "${{ inputs.memory }}" }
          env:
            - { name: EMPTY, value: "" }
            - { name: TOOLS, value: "${{ apps.broker.host }}:5672" }
            - { name: APPLICATIONINSIGHTS_CONNECTION_STRING, secretRef: insights }
          volumeMounts:
            - { volumeName: uploads, mountPath: /uploads }
            - { volumeName: archive, mountPath: /archive }
          probes:
            - type: Startup
              tcpSocket: { port: 8080, host: localhost }
              failureThreshold: 30
            - type: Readiness
              httpGet: { path: /ready, port: 8080, scheme: HTTPS, host: localhost, httpHeaders: [{ name: X-Probe, value: ready }] }
              initialDelaySeconds: 3
              periodSeconds: 7
              timeoutSeconds: 2
              failureThreshold: 5
              successThreshold: 2
            - type: Liveness
              httpGet: { port: 8080 }
              successThreshold: 1
        - name: proxy
          image: ghcr.io/acme/proxy:1
      volumes:
        - { name: scratch }
        - { name: uploads, storageType: AzureFile, storageName: uploads, mountOptions: "uid=1000" }
        - { name: archive, storageType: NfsAzureFile, storageName: archive }
      scale:
        minReplicas: 2
        maxReplicas: "${{ inputs.maxReplicas }}"
        cooldownPeriod: 120
        pollingInterval: 10
        rules:
          - name: requests
            http:
              metadata: { concurrentRequests: "40" }
              auth: [{ triggerParameter: token, secretRef: api-key }]
          - name: uploads
            azureQueue:
              queueName: uploads
              queueLength: 8
              auth: [{ triggerParameter: connection, secretRef: storage }]
          - name: blobs
            custom:
              type: azure-blob
              metadata: { blobContainerName: inbox, accountName: stdata }
              identity: system
          - name: lag
            custom:
              type: redis
              metadata: { address: "cache:6379", listName: jobs }
              auth: [{ triggerParameter: password, secretRef: api-key }]
  broker:
    workloadProfileName: general
    configuration:
      ingress: { external: true, targetPort: 5672, exposedPort: 15672, transport: tcp }
    template:
      containers:
        - { name: broker, image: "rabbitmq:4", resources: { cpu: 0.3, memory: 1.50Gi } }
      scale: { minReplicas: 1 }
  tools:
    enabled: "${{ inputs.hasTools }}"
    lock: {}
    configuration:
      ingress: { targetPort: 80 }
    template:
      containers: [{ name: tools, image: "nginx:1.29" }]
jobs:
  manual:
    configuration:
      triggerType: Manual
      manualTriggerConfig: { parallelism: 3, replicaCompletionCount: 2 }
      replicaTimeout: 600
      replicaRetryLimit: 2
    template:
      containers: [{ name: task, image: "${{ registry.loginServer }}/task:1" }]
  nightly:
    configuration:
      triggerType: Schedule
      scheduleTriggerConfig: { cronExpression: "0 3 * * 1-5", parallelism: 1, replicaCompletionCount: 1 }
      replicaTimeout: 600
    template:
      containers: [{ name: task, image: "busybox:1" }]
  events:
    identities: [runtime]
    configuration:
      triggerType: Event
      replicaTimeout: 600
      secrets: [{ name: storage, value: "${{ inputs.storageKey }}" }]
      eventTriggerConfig:
        parallelism: 1
        replicaCompletionCount: 1
        scale:
          minExecutions: 1
          maxExecutions: 7
          pollingInterval: 20
          rules:
            - { name: by-identity, type: azure-queue, metadata: { queueName: a, accountName: stdata }, identity: runtime }
            - { name: by-secret, type: azure-queue, metadata: { queueName: b }, auth: [{ triggerParameter: connection, secretRef: storage }] }
    template:
      containers: [{ name: task, image: "busybox:1" }]
