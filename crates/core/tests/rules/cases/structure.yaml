format-version:
  - error: { stowplan: 2 }
    near: { stowplan: 1 }

value-type:
  - error: { ingress.targetPort: 80a }
    near: { ingress.targetPort: "80" }
  - error: { container.resources: { cpu: 250m, memory: 0.5Gi } }
    near: { container.resources.cpu: 0.25 }
    fixes: [Use 0.25!]
  - error: { container.command: run }
    near: { container.command: [run] }
    fixes: [Make it a list of one]
  - error: { ingress.external: public }
    near: { ingress.external: "True" }
  - error: { workload.identities: [""] }
    near: { workload.identities: [system] }
    fixes: [Remove it]
  - error: { container.env: [~] }
    near: { container.env: [] }
    fixes: [Remove it]

value-required:
  - error: { stowplan: ~ }
    near: { stowplan: 1 }
    fixes: [Add it!]
  - error: { trigger.replicaTimeout: ~ }
    near: { trigger.replicaTimeout: 1 }
  - error: { template.containers: [] }
    near: { template.containers: [{ name: a, image: nginx }] }
  - error: { container.name: "" }
    near: { container.name: a }
  - error: { ingress.corsPolicy: { maxAge: 60 } }
    near: { ingress.corsPolicy.allowedOrigins: ["*"] }

unknown-key:
  - error: { container.imgae: nginx, container.image: ~ }
    near: { container.imgae: ~, container.image: nginx }
    fixes: [Rename to image]
  - error: { ingress.external_enabled: true, ingress.external: ~ }
    near: { ingress.external_enabled: ~ }
    fixes: [Rename to external!]
  - error: { app.template.minReplicas: 1, scale: ~, ingress: ~ }
    near: { app.template.minReplicas: ~, scale.minReplicas: 1 }
    fixes: [Move into scale]
  - error: { main.probes: [{ type: Startup, exec: { command: [ls] } }] }
    near: { main.probes: [{ type: Startup, tcpSocket: { port: 8080 } }] }
    fixes: [Remove the probe]
  - error: { trigger.ingress: { targetPort: 80 } }
    near: { trigger.ingress: ~ }
    fixes: [Remove it]
  - error:
      configuration.secret: [{ name: db, keyVaultUrl: "https://kv.vault.azure.net/secrets/db", identity: runtime }]
      identities.runtime: {}
      workload.identities: [runtime]
      container.env: [{ name: DB, secretRef: db }]
    near: { configuration.secret: ~, container.env: ~ }
    fixes: [Rename to secrets!]

value-option:
  - error: { ingress.transport: htp }
    near: { ingress.transport: HTTP }
    fixes: [Use http]
  - warning: { app.configuration.activeRevisionsMode: Labels }
    near: { app.configuration.activeRevisionsMode: multiple }
  - error: { app.configuration.activeRevisionsMode: Labels }
    near: { app.configuration.activeRevisionsMode: multiple }
    target: terraform
  - error: { inputs.transport.default: Http, ingress.transport: "${{ inputs.transport }}" }
    near: { inputs.transport.default: http }
    target: terraform
    fixes: [Use http!]

value-range:
  - error: { ingress.targetPort: 65536 }
    near: { ingress.targetPort: 65535 }
    fixes: [Use 65535]
  - error: { scale.maxReplicas: 0 }
    near: { scale.maxReplicas: 1 }
    fixes: [Use 1]
  - error: { scale.maxReplicas: 1001 }
    near: { scale.maxReplicas: 300 }
    target: terraform
    fixes: [Use 300]
  - error: { main.probes: [{ type: Liveness, tcpSocket: { port: 8080 }, failureThreshold: 241 }] }
    near: { main.probes.0.failureThreshold: 30 }
    target: terraform
    fixes: [Use 30]
  - error: { main.probes: [{ type: Liveness, tcpSocket: { port: 8080 }, successThreshold: 11 }] }
    near: { main.probes.0.successThreshold: 1 }
    fixes: [Use 1]
  - error: { main.probes: [{ type: Liveness, tcpSocket: { port: 8080 }, initialDelaySeconds: 61 }] }
    near: { main.probes.0.initialDelaySeconds: 60 }
    fixes: [Use 60]
  - error: { trigger.replicaTimeout: 0 }
    near: { trigger.replicaTimeout: 1 }
    fixes: [Use 1]

