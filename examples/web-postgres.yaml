# Web app with PostgreSQL
# A public app, its database, and a job that migrates it. Both get `DATABASE_URL` as a secret.
stowplan: 1
name: shop
location: westeurope

inputs:
  image: { default: "ghcr.io/acme/shop:1.0.0", description: The image of the app and of its migrations. }

services:
  db: { type: postgres, databases: [shop] }

apps:
  web:
    uses: { db: write }
    configuration:
      ingress: { external: true, targetPort: 8080 }
    template:
      containers:
        - name: web
          image: ${{ inputs.image }}
          resources: { cpu: 0.5, memory: 1Gi }
      scale: { minReplicas: 1, maxReplicas: 5 }

jobs:
  migrate:
    uses: { db: write }
    configuration: { triggerType: Manual, replicaTimeout: 900 }
    template:
      containers:
        - name: migrate
          image: ${{ inputs.image }}
          args: [migrate]
