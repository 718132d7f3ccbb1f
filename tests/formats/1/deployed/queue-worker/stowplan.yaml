# Queue worker that scales to zero
# No ingress. A Service Bus queue wakes it, and an identity signs in, so there is no connection string.
stowplan: 1
name: billing
location: westeurope

inputs:
  busName: { default: sb-billing, description: Name of the Service Bus namespace. }
  busId: { description: Resource id of the Service Bus namespace. }

identities:
  worker:
    grants:
      - { role: Azure Service Bus Data Owner, scope: "${{ inputs.busId }}" }

apps:
  worker:
    identities: [worker]
    template:
      containers:
        - name: worker
          image: ghcr.io/acme/invoice-worker:2.1.0
          env:
            - { name: QUEUE, value: invoices }
            - { name: AZURE_CLIENT_ID, value: "${{ identities.worker.clientId }}" }
      scale:
        minReplicas: 0
        maxReplicas: 20
        rules:
          - name: invoices
            custom:
              type: azure-servicebus
              metadata: { namespace: "${{ inputs.busName }}", queueName: invoices, messageCount: "5" }
              identity: worker
