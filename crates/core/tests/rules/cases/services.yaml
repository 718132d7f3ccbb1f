service-type-unknown:
  - error: { services.db: { type: postgresql, databases: [shop] } }
    near: { services.db.type: Postgres }
    fixes: [Use postgres]
  - error: { services.db: (no value) }
    near: { services.db: { type: redis } }

service-setting-refused:
  - error: { services.db: { type: postgres, size: Standard_D2s } }
    near: { services.db.size: Standard_D2s_v3 }
  - warning: { services.db: { type: postgres, size: Standard_D2ds_v6 } }
    near: { services.db.size: Standard_E20ds_v5 }
  - error: { services.cache: { type: redis, size: Balanced_B2 } }
    near: { services.cache.size: Balanced_B3 }
  - error: { services.db: { type: postgres, extensions: [pgvector] } }
    near: { services.db.extensions: [vector, uuid-ossp] }
    fixes: [Use vector]
  - error: { services.db: { type: postgres, highAvailability: ZoneRedundant } }
    near: { services.db.highAvailability: Disabled }
    fixes: [Use Standard_D2ds_v5]
  - error: { services.db: { type: postgres, size: GP_Standard_D2ds_v5 } }
    near: { services.db.size: Standard_D2ds_v5 }
    fixes: [Use Standard_D2ds_v5]
  - error: { services.db: { type: postgres, storageGb: 100 } }
    near: { services.db.storageGb: 64 }
    fixes: [Use 128]
  - error: { services.db: { type: postgres, username: Admin } }
    near: { services.db.username: admins }
    fixes: [Use dbadmin]
  - error: { services.db: { type: postgres, databases: [postgres] } }
    near: { services.db.databases: [postgres2] }
  - error: { services.bus: { type: serviceBus, private: true } }
    near: { services.bus.size: Premium }
    fixes: [Use Premium]
  - error: { services.bus: { type: serviceBus, size: Basic, topics: [events] } }
    near: { services.bus.topics: ~ }
    fixes: [Use Standard]
  - error: { services.bus: { type: serviceBus, name: shop-prod-sb } }
    near: { services.bus.name: sb-shop-prod }
  - error: { services.bus: { type: serviceBus, queues: [orders], topics: [orders] } }
    near: { services.bus.topics: [events] }
  - error: { services.cache: { type: redis, size: Enterprise_E10 } }
    near: { services.cache.size: Balanced_B10 }
    fixes: [Use Balanced_B0]
  - error: { services.cache: { type: redis, size: Balanced_B50 } }
    near: { services.cache.size: Balanced_B20 }
    fixes: [Use EnterpriseCluster]
  - error: { services.docs: { type: cosmos, databases: [{ name: app, containers: [{ name: items, partitionKey: id }] }] } }
    near: { services.docs.databases: [app] }
    fixes: [Use /id]
  - error: { services.sql: { type: sql, databases: [] } }
    near: { services.sql.databases: [app] }
  - error: { services.events: { type: eventHubs, hubs: [{ name: clicks, retentionDays: 8 }] } }
    near: { services.events.size: Premium }
    fixes: [Use 7]
  - error: { services.ai: { type: openAi, deployments: [chat] } }
    near: { services.ai.deployments: [{ name: chat, model: gpt-5-mini, version: "2025-08-07" }] }
  - warning: { inputs.pw.secret: true, services.db: { type: postgres, auth: identity, password: "${{ inputs.pw }}" } }
    near: { services.db.auth: password }
    fixes: [Remove it]

service-part-name:
  - error: { services.files: { type: storage, containers: [User_Uploads] }, workload.uses.files: { only: User_Uploads } }
    near: { services.files.containers: [user-uploads], workload.uses.files.only: user-uploads }
    fixes: [Rename to user-uploads]
  - error: { services.bus: { type: serviceBus, queues: [orders, { name: Orders }] } }
    near: { services.bus.queues: [orders, { name: Orders2 }] }
    fixes: [Remove it]

duplicate-service-name:
  - error: { services: { a-b: { type: storage }, ab: { type: storage } } }
    near: { services.ab.type: redis }

service-undefined:
  - error: { services.db.type: postgres, workload.uses: { dbb: write } }
    near: { workload.uses: { db: write } }
    fixes: [Use db]
  - error: { services.files: { type: storage, shares: [data] }, template.volumes: [{ name: data, service: file }] }
    near: { template.volumes.0.service: files }
    fixes: [Use files]

service-switched-off:
  - error: { services.files: { type: storage, shares: [data], enabled: false }, template.volumes: [{ name: data, service: files }] }
    near: { workload.enabled: false }
  - warning: { services.db: { type: postgres, enabled: false }, main.env: [{ name: HOST, value: "${{ services.db.host }}" }] }
    near: { main.env: ~, workload.uses.db: write }

