# Queue worker that scales to zero
# No ingress. A Service Bus queue wakes it, and an identity signs in, so there is no connection string.
stowplan: 1
name: billing
location: westeurope

services:
  bus: { type: serviceBus, queues: [invoices] }

apps:
  worker:
    uses:
      bus: { access: receive, scaleOn: invoices }
    template:
      containers:
        - name: worker
          image: ghcr.io/acme/invoice-worker:2.1.0
          env:
            - { name: QUEUE, value: invoices }
      scale:
        minReplicas: 0
        maxReplicas: 20
