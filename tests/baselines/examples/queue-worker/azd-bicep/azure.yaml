name: billing
infra:
  provider: bicep
