secret-ref-undefined:
  - error: { container.env: [{ name: DB, secretRef: db }] }
    near: { inputs.key.secret: true, configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }] }
    fixes: [Add the secret db]
  - error:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      container.env: [{ name: DB, secretRef: DB }]
    near: { container.env.0.secretRef: db }
    fixes: [Use db!]
  - error:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      container.env: [{ name: DB, secretRef: "secretref:db" }]
    near: { container.env.0.secretRef: db }
    fixes: [Use db!]
  - error: { configuration.registries: [{ server: ghcr.io, username: acme, passwordSecretRef: db }] }
    near: { inputs.key.secret: true, configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }] }
    fixes: [Add the secret db]
  - error:
      scaler: { type: azure-queue, metadata: { queueName: q }, auth: [{ triggerParameter: connection, secretRef: db }] }
    near: { inputs.key.secret: true, configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }] }
    fixes: [Add the secret db]
  - error: { template.volumes: [{ name: files, storageType: Secret, secrets: [{ secretRef: db }] }] }
    near: { inputs.key.secret: true, configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }] }
    fixes: [Add the secret db]
  - error: { sharedEnv.common: [{ name: DB, secretRef: db }], workload.sharedEnv: [common] }
    near: { inputs.key.secret: true, configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }] }
    fixes: [Add the secret db]
  - error:
      environment.daprComponents.state: { componentType: state.redis, metadata: [{ name: key, secretRef: db }] }
    near: { environment.daprComponents.state.secretStoreComponent: vault }
    fixes: [Add the secret db]

secret-literal:
  - warning: { configuration.secrets: [{ name: db, value: hunter2 }] }
    near: { inputs.key.secret: true, configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }] }
    fixes: [Use a secret input]
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      inputs.key.default: hunter2
    near: { inputs.key.default: ~ }
    fixes: [Remove the value]

secret-source-missing:
  - error: { configuration.secrets: [{ name: db }] }
    near: { inputs.key.secret: true, configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }] }
    fixes: [Use a secret input]
  - error: { configuration.secrets: [{ name: db, value: "" }] }
    near: { inputs.key.secret: true, configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }] }
    fixes: [Use a secret input]

key-vault-url-as-value:
  - warning:
      identities.runtime: {}
      workload.identities: [runtime]
      configuration.secrets: [{ name: db, value: "https://kv.vault.azure.net/secrets/db" }]
    near:
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
    fixes: [Read it from the vault]
  - warning:
      environment.storages.files.azureFile:
        { accountName: acme, shareName: data, accessMode: ReadWrite, accountKey: "https://kv.vault.azure.net/secrets/key" }
    near:
      inputs.key: { secret: true }
      environment.storages.files.azureFile.accountKey: ${{ inputs.key }}

key-vault-identity-pair:
  - error:
      identities.runtime: {}
      workload.identities: [runtime]
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
      configuration.secrets.0.identity: ~
    near: { keyVault: { name: kv, existing: true } }
    fixes: [Read it with runtime]
  - error:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      identities.runtime: {}
      workload.identities: [runtime]
      configuration.secrets.0.identity: runtime
    near: { configuration.secrets.0.identity: "" }
    fixes: [Remove the identity]

key-vault-url-format:
  - error:
      identities.runtime: {}
      workload.identities: [runtime]
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
      configuration.secrets.0.keyVaultUrl: "https://kv.vault.azure.net/keys/db"
    near: { configuration.secrets.0.keyVaultUrl: "https://kv.vault.azure.cn/secrets/db/0a1b" }
  - warning:
      identities.runtime: {}
      workload.identities: [runtime]
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
      configuration.secrets.0.keyVaultUrl: "https://kv.vault.azure.net/secrets/DB_URL"
    near: { configuration.secrets.0.keyVaultUrl: "https://kv.vault.azure.net/secrets/DB--URL" }
  - warning:
      identities.runtime: {}
      workload.identities: [runtime]
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
      keyVault: { name: kv, existing: true }
      configuration.secrets.0.keyVaultUrl: "${{ keyVault.uri }}/secrets/db"
    near: { configuration.secrets.0.keyVaultUrl: "${{ keyVault.uri }}secrets/db" }
    fixes: [Remove one]

key-vault-and-value:
  - warning:
      identities.runtime: {}
      workload.identities: [runtime]
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
      inputs.key.secret: true
      configuration.secrets.0.value: "${{ inputs.key }}"
    near: { configuration.secrets.0.value: "" }
    fixes: [Remove the value]

key-vault-secret-missing:
  - warning: { keyVault: {}, configuration.secrets: [{ name: db, keyVaultUrl: "${{ keyVault.uri }}secrets/db" }] }
    near: { inputs.key.secret: true, keyVault.secrets.DB: "${{ inputs.key }}" }
    fixes: [Store it from a secret input]

key-vault-system-identity-first-deploy:
  - warning:
      identities.runtime: {}
      workload.identities: [system]
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
      configuration.secrets.0.identity: System
    near:
      identities.runtime: {}
      workload.identities: [runtime]
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
    fixes: [Use the identity runtime2]

key-vault-access-unseen:
  - note:
      identities.runtime: {}
      workload.identities: [runtime]
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
    near: { identities.runtime.grants: [{ role: Key Vault Secrets User, scope: /subscriptions/0/resourceGroups/rg }] }

key-vault-secret-in-init:
  - note:
      identities.runtime: {}
      workload.identities: [runtime]
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
      template.initContainers: [{ name: prepare, image: busybox, env: [{ name: DB, secretRef: db }] }]
    near: { template.initContainers.0.env: [] }

secret-in-plain-setting:
  - warning: { container.args: [--password=hunter2] }
    near: { container.args.0: --password=$(DB_PASSWORD) }
  - warning: { container.args: [--api-key, a1b2c3] }
    near: { container.args.0: --api-key-file }
  - warning: { container.args: ["postgres://app:hunter2@db.example/shop"] }
    near: { container.args.0: 'PWD=/srv PGPASSWORD="$DB" psql' }
