sign-in-needs-http:
  - error: { app.signIn.entra.clientId: 11111111-1111-1111-1111-111111111111, ingress: ~ }
    near: { ingress.targetPort: 8080 }
  - warning: { app.signIn.entra.clientId: 11111111-1111-1111-1111-111111111111, ingress.allowInsecure: true }
    near: { ingress.allowInsecure: false }
    fixes: [Turn it off]

sign-in-value:
  - warning: { app.signIn.entra: { clientId: 11111111-1111-1111-1111-111111111111, allowedGroups: [] } }
    near: { app.signIn.entra.allowedUsers: [11111111-1111-1111-1111-111111111111] }
    fixes: [Remove it]
  - warning: { app.signIn.entra: { clientId: 11111111-1111-1111-1111-111111111111, allowedGroups: [Admins] } }
    near: { app.signIn.entra.allowedGroups: [11111111-1111-1111-1111-111111111111] }
  - warning: { app.signIn: { entra: { clientId: 11111111-1111-1111-1111-111111111111 }, openPaths: [health] } }
    near: { app.signIn.openPaths: [/health] }
    fixes: [Add the slash!]

route-name:
  - error: { environment.routes: { my-front: { rules: [{ prefix: /, app: web }] } } }
    near: { environment.routes: { front: { rules: [{ prefix: /, app: web }] } } }
    fixes: [Rename to myfront]
  - error: { environment.routes.web.rules: [{ prefix: /, app: web }] }
    near: { app.name: site }

route-rule-invalid:
  - error: { environment.routes.front.rules: [{ prefix: /, app: wbe }] }
    near: { environment.routes.front.rules.0.app: web }
    fixes: [Use web]
  - error: { environment.routes.front.rules: [{ app: web }] }
    near: { environment.routes.front.rules.0.path: /a }

route-rule-dead:
  - warning: { environment.routes.front.rules: [{ prefix: /api/*, app: web }] }
    near: { environment.routes.front.rules.0.prefix: /api }
  - warning: { environment.routes.front.rules: [{ prefix: /, app: web, label: next }] }
    near: { environment.routes.front.rules.0.label: ~ }
  - warning: { environment.routes.front.rules: [{ prefix: /, app: web }, { prefix: /api, app: web }] }
    near: { environment.routes.front.rules.0.prefix: /ap }
    fixes: [Move it first]
  - warning: { environment.routes.front.rules: [{ prefix: /, app: web }], ingress: ~ }
    near: { ingress.targetPort: 80 }

route-without-sign-in-path:
  - warning:
      app.signIn.entra.clientId: 11111111-1111-1111-1111-111111111111
      environment.routes.front.rules: [{ prefix: /admin, app: web }]
    near: { environment.routes.front.rules.1: { prefix: /.auth, app: web } }
