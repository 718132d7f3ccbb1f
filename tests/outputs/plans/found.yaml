# A project whose neighbours exist already.
stowplan: 1
name: shop
location: westeurope
environment: { name: cae-one, existing: true, resourceGroup: rg-platform }
registry: { name: imagesone, existing: true, resourceGroup: rg-platform }
identities:
  runtime: {}
apps:
  web:
    identities: [runtime]
    template: { containers: [{ name: web, image: "${{ registry.loginServer }}/web:1" }] }
jobs:
  task:
    configuration: { triggerType: Manual, replicaTimeout: 60 }
    template: { containers: [{ name: task, image: "busybox:1" }] }
