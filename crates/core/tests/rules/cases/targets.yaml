azurerm-cannot-express:
  - error: { ingress.stickySessions.affinity: sticky }
    near: { ingress.stickySessions.affinity: none }
    target: terraform
    fixes: [Render web with azapi]
  - error: { workload.identities: [system], configuration.identitySettings: [{ identity: system, lifecycle: None }] }
    near: { workload.provider: azapi }
    target: terraform
    fixes: [Render web with azapi]
  - error: { scale.rules: [{ name: load, http: { metadata: { window: 30 } } }] }
    near: { scale.rules.0.http.metadata: { concurrentRequests: 30 } }
    target: terraform
    fixes: [Render web with azapi]

azurerm-sends-differently:
  - warning: { app.template.terminationGracePeriodSeconds: 0 }
    near: { app.template.terminationGracePeriodSeconds: 1 }
    target: terraform
    fixes: [Render web with azapi]
  - warning: { ingress.external: true, ingress.customDomains: [{ name: www.shop.example }] }
    near: { app.provider: azapi }
    target: terraform
    fixes: [Render web with azapi]
  - warning: { ingress.transport: tcp, scale.rules: [{ name: load, tcp: {} }] }
    near: { app.provider: azapi }
    target: terraform
    fixes: [Render web with azapi]
  - note:
      ingress.ipSecurityRestrictions: [{ name: a, action: Deny, ipAddressRange: 10.0.0.1 }]
      ingress.ipSecurityRestrictions.0.description: A crawler
    near: { ingress.ipSecurityRestrictions: [{ name: a, action: Deny, ipAddressRange: 10.0.0.1 }] }
    target: terraform
    fixes: [Render web with azapi]

azurerm-certificate-id:
  - error:
      ingress.customDomains: [{ name: www.shop.example, bindingType: SniEnabled }]
      ingress.customDomains.0.certificateId:
        /subscriptions/0/resourceGroups/rg/providers/Microsoft.App/managedEnvironments/a/managedCertificates/c
    near:
      ingress.customDomains.0.certificateId:
        /subscriptions/0/resourceGroups/rg/providers/Microsoft.App/managedEnvironments/a/certificates/c
    target: terraform
    fixes: [Render web with azapi]

cloudastro-cannot-express:
  - error: { job.imageOwner: pipeline }
    near: { job.imageOwner: ~, app.imageOwner: pipeline }
    target: cloudastro
    fixes: [Render web with azapi]
  - error: { scale: { cooldownPeriod: 60 } }
    near: { scale.cooldownPeriod: 300 }
    target: cloudastro
    fixes: [Render web with azapi]

azd-cannot-express:
  - warning: { workload.source.project: ./src, workload.enabled: false }
    near: { workload.enabled: true }
    target: azd-bicep
  - warning: { inputs.tag: {}, tags.tag: "${{ inputs.tag }}", stages: { dev: {}, prod: { inputs: { tag: a } } } }
    near: { stages.dev.inputs.tag: b }
    target: azd-terraform
  - warning: { app.source.project: ./web, app.blueGreen: true }
    near: { app.source: ~ }
    target: azd-bicep

marketplace-cannot-express:
  - warning: { inputs.tag.default: a, tags.tag: "${{ inputs.tag }}", stages.prod.inputs.tag: b }
    near: { stages.prod: {} }
    target: marketplace
  - warning: { registry: { name: acmeimages, existing: true, resourceGroup: rg-platform } }
    near: { registry: { name: acmeimages } }
    target: marketplace
  - error: { inputs.passwordHint: {}, tags.hint: "${{ inputs.passwordHint }}" }
    near: { inputs.passwordHint.type: boolean }
    target: marketplace
  - note: { location: westeurope }
    near: { location: ~ }
    target: marketplace

setting-for-other-target:
  - note: { workload.source.project: ./src }
    near: { workload.source: ~ }
    target: terraform
  - note: { workload.timeouts.create: 45m }
    near: { workload.timeouts: ~ }
    target: bicep
