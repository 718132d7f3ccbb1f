stowplan: 1
name: samples
inputs:
  title: {}
  level: {}
  fromShell: { importedFrom: "$FROM_SHELL of the shell" }
  orderDbPostgresPassword: { secret: true }
environment: {}
apps:
  web:
    source: { project: ./web, dockerfile: Dockerfile.prod }
    configuration:
      ingress: { external: true, targetPort: 80 }
    template:
      containers:
        - name: web
          resources: { cpu: 0.5, memory: 1Gi }
          args: [serve, "--title", "Café ${{ inputs.title }}"]
          env:
            - { name: DATABASE, value: "postgres://order_db:5432/shop" }
            - { name: LEVEL, value: "${{ inputs.level }}" }
            - { name: FROM_SHELL, value: "${{ inputs.fromShell }}" }
          probes:
            - type: Liveness
              httpGet: { path: /up, port: 80 }
              periodSeconds: 90
              timeoutSeconds: 30
              failureThreshold: 3
      scale: { minReplicas: 2, maxReplicas: 2 }
  order-db:
    configuration:
      secrets:
        - { name: postgres-password, value: "${{ inputs.orderDbPostgresPassword }}" }
      ingress: { external: false, targetPort: 5432, transport: tcp }
    template:
      containers:
        - name: order-db
          image: postgres:17
          env:
            - { name: POSTGRES_PASSWORD, secretRef: postgres-password }
            - { name: READ_ONLY, value: "true" }
          volumeMounts:
            - { volumeName: data, mountPath: /var/lib/postgresql }
      volumes:
        - { name: data }
      scale: { minReplicas: 1, maxReplicas: 1 }
