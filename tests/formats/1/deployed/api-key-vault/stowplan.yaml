# API with Key Vault and a private registry
# One identity pulls the image and reads the secret. Its roles are granted first, in dev and in prod.
stowplan: 1
name: orders
location: westeurope

inputs:
  tag: { default: "1.4.2", description: The image tag to run. }
  minReplicas: { default: 0, description: Replicas that always run. }

stages:
  dev: {}
  prod:
    inputs: { minReplicas: 2 }

registry: { name: acmeimages, existing: true, resourceGroup: rg-platform }
keyVault: { name: "kv-orders-${{ stage }}", existing: true, resourceGroup: rg-platform }
identities:
  runtime: {}

apps:
  api:
    identities: [runtime]
    configuration:
      ingress: { external: true, targetPort: 8080 }
      secrets:
        - { name: database, keyVaultUrl: "${{ keyVault.uri }}secrets/orders-database" }
    template:
      containers:
        - name: api
          image: "${{ registry.loginServer }}/orders-api:${{ inputs.tag }}"
          resources: { cpu: 0.5, memory: 1Gi }
          env:
            - { name: DATABASE_URL, secretRef: database }
            - { name: AZURE_CLIENT_ID, value: "${{ identities.runtime.clientId }}" }
          probes:
            - type: Startup
              httpGet: { path: /healthz, port: 8080 }
              periodSeconds: 2
              failureThreshold: 60
            - type: Liveness
              httpGet: { path: /healthz, port: 8080 }
      scale: { minReplicas: "${{ inputs.minReplicas }}", maxReplicas: 10 }
