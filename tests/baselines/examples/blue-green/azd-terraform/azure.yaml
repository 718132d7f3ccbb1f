name: checkout
infra:
  provider: terraform
