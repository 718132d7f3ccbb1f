name: reports
infra:
  provider: bicep
