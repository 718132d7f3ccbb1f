stowplan: 1
name: imported
inputs:
  pullerName: { importedFrom: "take(uniqueString(resourceGroup().id), 4)" }
  dbPassword: { secret: true }
  tag: { default: "1.4", description: The tag of the café's images }
resourceGroup:
  existing: true
environment:
  name: shop-cae
  consumptionOnly: true
  logs: none
  daprComponents:
    state: { componentType: state.in-memory, version: v1 }
identities:
  puller:
    name: "id-${{ inputs.pullerName }}"
apps:
  web:
    identities: [puller]
    configuration:
      secrets:
        - { name: db, value: "password=${{ inputs.dbPassword }}" }
      ingress: { external: true, targetPort: 80 }
    template:
      containers:
        - name: main
          image: "nginx:${{ inputs.tag }}"
          resources: { cpu: 0.5, memory: 1Gi }
          args: ["-c", "echo one\necho two"]
          env:
            - { name: API, value: "8080" }
            - { name: LEVEL, value: info }
            - { name: WEB, value: "80" }
  api:
    identities: [puller]
    configuration:
      secrets:
        - { name: db, value: "password=${{ inputs.dbPassword }}" }
      ingress: { external: false, targetPort: 8080 }
    template:
      containers:
        - name: main
          image: "nginx:${{ inputs.tag }}"
          resources: { cpu: 0.5, memory: 1Gi }
          args: ["-c", "echo one\necho two"]
          env:
            - { name: API, value: "8080" }
            - { name: LEVEL, value: info }
            - { name: WEB, value: "80" }
