stowplan: 1
name: samples
importChanges:
  identities.puller:
    - The module `br/public:avm/res/managed-identity/user-assigned-identity` deploys it, with defaults that are not known.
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
sharedEnv:
  common:
    - { name: API, value: "8080" }
    - { name: LEVEL, value: info }
    - { name: WEB, value: "80" }
apps:
  web:
    identities: [puller]
    sharedEnv: [common]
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
  api:
    identities: [puller]
    sharedEnv: [common]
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
outputs:
  host: "${{ apps.web.host }}"
