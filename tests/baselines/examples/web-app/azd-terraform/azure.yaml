name: shop
infra:
  provider: terraform
