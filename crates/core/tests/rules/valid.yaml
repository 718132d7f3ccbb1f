# Definitions that look wrong and are valid. Each is an overlay, as in `cases/`.

only the total must be a Consumption pair:
  main.resources: { cpu: 0.3, memory: 0.4Gi }
  template.containers.1: { name: side, image: envoy, resources: { cpu: 0.2, memory: 0.6Gi } }

any ratio on a dedicated profile:
  environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
  workload.workloadProfileName: big
  main.resources: { cpu: 0.1, memory: 0.4Gi }

4 CPU on the Consumption profile:
  workload.workloadProfileName: Consumption
  main.resources: { cpu: 4, memory: 8Gi }

memory with a fraction of zero:
  main.resources.memory: 1.0Gi

Consumption used but not declared:
  environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
  workload.workloadProfileName: Consumption

no profile named:
  environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]

a suffix with a digit first:
  app.template.revisionSuffix: 0b699ef

an environment name with a digit first, capitals and two hyphens:
  environment.name: 1Prod--EU

options in another case:
  app.configuration.activeRevisionsMode: single
  ingress.transport: Auto
  app.identities: [System]
  main.probes: [{ type: liveness, tcpSocket: { port: 8080 } }]

TCP in another case:
  ingress.transport: Tcp

an exposed port of 0 on HTTP ingress:
  ingress.exposedPort: 0

target port 80:
  ingress: { external: true, targetPort: 80 }

target port 443:
  ingress: { external: true, targetPort: 443 }

target port 443 behind another exposed TCP port:
  network: {}
  ingress: { external: true, transport: tcp, targetPort: 443, exposedPort: 8443 }

internal TCP without a subnet:
  ingress.transport: tcp

one internal extra port on several apps:
  app.provider: azapi
  ingress.additionalPortMappings: [{ targetPort: 9000 }]
  apps.other: { provider: azapi, template: { containers: [{ name: main, image: nginx }], scale: { minReplicas: 1 } } }
  apps.other.configuration.ingress: { targetPort: 80, additionalPortMappings: [{ targetPort: 9000 }] }

a traffic split on TCP ingress:
  ingress.transport: tcp
  app.configuration.activeRevisionsMode: Multiple
  ingress.traffic: [{ latestRevision: true, weight: 80 }, { revisionName: web--v1, weight: 20 }]

one entry of 100 in Single mode:
  ingress.traffic: [{ latestRevision: true, weight: 100 }]

one entry of 100 in Multiple mode:
  app.configuration.activeRevisionsMode: Multiple
  ingress.traffic: [{ latestRevision: true, weight: 100 }]

no traffic list:
  app.configuration.activeRevisionsMode: Multiple

a labelled entry with weight 0:
  app.configuration.activeRevisionsMode: Multiple
  ingress.traffic: [{ latestRevision: true, weight: 100 }, { revisionName: web--v1, weight: 0, label: old }]

IP rules with a bare address, or with host bits set:
  ingress.ipSecurityRestrictions:
    - { name: a, action: Deny, ipAddressRange: 10.0.0.1 }
    - { name: b, action: Deny, ipAddressRange: 192.168.1.1/28 }

a probe on a port of its own, on apps and jobs:
  main.probes: [{ type: Liveness, httpGet: { port: 9090, path: /health } }]

Dapr without ingress, port or id:
  ingress: ~
  app.configuration.dapr.enabled: true

a worker that scales to zero:
  ingress: ~
  scale.minReplicas: 0
  inputs.key.secret: true
  configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
  scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }

a CPU rule with a minimum of 0 beside an HTTP rule:
  scale.minReplicas: 0
  scaler: { type: cpu, metadata: { type: Utilization, value: 70 } }
  scale.rules.1: { name: load, http: {} }

a CPU rule with a minimum of 0 beside an event rule:
  ingress: ~
  scale.minReplicas: 0
  inputs.key.secret: true
  configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
  scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
  scale.rules.1: { name: cpu, custom: { type: cpu, metadata: { type: Utilization, value: 70 } } }

a custom rule of type http:
  scale.rules: [{ name: load, custom: { type: http, metadata: { concurrentRequests: "5" } } }]

a custom rule of type tcp:
  ingress.transport: tcp
  scale.rules: [{ name: load, custom: { type: tcp, metadata: { concurrentConnections: "5" } } }]

a scale rule with an identity and no secrets:
  identities.runtime: {}
  workload.identities: [runtime]
  scaler: { type: azure-servicebus, metadata: { queueName: q, namespace: shop }, identity: runtime }

a variable with an empty value, or with capitals:
  container.env: [{ name: EMPTY, value: "" }, { name: ConnectionString, value: a }]

numbers in a rule's metadata:
  inputs.key.secret: true
  configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
  scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
  scaler.metadata.queueLength: 5

fewer completions than replicas, and no retries:
  trigger.manualTriggerConfig: { parallelism: 3, replicaCompletionCount: 1 }
  trigger.replicaRetryLimit: 0
