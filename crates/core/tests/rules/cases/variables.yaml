env-name-format:
  - error: { container.env: [{ name: "Logging:Level", value: a }] }
    near: { container.env.0.name: Logging.level-1 }
    fixes: [Rename to Logging__Level]
  - error: { container.env: [{ name: "LEVEL ", value: a }] }
    near: { container.env.0.name: LEVEL }
    fixes: [Rename to LEVEL]
  - error: { sharedEnv.common: [{ name: 2FA, value: a }], workload.sharedEnv: [common] }
    near: { sharedEnv.common.0.name: _2FA }
    fixes: [Rename to _2FA]

env-value-and-secret:
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      container.env: [{ name: DB, value: a, secretRef: db }]
    near: { container.env.0.value: "" }
    fixes: [Remove the value]

env-shadows-builtin:
  - warning: { container.env: [{ name: CONTAINER_APP_NAME, value: a }] }
    near: { container.env.0.name: CONTAINER_APP_COLOUR }
    fixes: [Remove it]

env-double-dollar:
  - warning: { container.env: [{ name: MARK, value: a$$b }] }
    near: { container.env.0.value: a$$$$b$c }

cli-syntax-in-value:
  - warning:
      scale.rules: [{ name: jobs, custom: { type: redis, metadata: { address: "secretref:cache", listName: jobs } } }]
    near: { scale.rules.0.custom.metadata.address: "cache.example.com:6379" }
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      container.env: [{ name: DB_PASSWORD, value: "secretref:db" }]
    near: { container.env: [{ name: DB_PASSWORD, secretRef: db }] }
    fixes: [Refer to the secret!]
  - warning: { container.env: [{ name: DB, value: "secretref:db" }] }
    near: { container.env.0.value: secretref }
  - warning: { container.env: [{ name: DB_PASSWORD, value: "@Microsoft.KeyVault(VaultName=kv;SecretName=db)" }] }
    near: { container.env: [] }
  - warning: { configuration.secrets: [{ name: db, value: "keyvaultref:https://kv.vault.azure.net/secrets/db" }] }
    near: { inputs.key.secret: true, configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }] }

secret-in-plain-env:
  - warning: { container.env: [{ name: DB_PASSWORD, value: hunter2 }] }
    near: { container.env.0.value: /run/secrets/db }
    fixes: [Move it to a secret]
  - warning: { container.env: [{ name: DB, value: "postgres://app:hunter2@db.example/shop" }] }
    near: { container.env.0.value: "postgres://app@db.example/shop" }
    fixes: [Move it to a secret]
  - warning: { container.env: [{ name: API_TOKEN, value: a1b2c3 }] }
    near: { container.env: [{ name: MAX_TOKEN, value: "4096" }] }
    fixes: [Move it to a secret]
  - warning: { inputs.key.secret: true, container.env: [{ name: DB, value: "${{ inputs.key }}" }] }
    near: { inputs.key.secret: false }
    fixes: [Move it to a secret]
  - warning: { inputs.key.default: hunter2, container.env: [{ name: DB_PASSWORD, value: "${{ inputs.key }}" }] }
    near: { container.env.0.name: DB_USER }
    fixes: [Move it to a secret]

listen-port-mismatch:
  - warning: { app.template.containers.0.env: [{ name: ASPNETCORE_URLS, value: "http://+:5000" }] }
    near: { app.template.containers.0.env.0.value: "http://+:5000;http://+:8080" }
    fixes: [Send traffic to 5000]
  - warning: { app.template.containers.0.env: [{ name: PORT, value: "3000" }] }
    near: { ingress.additionalPortMappings: [{ targetPort: 3000 }] }
    fixes: [Send traffic to 3000]
  - warning: { app.template.containers.0.args: [--port, "3000"] }
    near: { app.template.containers.0.command: [psql] }
    fixes: [Send traffic to 3000]
  - warning:
      app.template.containers.0.env: [{ name: PORT, value: "8080" }]
      app.configuration.dapr: { enabled: true, appPort: 3000 }
    near: { app.configuration.dapr.appPort: 8080 }
    fixes: [Call port 8080]
  - warning:
      job.template.containers.0.env: [{ name: PORT, value: "8080" }]
      job.template.containers.0.probes: [{ type: Liveness, tcpSocket: { port: 80 } }]
    near: { job.template.containers.0.probes.0.tcpSocket.port: 8080 }
    fixes: [Probe port 8080]

listen-on-loopback:
  - warning: { app.template.containers.0.env: [{ name: ASPNETCORE_URLS, value: "http://localhost:8080" }] }
    near: { app.template.containers.1: { name: proxy, image: envoy } }
    fixes: [Listen on every address]
  - warning: { app.template.containers.0.env: [{ name: UVICORN_HOST, value: 127.0.0.1 }] }
    near: { app.template.containers.0.env.0.value: 0.0.0.0 }
    fixes: [Listen on every address]

shared-env-undefined:
  - error: { sharedEnv.common: [], workload.sharedEnv: [comon] }
    near: { workload.sharedEnv: [common] }
    fixes: [Use common]

call-without-ingress:
  - warning:
      apps.stock: { template: { containers: [{ name: main, image: nginx }], scale: { minReplicas: 1 } } }
      container.env: [{ name: STOCK, value: "${{ apps.stock.url }}" }]
    near: { apps.stock.configuration.ingress.targetPort: 80 }
    fixes: [Give stock internal ingress]
  - warning:
      apps.stock: { template: { containers: [{ name: main, image: nginx }], scale: { minReplicas: 1 } } }
      container.env: [{ name: STOCK, value: "amqp://guest@stock/" }]
    near: { container.env.0.value: "amqp://guest@stock.example/" }
    fixes: [Give stock internal ingress]

call-to-target-port:
  - warning: { container.env: [{ name: WEB, value: "http://web:8080/api" }] }
    near: { container.env.0.value: "http://web.example:8080/api" }
    fixes: [Leave the port out]
  - warning:
      ingress: { transport: tcp, targetPort: 6379, exposedPort: 7000 }
      job.template.containers.0.env: [{ name: CACHE, value: "redis://web:6379" }]
    near: { ingress.exposedPort: ~ }
    fixes: [Call port 7000]

call-by-name-over-https:
  - warning: { container.env: [{ name: WEB, value: "https://web/api" }] }
    near: { container.env.0.value: "https://${{ apps.web.host }}/api" }
    fixes: ["Use http://"]
  - warning: { container.env: [{ name: WEB, value: "https://${{ apps.web.name }}" }] }
    near: { container.env.0.value: "https://${{ apps.web.name }}.internal.${{ environment.defaultDomain }}" }
    fixes: ["Use http://"]

call-to-unknown-app:
  - warning: { container.env: [{ name: API_URL, value: "http://api" }] }
    near: { container.env.0.value: "http://api.example" }
  - warning: { container.args: [--upstream, "http://a.example,http://gone"] }
    near: { container.args.1: "postgres://gone@db.example myapp://callback" }
  - warning: { inputs.url.default: "http://gone", container.env: [{ name: URL, value: "${{ inputs.url }}" }] }
    near: { inputs.url.default: "http://gone.example" }
  - warning: { inputs.word: {}, container.env: [{ name: URL, value: "http://web:${{ inputs.word }}@gone/x" }] }
    near: { container.env.0.value: "http://gone:${{ inputs.word }}@db.example/x" }
  - warning: { container.env: [{ name: REDIS_HOST, value: cache }] }
    near: { container.env.0.name: REDIS_ROLE }
  - warning: { container.env: [{ name: BROKER, value: "cache:6379" }] }
    near: { container.env.0.name: IMAGE }
