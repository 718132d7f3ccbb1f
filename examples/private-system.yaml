# Private system
# An API that only your network reaches. Its database, storage and cache are closed to the internet.
stowplan: 1
name: claims
location: westeurope

environment: { internal: true, dnsZone: true }
network: {}

services:
  db: { type: postgres, databases: [claims], private: true }
  files: { type: storage, containers: [documents], private: true }
  cache: { type: redis, private: true }

apps:
  api:
    uses: { db: write, files: write, cache: write }
    configuration:
      ingress: { external: true, targetPort: 8080 }
    template:
      containers:
        - name: api
          image: ghcr.io/acme/claims-api:1.0.0
      scale: { minReplicas: 1 }
