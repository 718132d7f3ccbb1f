name: reports
infra:
  provider: terraform
