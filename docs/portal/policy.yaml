stowplanPolicy: 1
fields:
  - path: location
    allow: [westeurope, northeurope]
    preset: westeurope
    message: Our data stays in the EU.
  - path: workloads.*.template.containers.*.image
    pattern: '^(mcr\.microsoft\.com|acmeimages\.azurecr\.io)/'
    message: Images come from our own registry.
  - path: workloads.*.template.initContainers.*.image
    pattern: '^(mcr\.microsoft\.com|acmeimages\.azurecr\.io)/'
    message: Images come from our own registry.
  - path: apps.*.template.scale.maxReplicas
    max: 20
    message: Ask the platform team for more than 20 replicas.
  - path: apps.*.configuration.ingress.allowInsecure
    lock: false
  - path: tags.owner
    preset: unassigned
requiredTags: [owner]
environments:
  - label: Shared development
    id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-platform/providers/Microsoft.App/managedEnvironments/cae-dev
identities:
  - label: Image puller
    id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-platform/providers/Microsoft.ManagedIdentity/userAssignedIdentities/id-pull
templates:
  - title: Acme service
    description: An internal HTTP service, as the platform team likes it.
    definition:
      stowplan: 1
      name: service
      location: westeurope
      tags: { owner: unassigned }
      apps:
        api:
          configuration:
            ingress: { external: false, targetPort: 80 }
          template:
            containers:
              - { name: api, image: "mcr.microsoft.com/k8se/quickstart:latest" }
            scale: { minReplicas: 1, maxReplicas: 5 }
hide: [dapr, network]
rules:
  secret-in-plain-env: error
