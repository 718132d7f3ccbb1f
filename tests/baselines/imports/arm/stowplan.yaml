stowplan: 1
name: shop
inputs:
  dbPassword: { secret: true }
  tag: { default: "1.4", description: The café's tag }
resourceGroup:
  existing: true
environment:
  name: cae-shop
  consumptionOnly: true
  logs: none
apps:
  web:
    configuration:
      secrets:
        - { name: db, value: "password=${{ inputs.dbPassword }}" }
      ingress: { external: true, targetPort: 80 }
    template:
      containers:
        - name: main
          image: "nginx:${{ inputs.tag }}"
          resources: { cpu: 0.5, memory: 1Gi }
          args: ["${{ environment.defaultDomain }}"]
          env:
            - { name: V0, value: b }
            - { name: V1, value: b }
  api:
    configuration:
      secrets:
        - { name: db, value: "password=${{ inputs.dbPassword }}" }
      ingress: { external: false, targetPort: 80 }
    template:
      containers:
        - name: main
          image: "nginx:${{ inputs.tag }}"
          resources: { cpu: 0.5, memory: 1Gi }
          args: ["${{ environment.defaultDomain }}"]
          env:
            - { name: V0, value: b }
            - { name: V1, value: b }
