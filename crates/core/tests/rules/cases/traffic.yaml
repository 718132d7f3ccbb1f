traffic-sum:
  - error:
      app.configuration.activeRevisionsMode: Multiple
      ingress.traffic: [{ latestRevision: true, weight: 80 }, { revisionName: web--v1, weight: 20 }]
      ingress.traffic.1.weight: 30
    near: { ingress.traffic.1.weight: 20 }
    fixes: [Use 80 and 20, Use 70 and 30]
  - warning: { ingress.traffic: [{ latestRevision: true, weight: 80 }] }
    near: { ingress.traffic.0.weight: 100 }
    fixes: [Use 100]

traffic-target-missing:
  - warning: { ingress.traffic: [{ weight: 100 }] }
    near: { ingress.traffic.0.latestRevision: true }
    fixes: [Follow the latest revision]
  - error: { app.configuration.activeRevisionsMode: Multiple, ingress.traffic: [{ weight: 100 }] }
    near: { ingress.traffic.0.revisionName: web--v1 }
    target: terraform
    fixes: [Follow the latest revision]

traffic-latest-and-name:
  - warning:
      app.template.revisionSuffix: v1
      ingress.traffic: [{ latestRevision: true, revisionName: web--v1, weight: 100 }]
    near: { ingress.traffic.0.latestRevision: false }
    fixes: [Follow the latest, Keep the named revision]

traffic-entry-twice:
  - warning:
      app.configuration.activeRevisionsMode: Multiple
      ingress.traffic: [{ latestRevision: true, weight: 80 }, { revisionName: web--v1, weight: 20 }]
      ingress.traffic.1: { latestRevision: true, weight: 20 }
    near:
      app.configuration.activeRevisionsMode: Multiple
      ingress.traffic: [{ latestRevision: true, weight: 80 }, { revisionName: web--v1, weight: 20 }]
  - warning:
      app.configuration.activeRevisionsMode: Multiple
      ingress.traffic: [{ latestRevision: true, weight: 80 }, { revisionName: web--v1, weight: 20 }]
      ingress.traffic.0.label: live
      ingress.traffic.1.label: live
    near: { ingress.traffic.1.label: old }

traffic-revision-name:
  - error:
      app.configuration.activeRevisionsMode: Multiple
      ingress.traffic: [{ latestRevision: true, weight: 80 }, { revisionName: web--v1, weight: 20 }]
      ingress.traffic.1.revisionName: v1
    near: { ingress.traffic.1.revisionName: web--v1 }
    fixes: [Use web--v1]
  - error:
      inputs.stable: {}
      app.configuration.activeRevisionsMode: Multiple
      ingress.traffic: [{ latestRevision: true, weight: 80 }, { revisionName: "old--${{ inputs.stable }}", weight: 20 }]
    near: { ingress.traffic.1.revisionName: "web--${{ inputs.stable }}" }
    fixes: ["Use web--${{ inputs.stable }}"]
  - warning:
      app.configuration.activeRevisionsMode: Multiple
      ingress.traffic: [{ latestRevision: true, weight: 80 }, { revisionName: web--v1, weight: 20 }]
      ingress.traffic.1.revisionName: web-v1
    near: { ingress.traffic.1.revisionName: web--v1 }
    fixes: [Use web--v1]

traffic-split-in-single-mode:
  - warning:
      app.configuration.activeRevisionsMode: Single
      ingress.traffic: [{ latestRevision: true, weight: 80 }, { revisionName: web--v1, weight: 20 }]
    near: { ingress.traffic.0.weight: 100, ingress.traffic.1.weight: 0 }
    fixes: [Use Multiple mode]

traffic-unknown-revision:
  - note:
      app.configuration.activeRevisionsMode: Multiple
      ingress.traffic: [{ latestRevision: true, weight: 80 }, { revisionName: web--v1, weight: 20 }]
    near: { app.template.revisionSuffix: v1 }

traffic-latest-gets-none:
  - note: { app.configuration.activeRevisionsMode: Multiple, ingress.traffic: [{ revisionName: web--v1, weight: 100 }] }
    near: { ingress.traffic.1: { latestRevision: true } }

blue-green-conflict:
  - warning: { app.blueGreen: true, ingress: ~ }
    near: { ingress.targetPort: 80 }
    fixes: [Turn them off]
  - warning: { app.blueGreen: true, app.configuration.activeRevisionsMode: Single }
    near: { app.configuration.activeRevisionsMode: Multiple }
    fixes: [Remove it]

label-format:
  - error: { ingress.traffic: [{ latestRevision: true, weight: 100, label: Live }] }
    near: { ingress.traffic.0.label: live }
    fixes: [Rename to live]
  - warning:
      app.name: a23456789-123456789-123456789-12
      ingress.traffic: [{ latestRevision: true, weight: 100, label: a23456789-123456789-123456789 }]
    near: { app.name: a23456789-123456789-123456789-1 }

revision-suffix-format:
  - error: { app.template.revisionSuffix: v1.4 }
    near: { app.template.revisionSuffix: 1-4 }
    fixes: [Rename to v1-4]
  - error: { app.name: a23456789-123456789-123456789-12, app.template.revisionSuffix: a23456789-123456789-123 }
    near: { app.template.revisionSuffix: a23456789-1234567890 }
  - warning: { app.name: a23456789-123456789-123456789-12, app.template.revisionSuffix: a23456789-123456789-12 }
    near: { app.name: web }

revision-suffix-reused:
  - warning: { app.template.revisionSuffix: v1 }
    near: { inputs.release: {}, app.template.revisionSuffix: "${{ inputs.release }}" }
    target: bicep
    fixes: [Let Azure name revisions]
