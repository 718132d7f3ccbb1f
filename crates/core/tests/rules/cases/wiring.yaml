role-guid-mistyped:
  - warning:
      identities.runtime.grants: [{ role: acdd72a7-3385-48ef-bd42-f606fba81ae8, scope: "${{ resourceGroup.id }}" }]
    near: { identities.runtime.grants.0.role: acdd72a7-3385-48ef-bd42-f606fba81ae7 }

role-of-other-kind:
  - error:
      identities.runtime.grants: [{ role: 00000000-0000-0000-0000-000000000002, scope: "${{ resourceGroup.id }}" }]
    near: { identities.runtime.grants.0.role: Reader }

role-wrong-scope:
  - warning:
      keyVault: {}
      identities.runtime.grants: [{ role: Storage Blob Data Reader, scope: "${{ keyVault.id }}" }]
    near: { identities.runtime.grants.0.role: Key Vault Secrets User }

role-principal-wrong:
  - warning:
      identities.runtime: {}
      app.roleAssignments: [{ role: Reader, principalId: "${{ identities.runtime.id }}" }]
    near: { app.roleAssignments.0.principalId: "${{ identities.runtime.principalId }}" }

role-missing:
  - warning:
      keyVault: {}
      identities.runtime.grants: [{ role: Contributor, scope: "${{ keyVault.id }}" }]
      app.identities: [runtime]
      app.template.containers.0.env:
        - { name: VAULT, value: "${{ keyVault.uri }}" }
        - { name: AZURE_CLIENT_ID, value: "${{ identities.runtime.clientId }}" }
    near: { identities.runtime.grants.0.role: Key Vault Secrets User }

dapr-client-id-missing:
  - warning:
      identities.runtime: {}
      app.identities: [runtime]
      app.configuration.dapr: { enabled: true, appId: web }
      environment.daprComponents.state:
        { componentType: state.azure.blobstorage, version: v1, metadata: [{ name: accountName, value: stshop }] }
    near:
      environment.daprComponents.state.metadata.1: { name: azureClientId, value: "${{ identities.runtime.clientId }}" }

internal-environment-without-dns:
  - warning: { network: {}, environment.internal: true, ingress.external: true }
    near: { environment.dnsZone: true }
    fixes: [Add the zone]

image-port-mismatch:
  - warning: { app.template.containers.0.image: "nginx:1.29" }
    near: { ingress.targetPort: 80 }

placeholder-probed:
  - warning:
      app.template.containers.0.image: mcr.microsoft.com/k8se/quickstart:latest
      app.template.containers.0.probes: [{ type: Readiness, tcpSocket: { port: 8080 } }]
    near: { app.template.containers.0.probes: ~ }

dapr-port-mismatch:
  - note: { app.configuration.dapr: { enabled: true, appPort: 3000 } }
    near: { app.configuration.dapr.appProtocol: grpc }
    fixes: [Call port 8080]
