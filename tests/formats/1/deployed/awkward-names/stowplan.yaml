# Keys that are keywords in some target, or that collide once they are identifiers.
stowplan: 1
name: awkward
location: westeurope
inputs:
  count: { default: 1 }
  version: { default: "1.10" }
  my-value: { default: a }
  my_value: { default: b }
  myValue: { default: c }
  description: { default: d }
  web: { default: e }
  secretHint: { default: f }
identities:
  for: {}
apps:
  web:
    identities: [for]
    template:
      containers:
        - name: web
          image: "nginx:${{ inputs.version }}"
          args: ["${{ inputs.my-value }}", "${{ inputs.my_value }}", "${{ inputs.myValue }}", "${{ inputs.description }}", "${{ inputs.web }}", "${{ inputs.secretHint }}"]
      scale: { minReplicas: "${{ inputs.count }}" }
  resource:
    configuration: { ingress: { targetPort: 80 } }
    template: { containers: [{ name: a, image: nginx }] }
  Main:
    name: main-one
    configuration: { ingress: { targetPort: 80 } }
    template: { containers: [{ name: a, image: nginx }] }
  main:
    configuration: { ingress: { targetPort: 80 } }
    template: { containers: [{ name: a, image: nginx }] }
  location:
    configuration: { ingress: { targetPort: 80 } }
    template: { containers: [{ name: a, image: nginx }] }
jobs:
  web:
    name: web-job
    configuration: { triggerType: Manual, replicaTimeout: 60 }
    template: { containers: [{ name: a, image: nginx }] }
