output-invalid:
  - error: { inputs.key: { secret: true }, outputs.key: "${{ inputs.key }}" }
    near: { inputs.key: {} }
    fixes: [Remove it]
  - error: { appInsights: {}, outputs.traces: "${{ appInsights.connectionString }}" }
    near: { outputs.traces: "${{ appInsights.id }}" }
    fixes: [Remove it]
  - error: { outputs.url: (no value) }
    near: { outputs.url: "${{ apps.web.url }}" }
    fixes: [Remove it]
  - error: { outputs: { web-url: a, webUrl: b } }
    near: { outputs.webUrl: ~ }
  - error: { outputs.azureLocation: a }
    near: { outputs: { region: a } }
    target: azd-bicep
    fixes: [Remove it]

input-terraform-invalid:
  - error: { inputs.host: { terraform: 'file("/etc/passwd")' }, app.tags.host: "${{ inputs.host }}" }
    near: { inputs.host.terraform: 'module.db.hosts["read"][0]' }
  - error: { inputs.host: { terraform: "local.a\n}\nresource \"x\" \"y\" {" }, app.tags.host: "${{ inputs.host }}" }
    near: { inputs.host.terraform: local.a }
  - error: { inputs.host: { terraform: each.key }, app.tags.host: "${{ inputs.host }}" }
    near: { inputs.host.terraform: var.key }
  - error: { inputs.host: { terraform: local.host, default: a }, app.tags.host: "${{ inputs.host }}" }
    near: { inputs.host.default: ~ }
    fixes: [Remove the values, Remove the reference]

enabled-unknown-at-plan:
  - warning: { inputs.on: { type: boolean, terraform: azurerm_search_service.main.local_authentication_enabled }, workload.enabled: "${{ inputs.on }}" }
    near: { inputs.on.terraform: var.has_search }

terraform-setting-elsewhere:
  - note: { ignoreTagChanges: true }
    near: { ignoreTagChanges: false }
    target: bicep
  - note: { ignoreTagChanges: true }
    near: { ignoreTagChanges: false }
    target: cloudastro
  - note: { inputs.host: { terraform: local.host }, app.tags.host: "${{ inputs.host }}" }
    near: { inputs.host.terraform: ~ }
    target: arm
