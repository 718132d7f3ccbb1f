azurerm-empty-item:
  - error: { app.template.containers.0.args: [--save, ""] }
    near: { app.template.containers.0.args: [--save, "900 1"] }
    target: terraform
    fixes: [Render web with azapi]

azurerm-drops-key:
  - error:
      scale.rules: [{ name: cpu, custom: { type: external, metadata: { scalerAddress: "a:1", "%share": "1" } } }]
    near: { app.provider: azapi }
    target: terraform
    fixes: [Render web with azapi]

environment-mode-unnamed:
  - note: { ignore: ~ }
    near: { environment.provider: azapi }
    target: terraform
    fixes: [Render environment with azapi]
  - warning: { ignore: ~, network: {}, environment.consumptionOnly: true }
    near: { environment.provider: azapi }
    target: terraform
    fixes: [Render environment with azapi]

cloudastro-sends-differently:
  - note: { ignore.cloudastro-sends-differently: ~ }
    near: { app.provider: azapi }
    target: cloudastro
    fixes: [Render web with azapi]
  - warning: { ignore.cloudastro-sends-differently: ~, app.configuration.activeRevisionsMode: Multiple }
    near: { app.provider: azapi }
    target: cloudastro
    fixes: [Render web with azapi]

stage-loaded-everywhere:
  - error: { stages: { terraform: {}, prod: {} } }
    near: { stages.prod: ~ }
    target: terraform
    fixes: [Rename to tf]

certificate-name-azurerm:
  - error:
      inputs.host: { default: WWW.shop.example }
      ingress.external: true
      ingress.customDomains: [{ name: "${{ inputs.host }}" }]
    near: { inputs.host.default: www.shop.example }
    target: terraform

azd-variable-taken:
  - error: { name: web, inputs.url: { default: a }, app.tags.home: "${{ inputs.url }}", app.source.project: ./src, app.template.containers.0.image: ~ }
    near: { name: shop }
    target: azd-bicep

marketplace-name-refused:
  - error: { outputs.passwordPage: "${{ apps.web.url }}/reset" }
    near: { outputs.passwordPage: ~, outputs.resetPage: "${{ apps.web.url }}/reset" }
    target: marketplace

template-limits:
  - error:
      app.configuration.ingress: ~
      outputs:
        { o0: a, o1: a, o2: a, o3: a, o4: a, o5: a, o6: a, o7: a, o8: a, o9: a, o10: a, o11: a, o12: a,
          o13: a, o14: a, o15: a, o16: a, o17: a, o18: a, o19: a, o20: a, o21: a, o22: a, o23: a, o24: a, o25: a,
          o26: a, o27: a, o28: a, o29: a, o30: a, o31: a, o32: a, o33: a, o34: a, o35: a, o36: a, o37: a, o38: a,
          o39: a, o40: a, o41: a, o42: a, o43: a, o44: a, o45: a, o46: a, o47: a, o48: a, o49: a, o50: a, o51: a,
          o52: a, o53: a, o54: a, o55: a, o56: a, o57: a, o58: a, o59: a, o60: a, o61: a, o62: a, o63: a, o64: a }
    near: { outputs.o0: ~, outputs.o1: ~ }
    target: bicep
