# An app with the settings of the example in the CloudAstro module's README. As there, its three scale rules sign in
# with a secret that it never defines.
stowplan: 1
name: example
location: germanywestcentral
inputs:
  inline: { secret: true }
  initMode: { secret: true }
identities:
  user: { name: example-user }
apps:
  example:
    identities: [user]
    workloadProfileName: Consumption
    configuration:
      secrets:
        - { name: my-inline-secret, value: "${{ inputs.inline }}" }
        - { name: test-secret, value: "${{ inputs.initMode }}" }
      dapr: { enabled: true, appId: my-dapr-app, appPort: 80 }
      ingress:
        external: true
        targetPort: 80
        clientCertificateMode: accept
        corsPolicy: { allowedOrigins: ["https://example.com"], allowCredentials: true }
        ipSecurityRestrictions: [{ name: AllowInternal, action: Allow, ipAddressRange: 10.0.0.0/16 }]
        traffic: [{ label: prod-v1, latestRevision: true, weight: 100 }]
    template:
      revisionSuffix: v1
      containers:
        - name: web
          image: mcr.microsoft.com/azuredocs/containerapps-helloworld:latest
          resources: { cpu: 0.5, memory: 1.0Gi }
          probes:
            - { type: Liveness, httpGet: { path: /health, port: 80 } }
            - { type: Readiness, tcpSocket: { port: 80 } }
            - { type: Startup, httpGet: { path: /startup, port: 80 }, failureThreshold: 30 }
          volumeMounts: [{ volumeName: app-data, mountPath: /mnt/data, subPath: nested/path }]
      initContainers:
        - name: init-db-setup
          image: busybox:latest
          env: [{ name: INIT_MODE, secretRef: test-secret }]
      volumes: [{ name: app-data }]
      scale:
        minReplicas: 1
        maxReplicas: 2
        rules:
          - name: scale-queue
            azureQueue:
              queueName: my-queue-name
              auth: [{ triggerParameter: connection, secretRef: azure-storage-secret }]
          - name: my-custom-scaler
            custom:
              type: azure-servicebus
              metadata: { queueName: orders, namespace: myservicebus, messageCount: "10" }
              auth: [{ triggerParameter: connection, secretRef: azure-storage-secret }]
          - name: http-rule
            http:
              metadata: { concurrentRequests: "100" }
              auth: [{ triggerParameter: connection, secretRef: azure-storage-secret }]
