resource-id-format:
  - error: { environment.id: /subscriptions/0/resourceGroups/rg/providers/Microsoft.App/containerApps/a }
    near: { environment.id: /subscriptions/0/resourceGroups/rg/providers/Microsoft.App/managedEnvironments/a }
  - warning: { inputs.id.default: "", environment.id: "${{ inputs.id }}" }
    near: { inputs.id: {} }
  - error: { network.subnetId: /subscriptions/0/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/a }
    near:
      network.subnetId: /subscriptions/0/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/a/subnets/b

setting-on-existing:
  - warning: { environment: { name: cae-shared, existing: true }, environment.daprTracing: true }
    near: { environment.daprTracing: ~ }
    fixes: [Remove it]
  - warning: { registry: { name: acmeimages, resourceGroup: rg-platform } }
    near: { registry.existing: true }
    fixes: [It exists already]

profile-undefined:
  - error:
      environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
      workload.workloadProfileName: D4
    near: { workload.workloadProfileName: big }
    fixes: [Use big]
  - error: { workload.workloadProfileName: big }
    near: { environment: { name: cae-shared, existing: true } }
    fixes: [Use Consumption]
  - warning:
      environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
      workload.workloadProfileName: Big
    near: { workload.workloadProfileName: consumption }
    fixes: [Use big]
  - error: { environment.consumptionOnly: true, workload.workloadProfileName: big }
    near: { workload.workloadProfileName: "" }
    fixes: [Remove it]
  - warning: { environment.consumptionOnly: true, workload.workloadProfileName: Consumption }
    near: { environment.consumptionOnly: false }
    fixes: [Remove it]

profiles-in-consumption-only:
  - error:
      environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
      workload.workloadProfileName: big
      main.resources.memory: 6Gi
      environment.consumptionOnly: true
    near: { environment.consumptionOnly: false }
    fixes: [Use workload profiles]
  - error: { environment: { consumptionOnly: true, infrastructureResourceGroup: rg-infra } }
    near: { environment.consumptionOnly: ~ }
    target: terraform
    fixes: [Use workload profiles]

profile-consumption-name:
  - error: { environment.workloadProfiles: [{ name: default, workloadProfileType: Consumption }] }
    near: { environment.workloadProfiles.0.name: Consumption }
    fixes: [Rename it]
  - error:
      environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
      environment.workloadProfiles.0.name: Consumption
    near: { environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }] }

profile-node-counts:
  - error:
      environment.workloadProfiles: [{ name: gpu, workloadProfileType: Consumption-GPU-NC8as-T4, maximumCount: 1 }]
    near: { environment.workloadProfiles.0.maximumCount: ~ }
    fixes: [Remove them!]
  - warning:
      environment.workloadProfiles: [{ name: Consumption, workloadProfileType: Consumption, maximumCount: 1 }]
    near: { environment.workloadProfiles.0.maximumCount: 0 }
    fixes: [Remove them!]
  - warning:
      environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
      environment.workloadProfiles.0.minimumCount: 3
    near: { environment.workloadProfiles.0.minimumCount: 2 }
    fixes: [Use 3]

profile-type-azurerm:
  - error: { environment.workloadProfiles: [{ name: gpu, workloadProfileType: Consumption-GPU-NC8as-T4 }] }
    near: { environment.workloadProfiles: [{ name: gpu, workloadProfileType: NC24-A100, maximumCount: 1 }] }
    target: terraform
    fixes: [Render environment with azapi]

profile-availability:
  - note: { environment.workloadProfiles: [{ name: gpu, workloadProfileType: NC24-A100, maximumCount: 1 }] }
    near: { environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }] }

dapr-tracing-needs-insights:
  - error: { environment.daprTracing: true }
    near: { appInsights: {} }
    fixes: [Add it]

environment-needs-subnet:
  - error: { environment.zoneRedundant: true }
    near: { network: {} }
    fixes: [Add a network]
  - error: { environment.internal: true, ingress.external: true }
    near: { environment.internal: false }
    fixes: [Add a network]

internal-with-public-access:
  - error: { network: {}, ingress.external: true, environment: { internal: true, dnsZone: true, publicNetworkAccess: Enabled } }
    near: { environment.internal: false }
    target: terraform
    fixes: [Disable it]

internal-environment-unreachable:
  - note: { network: {}, environment.internal: true }
    near: { ingress.external: true }
    fixes: [Open it to the network]

zone-redundancy-single-replica:
  - note: { network: {}, environment.zoneRedundant: true }
    near: { scale.minReplicas: 2 }

