identity-undefined:
  - error: { workload.identities: [runtime] }
    near: { identities.runtime: {} }
    fixes: [Create the identity runtime]
  - error: { workload.identities: [SystemAssigned] }
    near: { workload.identities: [System] }
    fixes: [Use system]
  - error:
      identities.runtime: {}
      workload.identities: [runtime]
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
      configuration.secrets.0.identity: "${{ identities.runtime.clientId }}"
    near: { configuration.secrets.0.identity: "${{ identities.runtime.id }}" }
    fixes: [Use runtime!]
  - error: { configuration.registries: [{ server: acme.azurecr.io, identity: 11111111-2222-3333-4444-555555555555 }] }
    near: { configuration.registries.0.identity: system-environment }

identity-not-attached:
  - error:
      identities.runtime: {}
      workload.identities: []
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
    near: { workload.identities: [runtime] }
    fixes: [Attach runtime]
  - error:
      identities.runtime: { name: id-shop, existing: true }
      workload.identities:
        - /subscriptions/0/resourceGroups/rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/id-other
      configuration.secrets: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
    near:
      workload.identities:
        - /subscriptions/0/resourceGroups/rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/ID-shop
    fixes: [Attach runtime]
  - error: { scaler: { type: azure-queue, metadata: { queueName: q, accountName: st }, identity: system } }
    near: { workload.identities: [System] }
    fixes: [Attach system]
  - warning:
      configuration.registries:
        - { server: acme.azurecr.io, identity: /subscriptions/0/resourceGroups/rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/id-shop }
    near:
      workload.identities:
        - /subscriptions/0/resourceGroups/rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/id-shop
    fixes: [Attach id-shop]

grant-without-identity:
  - error: { workload.grants: [{ role: Reader, scope: /subscriptions/0/resourceGroups/rg }] }
    near: { workload.identities: [system] }
    fixes: [Add the system identity]

init-identity-unavailable:
  - warning:
      environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
      workload.workloadProfileName: big
      template.initContainers: [{ name: prepare, image: busybox, env: [{ name: AZURE_CLIENT_ID, value: a }] }]
    near: { workload.workloadProfileName: Consumption }

client-id-value:
  - warning: { container.env: [{ name: AZURE_CLIENT_ID, value: "" }] }
    near: { container.env.0.name: AZURE_REGION }
    fixes: [Remove it]
  - warning:
      identities.runtime: {}
      workload.identities: [runtime]
      container.env: [{ name: AZURE_CLIENT_ID, value: "${{ identities.runtime.principalId }}" }]
    near: { container.env.0.value: "${{ identities.runtime.clientId }}" }
    fixes: [Use the client id!]

client-id-missing:
  - note:
      identities.runtime: {}
      workload.identities: [runtime]
      app.identities: [runtime]
      job.identities: [runtime]
      identities.runtime.grants: [{ role: Reader, scope: /subscriptions/0/resourceGroups/rg }]
      job.template.containers.0.env: [{ name: AZURE_CLIENT_ID, value: a }]
    near: { app.configuration.dapr.enabled: true }
    fixes: [Set AZURE_CLIENT_ID]
  - warning:
      identities.runtime: {}
      workload.identities: [runtime]
      identities.runtime.grants: [{ role: Storage Blob Data Reader, scope: /subscriptions/0/resourceGroups/rg }]
    near: { main.env: [{ name: Storage__ClientId, value: a }] }
    fixes: [Set AZURE_CLIENT_ID]
  - warning:
      identities.runtime: {}
      workload.identities: [runtime]
      identities.runtime.grants: [{ role: Reader, scope: /subscriptions/0/resourceGroups/rg }]
    near: { identities.runtime.grants.0.role: AcrPull }
    fixes: [Set AZURE_CLIENT_ID]

registry-auth-shape:
  - warning: { configuration.registries: [{ server: ghcr.io, username: acme }] }
    near:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      configuration.registries.0.passwordSecretRef: db
  - error: { configuration.registries: [{ server: acme.azurecr.io, identity: system-environment, username: acme }] }
    near: { inputs.user: {}, configuration.registries.0.username: "${{ inputs.user }}" }
    target: terraform
    fixes: [Keep the identity]

registry-server-format:
  - error: { configuration.registries: [{ server: Acme.azurecr.io, identity: system-environment }] }
    near: { configuration.registries.0.server: "acme.azurecr.io:443" }
    fixes: [Use acme.azurecr.io!]
  - warning: { configuration.registries: [{ server: "https://acme.azurecr.io/", identity: system-environment }] }
    near: { configuration.registries.0.server: acme.azurecr.io }
    fixes: [Use acme.azurecr.io!]

registry-identity-not-acr:
  - warning: { configuration.registries: [{ server: ghcr.io, identity: system-environment }] }
    near: { configuration.registries.0.server: acme.azurecr.cn }

