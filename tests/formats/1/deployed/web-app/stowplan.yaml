# Public web app
# One container on the internet, with health probes, that scales on requests.
stowplan: 1
name: shop
location: westeurope

apps:
  web:
    configuration:
      ingress: { external: true, targetPort: 80 }
    template:
      containers:
        - name: web
          image: mcr.microsoft.com/k8se/quickstart:latest
          resources: { cpu: 0.5, memory: 1Gi }
          env:
            - { name: LOG_LEVEL, value: info }
          probes:
            - type: Readiness
              httpGet: { path: /, port: 80 }
              periodSeconds: 5
            - type: Liveness
              httpGet: { path: /, port: 80 }
      scale:
        minReplicas: 1
        maxReplicas: 10
        rules:
          - name: requests
            http:
              metadata: { concurrentRequests: "50" }
