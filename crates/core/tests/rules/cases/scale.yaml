replicas-min-over-max:
  - error: { scale.minReplicas: 11 }
    near: { scale.minReplicas: 10 }
    fixes: [Raise the maximum to 11, Lower the minimum to 10]

scale-zero-no-wakeup:
  - warning: { ingress: ~, scale.minReplicas: 0 }
    near: { scaler: { type: cron, metadata: { timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: 2 } } }
    fixes: [Keep one replica]

scale-cpu-memory-no-zero:
  - warning: { scale.minReplicas: 0, scaler: { type: cpu, metadata: { type: Utilization, value: 70 } } }
    near: { scale.rules.1: { name: load, http: {} } }
    fixes: [Keep one replica]

scale-ingress-without-http-rule:
  - warning:
      scale.minReplicas: 0
      scaler: { type: cron, metadata: { timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: 2 } }
    near: { scale.rules.1: { name: load, http: {} } }
    fixes: [Keep one replica]

scale-rule-transport-mismatch:
  - warning: { scale.rules: [{ name: load, tcp: {} }] }
    near: { ingress.transport: tcp }
  - warning: { scale.rules: [{ name: load, http: {} }], ingress: ~ }
    near: { ingress.targetPort: 80 }

scale-event-rule-multiple-mode:
  - warning:
      app.configuration.activeRevisionsMode: Multiple
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
    near: { scaler: { type: cron, metadata: { timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: 2 } } }

scale-setting-unused:
  - note: { scale.pollingInterval: 10 }
    near: { scaler: { type: cron, metadata: { timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: 2 } } }
    fixes: [Remove it]
  - note: { scale.cooldownPeriod: 60 }
    near: { scale.minReplicas: 0 }
    fixes: [Remove it]

scale-concurrency-minimum:
  - error: { scale.rules: [{ name: load, http: { metadata: { concurrentRequests: 0 } } }] }
    near: { scale.rules.0.http.metadata.concurrentRequests: "1" }
    fixes: [Use 10]

scale-type-unknown:
  - error: { scaler.type: etcd }
    near: { workload.provider: azapi }
    target: terraform
    fixes: [Render web with azapi]

scale-type-misspelt:
  - warning: { scaler.type: azure-service-bus }
    near: { scaler.type: apache-kafka }
    fixes: [Use azure-servicebus]
  - error: { scaler.type: azure-storage-queue }
    near: { scaler.type: mysql }
    target: terraform
    fixes: [Use azure-queue]

scale-metadata-missing:
  - warning: { scaler: { type: azure-queue, metadata: { queueName: q } } }
    near: { main.env: [{ name: QUEUE }], scaler.metadata.connectionFromEnv: QUEUE }
  - warning:
      workload.identities: [system]
      scaler: { type: azure-servicebus, metadata: { queueName: q }, identity: system }
    near: { scaler.metadata.namespace: shop }
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
      scaler.type: azure-servicebus
      scaler.metadata: { topicName: t }
    near: { scaler.metadata.subscriptionName: s }
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-eventhub, metadata: { blobContainer: c, checkpointStrategy: blobMetadata } }
      scaler.auth:
        - { triggerParameter: connection, secretRef: db }
        - { triggerParameter: storageConnection, secretRef: db }
      scaler.auth.0: ~
    near:
      scaler: { type: azure-eventhub, metadata: { blobContainer: c, checkpointStrategy: blobMetadata } }
      scaler.auth:
        - { triggerParameter: connection, secretRef: db }
        - { triggerParameter: storageConnection, secretRef: db }
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-eventhub, metadata: { blobContainer: c, checkpointStrategy: blobMetadata } }
      scaler.auth:
        - { triggerParameter: connection, secretRef: db }
        - { triggerParameter: storageConnection, secretRef: db }
      scaler.metadata.blobContainer: ~
    near: { scaler.metadata.checkpointStrategy: azureFunction }
  - warning: { scaler: { type: redis, metadata: { listName: l, host: cache } } }
    near: { scaler.metadata.port: 6379 }
  - warning: { scaler: { type: rabbitmq, metadata: { queueName: q, host: "amqp://broker", mode: QueueLength } } }
    near: { scaler.metadata.value: 20 }
  - warning: { scaler: { type: postgresql, metadata: { query: q, targetQueryValue: 1, host: db } } }
    near:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler.auth: [{ triggerParameter: connection, secretRef: db }]
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: github-runner, metadata: { owner: acme, runnerScope: org } }
      scaler.auth: [{ triggerParameter: personalAccessToken, secretRef: db }]
      scaler.auth.0.triggerParameter: appKey
    near: { scaler.metadata.applicationID: 1, scaler.metadata.installationID: 2 }