value-range-unusual:
  - warning: { app.configuration.maxInactiveRevisions: 101 }
    near: { app.configuration.maxInactiveRevisions: 100 }
    fixes: [Use 100]
  - error: { app.configuration.maxInactiveRevisions: 101 }
    near: { app.configuration.maxInactiveRevisions: 0 }
    target: terraform
    fixes: [Use 100]

value-range-azurerm:
  - error: { scale.maxReplicas: 301 }
    near: { app.provider: azapi }
    target: terraform
    fixes: [Use 300, Render web with azapi]
  - error: { app.template.terminationGracePeriodSeconds: 601 }
    near: { app.template.terminationGracePeriodSeconds: 600 }
    target: terraform
    fixes: [Use 600, Render web with azapi]

exactly-one-kind:
  - error: { main.probes: [{ type: Liveness }] }
    near: { main.probes.0.tcpSocket.port: 8080 }
  - error: { main.probes: [{ type: Liveness, tcpSocket: { port: 8080 }, httpGet: { port: 8080 } }] }
    near: { main.probes.0.tcpSocket: ~ }
    fixes: [Keep httpGet]
  - error: { scale.rules: [{ name: load }] }
    near: { scale.rules.0.http: {} }

import-incomplete:
  - warning: { container.env: [{ "...": var.env }] }
    near: { container.env: [] }
    fixes: [Mark it complete]

ignore-invalid:
  - warning: { ignore.trafic-sum: Known }
    near: { ignore: { traffic-sum: Known } }
  - warning: { workload.ignore.traffic-sum: "" }
    near: { workload.ignore.traffic-sum: Known }
  - warning: { ignore.value-type: Known }
    near: { ignore: { value-range: Known } }

key-format:
  - error: { identities: { 1st: {} }, workload.identities: [1st] }
    near: { identities: { first: {} }, workload.identities: [first] }
    fixes: [Rename to value1st]
  - error: { stages: { prod: {}, Prod: {} } }
    near: { stages: { prod: {}, preProd: {} } }
    fixes: [Rename to prod2]

reference-invalid:
  - error: { container.env: [{ name: A, value: "${{ inputs.colour" }] }
    near: { container.env.0.value: "${HOME}" }
    fixes: [Take it as plain text]
  - error: { container.env: [{ name: A, value: "${{ inputs.colour }}" }] }
    near: { inputs.colour: {} }
    fixes: [Declare it]
  - error: { container.env: [{ name: A, value: "${{ registry.loginServer }}" }] }
    near: { registry: {} }
  - error: { ingress.external: "${{ apps.web.url }}" }
    near: { ingress.external: true }
  - error: { tags.domain: "${{ environment.defaultDomain }}" }
    near: { tags.domain: "${{ stage }}" }

input-value-type:
  - error: { inputs.count: { type: number, default: many }, tags.count: "${{ inputs.count }}" }
    near: { inputs.count.default: 1.5 }

stage-input-undefined:
  - error: { inputs.tag: {}, tags.tag: "${{ inputs.tag }}", stages.prod.inputs: { tags: a } }
    near: { stages.prod.inputs: { tag: a } }
    fixes: [Rename to tag]
  - error: { stages.prod.inputs: { colour: red } }
    near: { inputs.colour: {} }
    fixes: [Declare it]

input-unused:
  - note: { inputs.colour.default: red }
    near: { tags.colour: "${{ inputs.colour }}" }
    fixes: [Remove it]
