insecure-public-ingress:
  - warning: { ingress.external: true, ingress.allowInsecure: true }
    near: { ingress.external: false }
    fixes: [Redirect to HTTPS]

tcp-with-http-features:
  - warning: { ingress.transport: tcp, ingress.allowInsecure: true }
    near: { ingress.allowInsecure: false }
    fixes: [Remove it]
  - warning: { ingress.transport: tcp, ingress.traffic: [{ latestRevision: true, weight: 100, label: live }] }
    near: { ingress.transport: http }
    fixes: [Remove it]

tcp-service-behind-http:
  - warning: { ingress.targetPort: 5432 }
    near: { ingress.transport: tcp }
    fixes: [Use TCP]
  - warning: { ingress.targetPort: 6379, ingress.external: true }
    near: { ingress.targetPort: 6378 }

grpc-transport:
  - warning: { ingress.targetPort: 50051 }
    near: { ingress.transport: tcp }
    fixes: [Use http2]
  - warning: { app.template.containers.0.env: [{ name: Kestrel__EndpointDefaults__Protocols, value: Http2 }] }
    near: { app.template.containers.0.env.0.value: Http1AndHttp2 }
    fixes: [Use http2]

sticky-needs-single-http:
  - error: { ingress.stickySessions.affinity: sticky, app.configuration.activeRevisionsMode: Multiple }
    near: { ingress.stickySessions.affinity: none }
    fixes: [Remove them]
  - error: { ingress.stickySessions.affinity: sticky, ingress.transport: tcp }
    near: { ingress.transport: http }
    fixes: [Remove them]

cors-origin-shape:
  - warning: { ingress.corsPolicy.allowedOrigins: ["https://shop.example/"] }
    near: { ingress.corsPolicy.allowedOrigins: ["http://localhost:3000"] }
    fixes: ["Use https://shop.example"]
  - warning: { ingress.corsPolicy.allowedOrigins: [] }
    near: { ingress.corsPolicy.allowedOrigins: ["*"] }

cors-wildcard-credentials:
  - warning: { ingress.corsPolicy: { allowedOrigins: ["*"], allowCredentials: true } }
    near: { ingress.corsPolicy.allowedOrigins: ["https://shop.example"] }
    fixes: [Allow no credentials]

ip-rules-mixed-actions:
  - error:
      ingress.ipSecurityRestrictions:
        - { name: a, action: Deny, ipAddressRange: 10.0.0.1 }
        - { name: b, action: Allow, ipAddressRange: 10.0.0.2 }
    near: { ingress.ipSecurityRestrictions.1.action: deny }
    fixes: [Keep the Allow rules, Keep the Deny rules]

ip-rule-format:
  - error: { ingress.ipSecurityRestrictions: [{ name: a, action: Deny, ipAddressRange: 10.0.0.0/33 }] }
    near: { ingress.ipSecurityRestrictions.0.ipAddressRange: 0.0.0.0/0 }
  - warning: { ingress.ipSecurityRestrictions: [{ name: a, action: Deny, ipAddressRange: "2001:db8::/32" }] }
    near: { ingress.ipSecurityRestrictions: [{ name: a, action: Deny, ipAddressRange: 10.0.0.1 }] }

ip-allow-blocks-rest:
  - note: { ingress.ipSecurityRestrictions: [{ name: a, action: Allow, ipAddressRange: 10.0.0.1 }] }
    near: { ingress.ipSecurityRestrictions: [{ name: a, action: Deny, ipAddressRange: 10.0.0.1 }] }

target-port-required:
  - error: { ingress.targetPort: ~ }
    near: { app.provider: azapi }
    target: terraform
    fixes: [Send traffic to port 8080, Render web with azapi]

exposed-port-not-tcp:
  - warning: { ingress.exposedPort: 9000 }
    near: { ingress.transport: tcp }
    fixes: [Remove it]