use-invalid:
  - error: { services.bus: { type: serviceBus, queues: [orders] }, app.uses.bus: { access: send, only: [] } }
    near: { app.uses.bus.only: [orders] }
    fixes: [Remove it]
  - error: { services.files.type: storage, app.uses.files.env: { AZURE_CLIENT_ID: name } }
    near: { app.uses.files.env: { ACCOUNT: name } }
  - error: { services.db.type: postgres, workload.uses.db: wirte }
    near: { workload.uses.db: [read, Write] }
    fixes: [Use write]
  - error: { services.bus: { type: serviceBus, queues: [orders, mail] }, app.uses.bus: { scaleOn: order } }
    near: { app.uses.bus.scaleOn: orders }
    fixes: [Use orders]
  - error: { services.bus: { type: serviceBus, topics: [{ name: events, subscriptions: [mail] }] }, app.uses.bus: { scaleOn: events } }
    near: { app.uses.bus.scaleOn: events/mail }
    fixes: [Use events/mail]
  - error: { services.bus: { type: serviceBus, queues: [orders] }, job.uses.bus: { scaleOn: orders } }
    near: { trigger.triggerType: Event }
  - error: { services.db.type: postgres, workload.uses.db: { env: { PGHOST: hots } } }
    near: { workload.uses.db.env.PGHOST: host }
    fixes: [Use host]
  - error: { services.db: { type: postgres, databases: [shop] }, workload.uses.db: { database: audit } }
    near: { services.db: { type: postgres, id: /subscriptions/0/resourceGroups/rg/providers/Microsoft.DBforPostgreSQL/flexibleServers/db } }
    fixes: [Use shop]
  - error: { services.files: { type: storage, containers: [uploads], queues: [jobs] }, workload.uses.files: { access: [read, send], only: uploads } }
    near: { workload.uses.files.only: [uploads, jobs] }
  - error: { services.events: { type: eventHubs, hubs: [clicks] }, app.uses.events: { scaleOn: clicks } }
    near: { services.files: { type: storage, containers: [marks] }, app.uses.events.checkpoints: { service: files, container: marks } }
  - error: { services.cache: { type: redis, auth: identity }, app.uses.cache: { scaleOn: jobs } }
    near: { services.cache.auth: password }
  - error: { services.bus: { type: serviceBus, queues: [orders] }, scaler: { type: azure-servicebus, service: bus, metadata: { queueName: order } } }
    near: { scaler.metadata.queueName: orders }
    fixes: [Use orders]
  - error: { services.files.type: storage, template.volumes: [{ name: data, service: files }] }
    near: { services.files.shares: [data] }

dapr-service-invalid:
  - error: { services.cache.type: redis, environment.daprComponents.state: { componentType: state.postgresql, service: cache } }
    near: { environment.daprComponents.state.componentType: state.redis }

use-variable-clash:
  - error: { services: { db: { type: postgres }, audit: { type: postgres } }, workload.uses: { db: write, audit: write } }
    near: { workload.uses.audit: { prefix: AUDIT } }
    fixes: [Use the prefix AUDIT]

use-variable-hidden:
  - note: { services.cache.type: redis, workload.uses.cache: write, main.env: [{ name: REDIS_PORT, value: "6379" }] }
    near: { main.env.0.name: OTHER_PORT }
    fixes: [Remove it]

use-without-queue:
  - warning: { services.bus.type: serviceBus, workload.uses.bus: send }
    near: { services.bus.topics: [events] }

identity-lacks-role:
  - warning:
      identities.runtime: {}
      workload.identities: [runtime]
      scaler: { type: azure-servicebus, metadata: { namespace: sb-shop, queueName: orders }, identity: runtime }
    near: { identities.runtime: { existing: true, resourceGroup: rg-platform } }
    fixes: [Grant Azure Service Bus Data Owner]
  - warning:
      services.files: { type: storage, queues: [jobs] }
      identities.runtime: {}
      workload.identities: [runtime]
      workload.uses.files: receive
      scaler: { type: azure-queue, metadata: { accountName: "${{ services.files.name }}", queueName: jobs }, identity: runtime }
    near: { scaler.service: files }
    fixes: [Name the service files]

dapr-identity-lacks-role:
  - warning:
      identities.runtime: {}
      environment.daprComponents.events:
        componentType: pubsub.azure.servicebus.topics
        metadata: [{ name: azureClientId, value: "${{ identities.runtime.clientId }}" }]
    near: { inputs.busId: {}, identities.runtime.grants: [{ role: Azure Service Bus Data Sender, scope: "${{ inputs.busId }}" }] }
    fixes: [Grant Azure Service Bus Data Owner]

dapr-identities-differ:
  - error:
      services.bus.type: serviceBus
      environment.daprComponents.events: { componentType: pubsub.azure.servicebus.topics, service: bus }
      app.configuration.dapr.enabled: true
      apps.other:
        configuration: { dapr: { enabled: true }, ingress: { targetPort: 80 } }
        template: { containers: [{ name: main, image: "ghcr.io/acme/other:1.0" }] }
    near: { environment.daprComponents.events.scopes: [web] }
    fixes: [Share the identity runtime]

use-client-id:
  - warning:
      services.files.type: storage
      workload.uses.files: read
      main.env: [{ name: AZURE_CLIENT_ID, value: 11111111-1111-1111-1111-111111111111 }]
    near:
      identities: { puller: {}, reader: {} }
      workload.identities: [puller, reader]
      main.env.0.value: ${{ identities.reader.clientId }}
    fixes: [Remove it]

use-access-wider:
  - warning: { services.db.type: postgres, workload.uses.db: read }
    near: { services.db.type: cosmos }

service-access-unseen:
  - note:
      services.files: { type: storage, existing: true, name: stshared, resourceGroup: rg-platform }
      identities.runtime: { existing: true, name: id-shared, resourceGroup: rg-platform }
      workload.identities: [runtime]
      workload.uses.files: read
    near: { identities.runtime: {} }

use-identity-withheld:
  - warning:
      identities.runtime: {}
      services.files.type: storage
      workload.identities: [runtime]
      workload.uses.files: read
      configuration.identitySettings: [{ identity: runtime, lifecycle: None }]
    near: { configuration.identitySettings.0.lifecycle: Main }
    fixes: [Make it available]
