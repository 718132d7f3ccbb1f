delivery-invalid:
  - error: { pipeline.github: shop, state.storageAccount: stshop }
    near: { pipeline.github: acme/shop }
  - error: { pipeline.github: "https://github.com/acme/shop.git", state.storageAccount: stshop }
    near: { pipeline.github: Acme-1/shop.web_2 }
    fixes: [Use acme/shop]
  - error: { pipeline: { github: acme/shop, branch: "main' || 'a" }, state.storageAccount: stshop }
    near: { pipeline.branch: release/2 }
  - error: { pipeline: { github: acme/shop, branch: refs/heads/main }, state.storageAccount: stshop }
    near: { pipeline.branch: main }
  - error: { pipeline: { github: acme/shop, folder: ../infra }, state.storageAccount: stshop }
    near: { pipeline.folder: deploy/infra }
  - error: { pipeline: { github: acme/shop, runner: "a, b" }, state.storageAccount: stshop }
    near: { pipeline.runner: self-hosted }
  - error: { state.storageAccount: st-shop }
    near: { state.storageAccount: stshop }
  - error: { pipeline.github: acme/shop, state.storageAccount: stshop, stages: { dev: {}, dev-plan: {} } }
    near: { stages: { dev: {}, prod-plan: {} } }

delivery-target:
  - target: arm
    warning: { pipeline.github: acme/shop }
    near: { pipeline: ~ }
  - target: bicep
    note: { state.storageAccount: stshop }
    near: { state: ~ }

pipeline-state:
  - target: terraform
    error: { pipeline.github: acme/shop }
    near: { state.storageAccount: stshop }
    fixes: [Add the state]

run-before-cycle:
  - error: { pipeline.github: acme/shop, state.storageAccount: stshop, job.runBefore: [task] }
    near: { job.runBefore: [web] }
  - error:
      pipeline.github: acme/shop
      state.storageAccount: stshop
      job.runBefore: [seed]
      jobs.seed:
        runBefore: [web, task]
        configuration: { triggerType: Manual, replicaTimeout: 600 }
        template: { containers: [{ name: main, image: "ghcr.io/acme/seed:1.0" }] }
    near: { jobs.seed.runBefore: [web] }

run-before-without-pipeline:
  - warning: { job.runBefore: [web] }
    near: { pipeline.github: acme/shop, state.storageAccount: stshop }

delivery-unknown-name:
  - error: { pipeline: { github: acme/shop, approve: [prd] }, state.storageAccount: stshop, stages: { prod: {} } }
    near: { pipeline.approve: [prod] }
    fixes: [Use prod]
  - error: { pipeline: { github: acme/shop, approve: [production] }, state.storageAccount: stshop }
    near: { pipeline.approve: ~ }
  - error: { pipeline.github: acme/shop, state.storageAccount: stshop, job.runBefore: [wbe] }
    near: { job.runBefore: [web] }
    fixes: [Use web]

delivery-group-shared:
  - error: { state: { storageAccount: stshop, resourceGroup: rg-ours }, resourceGroup.name: RG-ours }
    near: { resourceGroup.existing: true }
    fixes: [Use the default]
  - error: { pipeline.github: acme/shop, state.storageAccount: stshop, stages: { delivery: {} } }
    near: { stages: { prod: {} } }

pipeline-cannot-build:
  - error: { pipeline.github: acme/shop, state.storageAccount: stshop, registry.name: crshop, app.source.project: ../web }
    near: { pipeline.folder: infra }
  - target: azd-bicep
    error: { pipeline.github: acme/shop, registry.name: crshop, app.source.project: web, app.blueGreen: true }
    near: { app.blueGreen: ~ }
  - target: bicep
    note: { pipeline.github: acme/shop, registry.name: crshop, app.source.project: web, app.imageOwner: pipeline }
    near: { app.imageOwner: ~ }
    fixes: [Remove it]

pipeline-wait:
  - warning:
      pipeline.github: acme/shop
      state.storageAccount: stshop
      job.runBefore: [web]
      job.configuration.replicaTimeout: 18001
    near: { job.configuration.replicaTimeout: 18000 }

pipeline-may-grant-all:
  - warning:
      pipeline.github: acme/shop
      state.storageAccount: stshop
      identities.ours.grants: [{ role: Owner, scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/a }]
    near: { identities.ours.grants.0.role: Reader }
