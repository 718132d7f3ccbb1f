delivery-invalid:
  - error: { pipeline.github: shop, state.storageAccount: stshop }
    near: { pipeline.github: acme/shop }
  - error: { pipeline.github: "https://github.com/acme/shop.git", state.storageAccount: stshop }
    near: { pipeline.github: Acme-1/shop.web_2 }
    fixes: [Use acme/shop]
  - error: { pipeline: { github: acme/shop, branch: "main' || 'a" }, state.storageAccount: stshop }
    near: { pipeline.branch: release/2 }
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
