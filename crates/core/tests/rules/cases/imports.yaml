import-changes-deployment:
  - error: { importChanges.project: ["`zone` is `1` in your files, but the definition lacks it."] }
    near: { importChanges: ~ }
    fixes: [Accept the change]
  - error: { registry: { name: crshop, sku: Basic }, importChanges.registry: ["`identity` is not carried."] }
    near: { importChanges: ~ }
    fixes: [Accept the change, "Leave it outside, as it is"]

adopt-invalid:
  - error: { adopt.leave: ["module.search }"] }
    near: { adopt.leave: [module.search] }
  - error: { adopt.backend: { type: azurerm, settings: { access_key: c2VjcmV0c2VjcmV0c2VjcmV0 } } }
    near: { adopt.backend.settings: { key: shop.tfstate } }
    fixes: [Remove it]

adopt-address:
  - error: { adopt.resources: { azurerm_container_app.gone: azurerm_container_app.old } }
    near: { adopt.resources: { azurerm_resource_group.main: azurerm_resource_group.old } }
    fixes: [Leave it running, Let it be destroyed]
  - error: { adopt.leave: [azurerm_resource_group.main] }
    near: { adopt.leave: [azurerm_resource_group.shared] }

adopt-target:
  - error: { adopt.leave: [module.search] }
    near: { adopt: ~ }
    target: azapi
    fixes: [Deploy anew]

input-outside-limits:
  - error: { inputs.size: { default: huge, allowed: [small, large] }, tags.size: "${{ inputs.size }}" }
    near: { inputs.size.default: large }
  - error: { inputs.size: { default: 10, maximum: 9 }, tags.size: "${{ inputs.size }}" }
    near: { inputs.size.default: 9 }

item-cannot-be-switched:
  - error: { apps.other.template.containers: [{ name: main, image: "nginx:1.29", enabled: true }] }
    near: { apps.other.template.containers: [{ name: main, image: "nginx:1.29" }] }
    fixes: [Remove it]
  - error: { services.db: { type: sql, databases: [{ name: shop, enabled: true }] }, workload.uses.db: write }
    near: { services.db.databases: [main, { name: shop, enabled: true }] }
    fixes: [Remove it]
  - error:
      sharedEnv.logging: [{ name: LEVEL, value: info }]
      workload.sharedEnv: [logging]
      main.env: [{ name: LEVEL, value: debug, enabled: true }]
    near: { main.env: [{ name: TRACE, value: debug, enabled: true }] }
    fixes: [Remove it]

identity-switched-off:
  - error:
      inputs.isOn: { default: true }
      identities.extra: { enabled: "${{ inputs.isOn }}" }
      apps.other: { identities: [extra], template: { containers: [{ name: main, image: "nginx:1.29" }] } }
    near: { apps.other.enabled: "${{ inputs.isOn }}" }
    fixes: [Always deploy the identity]

other-subnet-invalid:
  - error: { network.otherSubnets: { tools: 10.0.1.0/24 } }
    near: { network.otherSubnets: { tools: 10.0.4.0/24 } }
