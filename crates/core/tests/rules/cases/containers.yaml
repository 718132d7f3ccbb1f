image-required:
  - error: { container.image: ~ }
    near: { container.image: nginx }
  - error: { main.image: "" }
    near: { workload.imageOwner: pipeline }
  - warning: { inputs.image.default: "", container.image: "${{ inputs.image }}" }
    near: { inputs.image.default: nginx }

image-format:
  - warning: { container.image: "https://ghcr.io/acme/api:1" }
    near: { container.image: "ghcr.io:443/acme/api:1" }
    fixes: ["Use ghcr.io/acme/api:1!"]
  - warning: { container.image: "ghcr.io/Acme/api:1" }
    near: { container.image: "ghcr.io/acme/api:RC1" }
  - warning: { container.image: "ghcr.io/acme/api:" }
    near: { container.image: "ghcr.io/acme/api@sha256:ab12" }
  - warning: { container.image: "ghcr.io//api:1" }
    near: { container.image: api }
  - error: { container.image: "/api:1" }
    near: { container.image: "acme/api:1" }

image-platform:
  - warning: { container.image: "arm64v8/nginx:1" }
    near: { container.image: "acme/farm64:1" }

command-as-one-string:
  - warning: { container.command: [npm start] }
    near: { container.command: [sh, -c, npm start] }
    fixes: [Split it into words]

shell-script-split:
  - warning: { container.command: [/bin/sh, -c], container.args: [sleep, "60"] }
    near: { container.args: [sleep 60] }
  - warning: { container.command: [bash, -c, echo, hello] }
    near: { container.command.0: publish }

argument-needs-shell:
  - warning: { container.args: [serve --verbose] }
    near: { container.args: [Hello world] }
  - warning: { container.command: [serve], container.args: [--port 8080] }
    near: { container.args: ["--title=My shop"] }
  - warning: { container.command: [migrate, "&&", serve] }
    near: { container.command: [sh, -c, "migrate && serve"] }

cpu-precision:
  - error: { container.resources.cpu: 0.125 }
    near: { container.resources: { cpu: 0.25, memory: 0.5Gi } }

cpu-minimum:
  - error:
      environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
      workload.workloadProfileName: big
      container.resources.cpu: 0.05
    near: { container.resources.cpu: 0.1 }
    target: terraform
    fixes: [Render web with azapi]

memory-format:
  - error: { main.resources.memory: 1024Mi }
    near: { main.resources.memory: 1.00Gi }
    fixes: [Use 1Gi!]
  - error: { main.resources.memory: 1024 }
    near: { main.resources.memory: 1Gi }
    fixes: [Use 1Gi]
  - error: { container.resources.memory: 750Mb }
    near: { container.resources: { cpu: 0.25, memory: 0.5Gi } }

consumption-total-pair:
  - error: { main.resources: { cpu: 1, memory: 1Gi } }
    near: { main.resources.memory: 2Gi }
    fixes: [Use 1 CPU with 2Gi in all, Use 0.5 CPU with 1Gi in all]
  - error: { template.containers.1: { name: side, image: envoy, resources: { cpu: 0.1, memory: 0.2Gi } } }
    near: { template.containers.1.resources: ~ }
    fixes: [Use 0.75 CPU with 1.5Gi in all]
  - error: { main.resources: { cpu: 5, memory: 10Gi } }
    near:
      environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
      workload.workloadProfileName: big
      main.resources.cpu: 3
    fixes: [Use 4 CPU with 8Gi in all]
  - warning: { environment.consumptionOnly: true, main.resources: { cpu: 4, memory: 8Gi } }
    near: { main.resources: { cpu: 2, memory: 4Gi } }
    fixes: [Use 2 CPU with 4Gi in all]

profile-total-max:
  - error:
      environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
      workload.workloadProfileName: big
      main.resources.cpu: 4.5
    near: { main.resources.cpu: 3.5 }
  - warning:
      environment.workloadProfiles: [{ name: big, workloadProfileType: D4, maximumCount: 2 }]
      workload.workloadProfileName: big
      main.resources.memory: 16Gi
    near: { main.resources.memory: 15Gi }

init-over-total:
  - warning: { template.initContainers: [{ name: prepare, image: busybox, resources: { cpu: 1, memory: 1Gi } }] }
    near: { template.initContainers.0.resources.cpu: 0.5 }
    fixes: [Use 0.5 CPU with 1Gi]

gpu-first-container-only:
  - note:
      environment.workloadProfiles: [{ name: gpu, workloadProfileType: NC24-A100, maximumCount: 1 }]
      workload.workloadProfileName: gpu
      template.containers.1: { name: side, image: envoy }
    near: { template.containers.1: ~ }

probe-duplicate-type:
  - error:
      main.probes: [{ type: Liveness, tcpSocket: { port: 8080 } }, { type: liveness, tcpSocket: { port: 8080 } }]
    near: { main.probes.1.type: Readiness }
    fixes: [Remove this one]

probe-failure-threshold-range:
  - warning: { main.probes: [{ type: Liveness, tcpSocket: { port: 8080 }, failureThreshold: 31 }] }
    near: { main.probes.0.type: Readiness }
    fixes: [Use 30]
  - error: { main.probes: [{ type: Readiness, tcpSocket: { port: 8080 }, failureThreshold: 49 }] }
    near: { main.probes.0.type: Startup }
    target: terraform
    fixes: [Use 48]

probe-success-threshold:
  - error: { main.probes: [{ type: Liveness, tcpSocket: { port: 8080 }, successThreshold: 2 }] }
    near: { main.probes.0.type: Readiness }
    fixes: [Use 1!]

probe-path-shape:
  - warning: { main.probes: [{ type: Liveness, httpGet: { port: 8080, path: "http://localhost/health" } }] }
    near: { main.probes.0.httpGet.path: "/health?from=http://probe" }
    fixes: [Use /health]

probe-port-mismatch:
  - note: { app.template.containers.0.probes: [{ type: Readiness, tcpSocket: { port: 80 } }] }
    near: { ingress.additionalPortMappings: [{ targetPort: 80, exposedPort: 81 }] }
    fixes: [Probe port 8080]

probe-start-budget:
  - note: { main.probes: [{ type: Startup, tcpSocket: { port: 8080 } }] }
    near: { main.probes.0.failureThreshold: 3 }
    fixes: [Allow four minutes]
  - note: { main.probes: [{ type: Startup, tcpSocket: { port: 8080 }, periodSeconds: 1, failureThreshold: 5 }] }
    near: { main.probes.0.failureThreshold: 60 }
    fixes: [Allow four minutes]

probe-kills-before-start:
  - warning:
      app.template.containers.0.startupSeconds: 90
      app.template.containers.0.probes: [{ type: Startup, tcpSocket: { port: 8080 }, periodSeconds: 5, failureThreshold: 10 }]
    near: { app.template.containers.0.startupSeconds: 40 }
