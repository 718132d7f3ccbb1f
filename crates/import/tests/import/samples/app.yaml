name: api
location: West Europe
type: Microsoft.App/containerApps
resourceGroup: rg-shop
identity:
  type: SystemAssigned
properties:
  environmentId: /subscriptions/${SUBSCRIPTION}/resourceGroups/rg-shop/providers/Microsoft.App/managedEnvironments/cae
  configuration:
    activeRevisionsMode: Multiple
    secrets:
      - name: db
        value: __DB_PASSWORD__
      - name: queue
    ingress:
      external: true
      targetPort: 8080
      traffic:
        - { latestRevision: true, weight: 100 }
  template:
    containers:
      - name: main
        image: nginx:<image-tag>
        args:
          - |
            echo café
            echo $HOME
        resources: { cpu: 0.5, memory: 1Gi }
        env:
          - name: DATABASE
            secretRef: db
          - name: LEVEL
            value: "#{level}#"
        probes:
          - type: Liveness
            httpGet: { path: /up, port: 8080 }
    scale:
      minReplicas: 1
      rules:
        - name: orders
          custom:
            type: azure-servicebus
            metadata: { queueName: orders, messageCount: "5" }
            auth: [{ secretRef: queue, triggerParameter: connection }]
