moved-from-invalid:
  - error: { workload.movedFrom: "a b", workload.name: kept }
    near: { workload.movedFrom: a-b }
    fixes: [Remove it]
  - error: { app.movedFrom: "azurerm_container_app.old }", app.name: web }
    near: { app.movedFrom: "oldest, old" }
    fixes: [Remove it]
  - error: { app.movedFrom: web }
    near: { app.movedFrom: Web }
    fixes: [Remove it]
  - error: { identities: { one: { movedFrom: two, name: id-one }, two: {} }, app.identities: [one, two], app.ignore: { identity-client-id-missing: Not used. } }
    near: { identities.one.movedFrom: three }
    fixes: [Remove it]
  - error: { app.movedFrom: "a, b, c, d, e, f, g, h, i", app.name: web }
    near: { app.movedFrom: "a, b, c, d, e, f, g, h" }
    fixes: [Remove it]

rename-replaces:
  - note: { app.movedFrom: site }
    near: { app.name: site }
    fixes: [Keep the name site, Accept the new name]

keys-alike:
  - warning:
      inputs: { my-tag: { default: a }, myTag: { default: b } }
      app.tags: { a: "${{ inputs.my-tag }}", b: "${{ inputs.myTag }}" }
    near: { inputs.myTag: ~, inputs.yourTag: { default: b }, app.tags.b: "${{ inputs.yourTag }}" }
    fixes: [Rename to myTag2]
  - warning:
      jobs.Task:
        name: other
        configuration: { triggerType: Manual, replicaTimeout: 600 }
        template: { containers: [{ name: main, image: "ghcr.io/acme/task:1.0" }] }
    near: { jobs.Task: ~ }
    fixes: [Rename to task2]
