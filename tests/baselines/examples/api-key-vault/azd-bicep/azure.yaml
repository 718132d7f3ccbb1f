name: orders
infra:
  provider: bicep
