# Backing services that nothing guards, so that a plan can destroy them.
stowplan: 1
name: shop
location: westeurope
inputs:
  unique: { default: ab12 }
  isOn: { default: true }
network: {}
services:
  db: { type: postgres, databases: [shop, audit], storageGb: 64, protect: false }
  ledger: { type: postgres, auth: identity, protect: false }
  files: { type: storage, containers: [uploads], queues: [resize], private: true, protect: false }
  bus: { type: serviceBus, queues: [orders], topics: [{ name: events, subscriptions: [mail] }] }
  cache: { type: redis, enabled: "${{ inputs.isOn }}" }
apps:
  api:
    uses:
      db: write
      ledger: { prefix: LEDGER }
      files: { access: write, only: uploads }
      bus: { access: receive, scaleOn: orders }
      cache: write
    template:
      containers: [{ name: api, image: "nginx:1" }]
