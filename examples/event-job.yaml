# Event job
# Starts one run for each message in a Storage queue, and writes its results to a blob container.
stowplan: 1
name: media
location: westeurope

services:
  files: { type: storage, queues: [uploads], containers: [videos] }

jobs:
  transcode:
    uses:
      files: { access: [receive, write], scaleOn: uploads }
    configuration:
      triggerType: Event
      eventTriggerConfig:
        scale: { maxExecutions: 10 }
      replicaTimeout: 3600
    template:
      containers:
        - name: transcode
          image: ghcr.io/acme/transcode:1.8.0
          resources: { cpu: 2, memory: 4Gi }
          env:
            - { name: QUEUE, value: uploads }