subnet-range:
  - error: { network.subnetPrefix: 10.0.0.0/28 }
    near: { network.subnetPrefix: 10.0.0.0/27 }
  - warning: { environment.consumptionOnly: true, network.subnetPrefix: 10.0.0.0/24 }
    near: { network.subnetPrefix: 10.0.0.0/23 }
  - error: { network: { addressPrefix: 172.16.0.0/12, subnetPrefix: 172.30.0.0/23 } }
    near: { network.subnetPrefix: 172.29.0.0/23 }
  - error: { network.subnetPrefix: 10.1.0.0/23 }
    near: { network.addressPrefix: 10.0.0.0/8 }
  - warning: { network.subnetPrefix: 10.0.1.0/23 }
    near: { network.subnetPrefix: 10.0.2.0/23 }
  - error: { network.subnetPrefix: 10.0.0.0 }
    near: { network.subnetPrefix: 10.0.0.0/16 }

subnet-capacity:
  - warning: { network.subnetPrefix: 10.0.0.0/27, scale.maxReplicas: 91 }
    near: { scale.maxReplicas: 90 }

dapr-not-enabled:
  - warning: { app.configuration.dapr.appId: web }
    near: { app.configuration.dapr.enabled: false }
    fixes: [Enable it]

dapr-app-id-format:
  - warning: { app.configuration.dapr: { enabled: true, appId: Shop.Web } }
    near: { app.configuration.dapr.appId: shop-web }
    fixes: [Rename to shop-web]

dapr-app-id-duplicate:
  - error:
      app.configuration.dapr.enabled: true
      apps.other: { template: { containers: [{ name: main, image: nginx }], scale: { minReplicas: 1 } } }
      apps.other.configuration.dapr: { enabled: true, appId: web }
    near: { apps.other.configuration.dapr.enabled: false }

dapr-port-sidecar:
  - warning: { app.configuration.dapr.enabled: true, app.configuration.dapr.appPort: 3500 }
    near: { app.configuration.dapr.appPort: 3000 }
  - warning: { app.configuration.dapr.enabled: true, ingress.targetPort: 3500 }
    near: { app.configuration.dapr.enabled: false }
  - warning:
      app.configuration.dapr.enabled: true
      app.template.containers.0.env: [{ name: DAPR_GRPC_PORT, value: "50002" }]
    near: { app.template.containers.0.env.0.value: "50001" }
    fixes: [Remove it]

dapr-health-timeout:
  - warning:
      app.configuration.dapr.enabled: true
      app.configuration.dapr.appHealth: { probeIntervalSeconds: 1, probeTimeoutMilliseconds: 1000 }
    near: { app.configuration.dapr.appHealth.probeTimeoutMilliseconds: 999 }

dapr-actors-scale-zero:
  - warning:
      app.configuration.dapr.enabled: true
      scale.minReplicas: 0
      environment.daprComponents.state: { componentType: state.redis, scopes: [web] }
      environment.daprComponents.state.metadata: [{ name: actorStateStore, value: "true" }]
    near: { environment.daprComponents.state.metadata.0.value: "false" }
    fixes: [Keep one replica]

dapr-scope-unknown:
  - warning:
      environment.daprComponents.state: { componentType: state.redis, scopes: [web] }
      app.configuration.dapr: { enabled: true, appId: front }
    near: { environment.daprComponents.state.scopes: [front] }
    fixes: [Use front]
  - warning:
      environment.daprComponents.state: { componentType: state.redis, scopes: [web, deleted] }
      app.configuration.dapr: { enabled: true }
    near: { environment.daprComponents.state.scopes: [web] }

dapr-init-timeout-format:
  - error:
      environment.daprComponents.state: { componentType: state.redis, scopes: [web] }
      environment.daprComponents.state.initTimeout: 1m30s
    near: { environment.daprComponents.state.initTimeout: 90s }
    target: terraform

neighbour-empty:
  - warning: { registry: (no value) }
    near: { registry: {} }
    fixes: [Create it, Remove the key]

existing-in-new-group:
  - warning: { environment: { existing: true, name: cae-platform } }
    near: { environment.resourceGroup: rg-platform }
    fixes: [The project's group exists already]
  - warning: { environment: { existing: true, name: cae-platform }, adopt.leave: [azurerm_dns_zone.old] }
    near: { adopt.resources: { azurerm_resource_group.main: azurerm_resource_group.old } }
    fixes: [The project's group exists already]
