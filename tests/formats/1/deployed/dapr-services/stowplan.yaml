# Two Dapr services, built by azd
# A public front end and an internal API. `azd up` builds both from source and pushes them to a new registry.
stowplan: 1
name: store
location: westeurope

registry: {}
identities:
  runtime: {}

apps:
  frontend:
    identities: [runtime]
    source: { project: ./src/frontend }
    configuration:
      ingress: { external: true, targetPort: 3000 }
      dapr: { enabled: true }
    template:
      containers:
        - name: frontend
          env:
            - { name: CART_URL, value: "${{ apps.cart.url }}" }
      scale: { minReplicas: 1 }

  cart:
    identities: [runtime]
    source: { project: ./src/cart }
    configuration:
      ingress: { external: false, targetPort: 8080 }
      dapr: { enabled: true }
    template:
      containers:
        - name: cart
          probes:
            - type: Readiness
              httpGet: { path: /ready, port: 8080 }
      scale: { minReplicas: 1 }
