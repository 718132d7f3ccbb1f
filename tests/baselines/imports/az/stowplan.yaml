stowplan: 1
name: api
location: westeurope
inputs:
  subscription: {}
  dbPassword: { secret: true }
  queue: { secret: true, importedFrom: the value of the secret queue }
  imageTag: {}
  level: {}
resourceGroup:
  name: rg-shop
  existing: true
environment:
  id: "/subscriptions/${{ inputs.subscription }}/resourceGroups/rg-shop/providers/Microsoft.App/managedEnvironments/cae"
apps:
  api:
    identities: [system]
    configuration:
      secrets:
        - { name: db, value: "${{ inputs.dbPassword }}" }
        - { name: queue, value: "${{ inputs.queue }}" }
      activeRevisionsMode: Multiple
      ingress:
        external: true
        targetPort: 8080
        traffic:
          - { latestRevision: true, weight: 100 }
    template:
      containers:
        - name: main
          image: "nginx:${{ inputs.imageTag }}"
          resources: { cpu: 0.5, memory: 1Gi }
          args: ["echo café\necho $HOME\n"]
          env:
            - { name: DATABASE, secretRef: db }
            - { name: LEVEL, value: "${{ inputs.level }}" }
          probes:
            - type: Liveness
              httpGet: { path: /up, port: 8080 }
      scale:
        minReplicas: 1
        rules:
          - name: orders
            custom:
              type: azure-servicebus
              metadata:
                queueName: orders
                messageCount: "5"
              auth:
                - { triggerParameter: connection, secretRef: queue }