scale-metadata-value:
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
      scaler.metadata: { queuename: q }
    near: { scaler.metadata: { queueName: q, activationQueueLength: 1 } }
    fixes: [Rename to queueName]
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
      scaler.metadata.queueLength: 0
    near: { scaler.metadata.queueLength: 1 }
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: github-runner, metadata: { owner: acme, runnerScope: org } }
      scaler.auth: [{ triggerParameter: personalAccessToken, secretRef: db }]
      scaler.metadata.runnerScope: organization
    near: { scaler.metadata.runnerScope: ent }
    fixes: [Use org]
  - warning: { scale.rules: [{ name: load, http: { metadata: { concurrentConnections: 5 } } }] }
    near: { scale.rules.0.http.metadata: { concurrentRequests: 5 } }
    fixes: [Rename to concurrentRequests]
  - warning: { scale.minReplicas: 1, scaler: { type: memory, metadata: { metricType: Utilization, value: 70 } } }
    near: { scaler: { type: cpu, metadata: { type: Utilization, value: 70 } } }
    fixes: [Rename to type]
  - warning:
      scale.minReplicas: 1
      scaler: { type: cpu, metadata: { type: Utilization, value: 70 } }
      scaler.metadata.type: AverageValue
    near: { scaler.metadata.value: 500m }
    fixes: [Use Utilization]
  - warning:
      scaler: { type: cron, metadata: { timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: 2 } }
      scaler.metadata.desiredReplicas: 0
    near: { scaler.metadata.desiredReplicas: 1 }
  - warning:
      scaler: { type: cron, metadata: { timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: 2 } }
      scaler.metadata.end: 0 8 * * *
    near: { scaler.metadata.end: 1 8 * * * }
  - warning:
      scaler: { type: cron, metadata: { timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: 2 } }
      scaler.metadata.start: "08:00"
    near: { scaler.metadata.start: 0 8 * * MON-FRI }
  - warning:
      scaler: { type: cron, metadata: { timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: 2 } }
      scaler.metadata.timezone: W. Europe Standard Time
    near: { scaler.metadata.timezone: Europe/Berlin }
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
      scaler.type: azure-servicebus
      scaler.metadata.topicName: t
    near: { scaler.metadata.topicName: "" }
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
      scaler.type: azure-servicebus
      scaler.metadata.namespace: shop.servicebus.windows.net
    near: { scaler.metadata.namespace: shop }
    fixes: [Use shop]
  - warning:
      scaler: { type: rabbitmq, metadata: { queueName: q, host: h, mode: MessageRate, value: 5, protocol: amqp } }
    near: { scaler.metadata.mode: QueueLength }
    fixes: [Use http]
  - warning:
      scaler: { type: kafka, metadata: { bootstrapServers: b, consumerGroup: g, allowIdleConsumers: true } }
      scaler.metadata.limitToPartitionsWithLag: true
    near: { scaler.metadata.allowIdleConsumers: false }

scale-auth-parameter:
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
      scaler.auth.0.triggerParameter: connectionString
    near: { scaler.auth: [{ triggerParameter: connection, secretRef: db }] }
    fixes: [Use connection]
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scale.rules: [{ name: work, azureQueue: { queueName: q, auth: [{ triggerParameter: db, secretRef: db }] } }]
    near: { scale.rules.0.azureQueue.auth: [{ triggerParameter: connection, secretRef: db }] }
    fixes: [Use connection]

scale-from-env-undefined:
  - warning: { scaler: { type: azure-queue, metadata: { queueName: q, connectionFromEnv: QUEUE } } }
    near: { sharedEnv.common: [{ name: QUEUE }], workload.sharedEnv: [common] }

scale-identity-unsupported:
  - warning:
      workload.identities: [system]
      scaler: { type: cron, metadata: { timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: 2 } }
      scaler.identity: system
    near: { scaler.type: azure-monitor }
    fixes: [Remove the identity]

scale-queue-sign-in:
  - warning: { scale.rules: [{ name: work, azureQueue: { queueName: q } }] }
    near: { app.identities: [system], scale.rules.0.azureQueue: { queueName: q, identity: system, accountName: st } }
  - error: { scale.rules: [{ name: work, azureQueue: { queueName: q } }] }
    near:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scale.rules.0.azureQueue.auth: [{ triggerParameter: connection, secretRef: db }]
    target: terraform

scale-connection-kind:
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
      configuration.secrets.0.value: "Endpoint=sb://shop/;SharedAccessKey=${{ inputs.key }}"
    near: { scaler.type: azure-servicebus }
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
      scaler.type: azure-servicebus
      configuration.secrets.0.value: "AccountKey=${{ inputs.key }}"
    near: { scaler.type: azure-queue }
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
      scaler.type: azure-servicebus
      configuration.secrets.0.value: "SharedAccessKeyName=Listen;${{ inputs.key }}"
    near: { configuration.secrets.0.value: "SharedAccessKeyName=Manage;${{ inputs.key }}" }

scale-event-hub-checkpoints:
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      scaler: { type: azure-eventhub, metadata: { blobContainer: c, checkpointStrategy: blobMetadata } }
      scaler.auth:
        - { triggerParameter: connection, secretRef: db }
        - { triggerParameter: storageConnection, secretRef: db }
      scaler.metadata.checkpointStrategy: ~
    near: { scaler.metadata.checkpointStrategy: dapr }
    fixes: [Use blobMetadata]

scale-kafka-never-wakes:
  - note:
      ingress: ~
      scale.minReplicas: 0
      scaler: { type: kafka, metadata: { bootstrapServers: b, consumerGroup: g } }
    near: { scaler.metadata.topic: t }

scale-container-unknown:
  - warning:
      scale.rules: [{ name: cpu, custom: { type: cpu, metadata: { type: Utilization, value: "70", containerName: sidecar } } }]
    near: { scale.rules.0.custom.metadata.containerName: main }
    fixes: [Measure the whole replica]
