stowplan: 1
name: cafe-shop
location: westeurope
inputs:
  dbPassword: { secret: true }
  tag: { default: "1.4" }
resourceGroup:
  name: rg-cafe-shop
environment:
  name: cae-cafe-shop
  consumptionOnly: true
  logs: none
apps:
  api:
    identities: [system]
    configuration:
      secrets:
        - { name: db, value: "password=${{ inputs.dbPassword }}" }
      activeRevisionsMode: Single
      maxInactiveRevisions: 0
      ingress:
        external: false
        targetPort: 8080
        traffic:
          - { latestRevision: true, weight: 100 }
    template:
      containers:
        - name: api
          image: "nginx:${{ inputs.tag }}"
          resources: { cpu: 0.5, memory: 1Gi }
          args: ["-c", "echo cafe-shop\necho tagged\n", "8080", "80"]
          env:
            - { name: API, value: "8080" }
            - { name: LEVEL, value: info }
          probes:
            - type: Liveness
              httpGet: { path: /health, port: 8080 }
              initialDelaySeconds: 1
      scale: { minReplicas: 2 }
  web:
    identities: [system]
    configuration:
      secrets:
        - { name: db, value: "password=${{ inputs.dbPassword }}" }
      activeRevisionsMode: Single
      maxInactiveRevisions: 0
      ingress:
        external: true
        targetPort: 80
        traffic:
          - { latestRevision: true, weight: 100 }
    template:
      containers:
        - name: web
          image: "nginx:${{ inputs.tag }}"
          resources: { cpu: 0.5, memory: 1Gi }
          args: ["-c", "echo cafe-shop\necho tagged\n", "8080", "80"]
          env:
            - { name: API, value: "8080" }
            - { name: LEVEL, value: info }
          probes:
            - type: Liveness
              httpGet: { path: /health, port: 80 }
              initialDelaySeconds: 1
      scale: { minReplicas: 1 }
