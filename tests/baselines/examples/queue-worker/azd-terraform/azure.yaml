name: billing
infra:
  provider: terraform
