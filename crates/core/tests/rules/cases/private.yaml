private-needs-subnet:
  - error: { services.db: { type: postgres, private: true }, network.subnetId: /subscriptions/0/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/spoke/subnets/apps }
    near: { network.endpointSubnetId: /subscriptions/0/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/spoke/subnets/endpoints }

private-network-settings:
  - error: { keyVault.private: true, network: { addressPrefix: 10.8.0.0/16, subnetPrefix: 10.8.0.0/23 } }
    near: { network.endpointSubnetPrefix: 10.8.2.0/24 }
  - error: { keyVault.private: true, network.subnetPrefix: 10.0.0.0/21 }
    near: { network.endpointSubnetPrefix: 10.0.8.0/24 }
  - error:
      keyVault.private: true
      network:
        subnetId: /subscriptions/0/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/spoke/subnets/apps
        endpointSubnetId: /subscriptions/0/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/spoke/subnets/endpoints
        privateDnsGroupId: rg-dns
    near: { network.privateDnsGroupId: /subscriptions/0/resourceGroups/rg-dns }

private-registry-tier:
  - error: { registry: { private: true, allowedIps: [203.0.113.7] } }
    near: { registry.sku: Premium }
    fixes: [Use Premium]

allowed-ips:
  - warning: { services.db: { type: postgres, allowedIps: [0.0.0.0/0] } }
    near: { services.db.allowedIps: [11.0.0.0/8] }
  - error: { services.db: { type: postgres, allowedIps: [10.1.2.3] } }
    near: { services.db.allowedIps: [11.1.2.3/32] }
  - error: { services.db: { type: postgres, allowedIps: [office] } }
    near: { services.db.allowedIps: [203.0.113.0/24] }
  - warning: { keyVault.allowedIps: [203.0.113.7] }
    near: { keyVault.private: true }
    fixes: [Remove it]

private-closed-to-deployer:
  - error: { inputs.key.secret: true, keyVault: { private: true, secrets: { key: "${{ inputs.key }}" } } }
    near: { keyVault.allowedIps: [203.0.113.7] }
    target: terraform
  - warning: { registry: { sku: Premium, private: true } }
    near: { registry.allowedIps: [203.0.113.7] }
  - error: { registry: { sku: Premium, private: true, allowedIps: [203.0.113.7] }, app.source.project: ./src, app.template.containers.0.image: ~ }
    near: { app.source.remoteBuild: false }
    target: azd-bicep
    fixes: [Build on the agent]

private-unreachable:
  - warning: { keyVault.private: true, network.privateDnsGroupId: /subscriptions/0/resourceGroups/rg-dns }
    near: { network.privateDnsGroupId: ~ }
  - note:
      keyVault.private: true
      network:
        subnetId: /subscriptions/0/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/spoke/subnets/apps
        endpointSubnetId: /subscriptions/0/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/spoke/subnets/endpoints
    near: { network.privateDnsGroupId: /subscriptions/0/resourceGroups/rg-dns }

private-scaler:
  - note: { services.files: { type: storage, queues: [jobs], private: true }, app.uses.files: { scaleOn: jobs } }
    near: { services.files.private: false }
