name: orders
infra:
  provider: terraform