external-tcp-needs-vnet:
  - error: { ingress.external: true, ingress.transport: tcp }
    near: { environment: { name: cae-shared, existing: true } }
    fixes: [Add a network]
  - error: { ingress.external: true, ingress.additionalPortMappings: [{ targetPort: 9000, external: true }] }
    near: { network: {} }
    fixes: [Add a network]

tcp-port-reserved:
  - error: { network: {}, ingress: { external: true, transport: tcp, targetPort: 443 } }
    near: { ingress.exposedPort: 8443 }
  - warning: { ingress: { transport: tcp, targetPort: 80 } }
    near: { ingress.transport: auto }
  - error: { ingress.additionalPortMappings: [{ targetPort: 36985 }] }
    near: { ingress.additionalPortMappings.0.targetPort: 36984 }

external-port-collision:
  - error:
      network: {}
      ingress: { external: true, transport: tcp, targetPort: 9000 }
      apps.other: { template: { containers: [{ name: main, image: acme/relay }], scale: { minReplicas: 1 } } }
      apps.other.configuration.ingress: { external: true, transport: tcp, targetPort: 9000 }
    near: { apps.other.enabled: false }

extra-ports-count:
  - warning:
      ingress.additionalPortMappings: [{ targetPort: 1 }, { targetPort: 2 }, { targetPort: 3 }]
      ingress.additionalPortMappings.3.targetPort: 4
      ingress.additionalPortMappings.4.targetPort: 5
      ingress.additionalPortMappings.5.targetPort: 6
    near: { ingress.additionalPortMappings.5: ~ }

extra-port-external:
  - error: { ingress.additionalPortMappings: [{ targetPort: 9000, external: true }] }
    near: { ingress.additionalPortMappings.0.external: false }
    fixes: [Make it internal]

extra-port-duplicate-target:
  - error:
      network: {}
      ingress: { external: true, transport: tcp, targetPort: 9000 }
      ingress.additionalPortMappings: [{ targetPort: 9000, external: true }]
    near: { ingress.additionalPortMappings.0.targetPort: 9001 }

custom-domain-format:
  - warning:
      ingress.customDomains:
        - { name: a.shop.example, bindingType: Disabled }
        - { name: A.shop.example, bindingType: Disabled }
    near: { ingress.customDomains.1.name: b.shop.example }
  - warning: { ingress.external: true, ingress.customDomains: [{ name: "https://www.shop.example" }] }
    near: { ingress.customDomains.0.name: www.shop.example }

custom-domain-certificate:
  - warning: { ingress.external: true, ingress.customDomains: [{ name: www.shop.example, bindingType: SniEnabled }] }
    near: { ingress.customDomains.0.bindingType: Disabled }
    fixes: [Get a managed certificate]
  - error: { ingress.external: true, ingress.customDomains: [{ name: www.shop.example, bindingType: SniEnabled, certificateId: default }] }
    near: { ingress.customDomains.0.certificateId: /subscriptions/0/resourceGroups/rg/providers/Microsoft.App/managedEnvironments/a/certificates/c }
    target: terraform
  - error:
      environment.id: /subscriptions/0/resourceGroups/rg/providers/Microsoft.App/managedEnvironments/a
      ingress.customDomains: [{ name: www.shop.example, bindingType: SniEnabled }]
      ingress.customDomains.0.certificateId:
        /subscriptions/0/resourceGroups/rg/providers/Microsoft.App/managedEnvironments/ab/certificates/c
    near:
      ingress.customDomains.0.certificateId:
        /subscriptions/0/resourceGroups/rg/providers/Microsoft.App/managedEnvironments/A/certificates/c

managed-certificate-preconditions:
  - warning: { ingress.customDomains: [{ name: www.shop.example }] }
    near: { ingress.external: true }
  - warning: { ingress.external: true, ingress.customDomains: [{ name: "*.shop.example" }] }
    near: { ingress.customDomains.0.bindingType: Disabled }
  - warning: { ingress.external: true, ingress.customDomains: [{ name: shop.example }] }
    near: { ingress.customDomains.0.validation: HTTP }
    fixes: [Use HTTP]
