name: orders-api
type: Microsoft.App/containerApps
location: westeurope
properties:
  environmentId: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-shop/providers/Microsoft.App/managedEnvironments/cae-shop
  template:
    containers:
      - name: app
        image: ghcr.io/example/orders-api:1.4.2
        resources:
          cpu: 0.25
          memory: 0.5Gi
        env:
          - name: PRICE_MARK
            value: USD
    scale:
      minReplicas: 1
