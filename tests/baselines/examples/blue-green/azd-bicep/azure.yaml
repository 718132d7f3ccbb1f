name: checkout
infra:
  provider: bicep
