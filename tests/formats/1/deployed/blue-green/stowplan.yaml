# Blue/green releases
# Stage a release with no traffic, shift some to it, then promote it or roll back. The README has the commands.
stowplan: 1
name: checkout
location: westeurope

inputs:
  tag: { default: "1.0.0", description: The image tag of the newest release. }

apps:
  web:
    blueGreen: true
    configuration:
      ingress: { external: true, targetPort: 8080 }
    template:
      containers:
        - name: web
          image: "ghcr.io/acme/checkout:${{ inputs.tag }}"
      scale: { minReplicas: 1 }
