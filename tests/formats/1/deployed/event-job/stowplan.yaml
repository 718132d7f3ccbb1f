# Event job
# Starts one run for each message in a Storage queue.
stowplan: 1
name: media
location: westeurope

inputs:
  queueConnection: { secret: true, description: Connection string of the storage account. }

jobs:
  transcode:
    configuration:
      triggerType: Event
      eventTriggerConfig:
        scale:
          maxExecutions: 10
          rules:
            - name: uploads
              type: azure-queue
              metadata: { queueName: uploads, queueLength: "1" }
              auth:
                - { triggerParameter: connection, secretRef: queue }
      replicaTimeout: 3600
      secrets:
        - { name: queue, value: "${{ inputs.queueConnection }}" }
    template:
      containers:
        - name: transcode
          image: ghcr.io/acme/transcode:1.8.0
          resources: { cpu: 2, memory: 4Gi }
          env:
            - { name: QUEUE_CONNECTION, secretRef: queue }