registry-password-for-acr:
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      configuration.registries: [{ server: acme.azurecr.io, username: acme, passwordSecretRef: db }]
    near: { configuration.registries.0.server: ghcr.io }

registry-entry-missing:
  - warning: { identities.runtime: {}, workload.identities: [runtime], container.image: "acme.azurecr.io/api:1" }
    near: { registry: { name: acme, existing: true } }
    fixes: ["Pull with the workload's identity"]

registry-system-identity-first-deploy:
  - warning:
      workload.identities: [system]
      configuration.registries: [{ server: acme.azurecr.io, identity: system }]
      container.image: "acme.azurecr.io/api:1"
    near: { container.image: nginx }
    fixes: [Use the identity runtime]

registry-access-unseen:
  - note:
      identities.runtime: { name: id-shop, existing: true, resourceGroup: rg-platform }
      workload.identities: [runtime]
      registry: { name: acme, existing: true, resourceGroup: rg-platform }
      container.image: "${{ registry.loginServer }}/api:1"
    near: { identities.runtime: {} }

registry-grant-missing:
  - warning:
      identities.runtime: {}
      workload.identities: [runtime]
      configuration.registries: [{ server: acme.azurecr.io, identity: runtime }]
    near: { identities.runtime.grants: [{ role: AcrPull, scope: /subscriptions/0/resourceGroups/rg }] }
  - warning:
      identities.runtime: {}
      workload.identities: [runtime]
      identities.runtime.grants: [{ role: Key Vault Secrets User, scope: /subscriptions/0/resourceGroups/rg }]
      configuration.registries: [{ server: acme.azurecr.io, identity: runtime }]
    near: { identities.runtime: { name: id-shop, existing: true } }

tag-limits:
  - error: { workload.tags: { a/b: c } }
    near: { workload.tags: { "hidden-link:/a": c } }
  - warning: { tags: { team: a, Team: b } }
    near: { tags: { team: a, teams: b } }

lock-fields:
  - warning: { workload.lock.name: keep me }
    near: { workload.lock.name: keep_(me) }

lock-read-only:
  - warning: { workload.lock.level: ReadOnly }
    near: { workload.lock.level: CanNotDelete }
    fixes: [Use CanNotDelete]

role-unknown:
  - error: { identities.runtime.grants: [{ role: AcrPul, scope: /subscriptions/0/resourceGroups/rg }] }
    near: { identities.runtime.grants.0.role: acrpull }
    target: bicep
    fixes: [Use AcrPull]

role-assignment-fields:
  - warning: { workload.roleAssignments: [{ role: Reader, principalId: ops-team }] }
    near: { workload.roleAssignments.0.principalId: 11111111-2222-3333-4444-555555555555 }
  - error:
      workload.roleAssignments:
        - { role: Reader, principalId: 11111111-2222-3333-4444-555555555555, conditionVersion: "2.0" }
    near: { workload.roleAssignments.0.condition: a }
    target: terraform
    fixes: [Remove it]

role-principal-type:
  - warning:
      identities.runtime: {}
      workload.roleAssignments: [{ role: Reader, principalId: "${{ identities.runtime.principalId }}" }]
    near: { identities.runtime: { name: id-shop, existing: true } }
    fixes: [Use ServicePrincipal!]

grant-scope-format:
  - error: { identities.runtime.grants: [{ role: Reader, scope: rg-shop }] }
    near: { identities.runtime.grants.0.scope: /subscriptions/0 }
  - error: { identities.runtime.grants: [{ role: Reader, scope: /subscriptions/0 }] }
    near: { identities.runtime.grants.0.scope: /subscriptions/0/resourceGroups/rg }
    target: bicep

timeout-format:
  - error: { workload.timeouts.create: "45" }
    near: { workload.timeouts.create: 1h30m }

registry-new-and-empty:
  - note: { registry.name: crshop, container.image: "${{ registry.loginServer }}/web:1.0" }
    near: { registry.existing: true }
  - note:
      registry.name: crshop
      container.image: "${{ registry.loginServer }}/web:1.0"
      adopt.leave: [azurerm_dns_zone.old]
    near: { adopt.resources: { azurerm_container_registry.main: azurerm_container_registry.old } }
  - note: { registry.name: crshop, container.image: "${{ registry.loginServer }}/web:1.0" }
    near: { adopt.resources: { azapi_resource.registry: { import: true } } }

role-assignment-twice:
  - error:
      workload.roleAssignments:
        - { role: Reader, principalId: 99999999-2222-3333-4444-555555555555 }
        - { role: acdd72a7-3385-48ef-bd42-f606fba81ae7, principalId: 99999999-2222-3333-4444-555555555555 }
    near: { workload.roleAssignments.1.role: Contributor }
    fixes: [Remove this one]
