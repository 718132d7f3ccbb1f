project-name-format:
  - error: { name: My Shop }
    near: { name: my-shop }
    fixes: [Rename to my-shop]

app-name-format:
  - error: { app.name: Orders }
    near: { app.name: orders }
    fixes: [Rename to orders]
  - error: { app.name: orders--api }
    near: { app.name: orders-api }
    fixes: [Rename to orders-api]
  - error: { app.name: 1st-app }
    near: { app.name: app-1 }
  - error: { app.name: a23456789-123456789-123456789-123 }
    near: { app.name: a23456789-123456789-123456789-12 }
    fixes: [Rename to a23456789-123456789-123456789-12]
  - error: { app.name: "orders_${{ unique }}" }
    near: { app.name: "orders-${{ unique }}" }
  - warning: { inputs.prefix.default: "", app.name: "${{ inputs.prefix }}-web" }
    near: { inputs.prefix.default: shop }

job-name-format:
  - error: { job.name: nightly_report }
    near: { job.name: nightly-report }
    fixes: [Rename to nightly-report]

job-name-start:
  - warning: { job.name: 1st-run }
    near: { job.name: run-1 }

container-name-format:
  - error: { container.name: api-1.4 }
    near: { container.name: api-1-4 }
    fixes: [Rename to api-1-4]
  - error: { container.name: Api }
    near: { container.name: 1api }
    fixes: [Rename to api]
  - warning: { container.name: a23456789-123456789-123456789-123456789-1234567 }
    near: { container.name: a23456789-123456789-123456789-123456789-123456 }
    fixes: [Rename to a23456789-123456789-123456789-123456789-123456]
  - error: { container.name: a23456789-123456789-123456789-123456789-1234567 }
    near: { container.name: a }
    target: terraform
    fixes: [Rename to a23456789-123456789-123456789-123456789-123456]

secret-name-format:
  - error:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      configuration.secrets.0.name: DB_URL
      container.env: [{ name: DB, secretRef: DB_URL }]
    near: { configuration.secrets.0.name: db, container.env.0.secretRef: db }
    fixes: [Rename to db-url]

scale-rule-name-format:
  - error: { scale.rules: [{ name: Load, http: {} }] }
    near: { scale.rules.0.name: load.http }
    fixes: [Rename to load]

volume-name-format:
  - error: { template.volumes: [{ name: a.json }], container.volumeMounts: [{ volumeName: a.json, mountPath: /a }] }
    near: { template.volumes.0.name: a, container.volumeMounts.0.volumeName: a }
    fixes: [Rename to a-json]
  - warning: { template.volumes: [{ name: app_data }] }
    near: { template.volumes.0.name: app-data }
    fixes: [Rename to app-data]

environment-name-format:
  - warning: { environment.name: cae_shop }
    near: { environment.existing: true }
    fixes: [Rename to cae-shop]
  - error: { environment.name: cae_shop }
    near: { environment.name: CAE-shop }
    target: terraform
    fixes: [Rename to cae-shop]

storage-name-format:
  - warning:
      inputs.key.secret: true
      environment.storages:
        Files: { azureFile: { accountName: stshop, shareName: files, accountKey: "${{ inputs.key }}" } }
    near:
      environment.storages:
        files: { azureFile: { accountName: stshop, shareName: files, accountKey: "${{ inputs.key }}" } }
    fixes: [Rename to files]
  - error:
      inputs.key.secret: true
      environment.storages:
        a23456789-123456789-123456789-12:
          azureFile: { accountName: stshop, shareName: files, accountKey: "${{ inputs.key }}" }
    near:
      environment.storages:
        a23456789-123456789-123456789-1z:
          azureFile: { accountName: stshop, shareName: files, accountKey: "${{ inputs.key }}" }
    target: terraform
    fixes: [Rename to a23456789-123456789-123456789-1]

dapr-component-name-format:
  - warning: { environment.daprComponents: { stateStore: { componentType: state.redis } } }
    near: { environment.daprComponents: { shop.state-store: { componentType: state.redis } } }
    fixes: [Rename to state-store]

profile-name-length:
  - warning:
      environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
      environment.workloadProfiles.0.name: general-purposes
    near: { environment.existing: true }

neighbour-name-format:
  - error: { registry.name: shop-images }
    near: { registry.name: ShopImages }
    fixes: [Rename to shopimages]
  - error: { registry: {}, inputs.unique.default: a-b }
    near: { inputs.unique.default: a1b }
  - error: { keyVault: {}, inputs.unique.default: contosowesteuropeproduction }
    near: { inputs.unique.default: contosowesteu }
  - error: { keyVault.name: kv-shop-production-westeurope }
    near: { keyVault.existing: true }
    fixes: [Rename to kv-shop-production-weste]
  - error: { resourceGroup.name: rg-shop. }
    near: { resourceGroup.name: rg.shop_(1) }

duplicate-name:
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      configuration.secrets.1: { name: db, value: "${{ inputs.key }}" }
    near: { configuration.secrets.1.name: db2 }
  - warning: { container.env: [{ name: A, value: a }, { name: A, value: b }] }
    near: { container.env.1.name: a }
  - warning: { template.initContainers: [{ name: main, image: busybox }] }
    near: { template.initContainers.0.name: prepare }

duplicate-workload-name:
  - warning:
      apps.other: { name: web, template: { containers: [{ name: main, image: nginx }], scale: { minReplicas: 1 } } }
    near: { apps.other.name: task }

stages-share-global-name:
  - warning: { stages: { dev: {}, prod: {} }, registry.name: crshop }
    near: { registry.name: "crshop${{ inputs.stage }}" }
  - warning: { stages: { dev: {}, prod: {} }, keyVault.name: kv-shop }
    near: { keyVault.existing: true }

stages-share-workload:
  - warning:
      stages: { dev: {}, prod: {} }
      resourceGroup: { name: rg-shop, existing: true }
      app.name: "web-${{ stage }}"
      job.name: "task-${{ stage }}"
      services.db: { type: postgres, private: true }
    near: { services.db.private: false }
  - warning: { stages: { dev: {}, prod: {} }, resourceGroup.name: rg-shop }
    near: { resourceGroup.name: "rg-${{ inputs.stage }}" }
  - warning: { stages: { dev: {}, prod: {} }, environment: { name: cae, existing: true, resourceGroup: rg-platform } }
    near: { environment.name: "cae-${{ inputs.stage }}" }

foreign-name-format:
  - warning: { network: {}, environment.infrastructureResourceGroup: "rg/infra" }
    near: { environment.infrastructureResourceGroup: rg(infra) }
  - error:
      app.roleAssignments: [{ role: Reader, principalId: 99999999-2222-3333-4444-555555555555, delegatedManagedIdentityResourceId: runtime }]
    near: { app.roleAssignments.0.delegatedManagedIdentityResourceId: ~ }
    target: terraform

name-empty:
  - warning: { inputs.group: { default: "" }, resourceGroup.name: "${{ inputs.group }}" }
    near: { inputs.group.default: rg-shop }

duplicate-identity-name:
  - error:
      identities: { one: {}, two: { name: ID-shop-one } }
      app.identities: [one, two]
      app.ignore: { identity-client-id-missing: Not used. }
    near: { identities.two.name: id-shop-two }
