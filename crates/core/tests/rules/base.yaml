# What every case is laid over. It has no finding in any target.
stowplan: 1
name: shop
ignore:
  environment-mode-unnamed: Most cases are not about the environment.
  cloudastro-sends-differently: Nor about the module.
apps:
  web:
    configuration:
      ingress: { external: false, targetPort: 8080 }
    template:
      containers:
        - { name: main, image: "ghcr.io/acme/web:1.0", resources: { cpu: 0.5, memory: 1Gi } }
      scale: { minReplicas: 1 }
jobs:
  task:
    configuration: { triggerType: Manual, replicaTimeout: 600 }
    template:
      containers:
        - { name: main, image: "ghcr.io/acme/task:1.0", resources: { cpu: 0.5, memory: 1Gi } }
