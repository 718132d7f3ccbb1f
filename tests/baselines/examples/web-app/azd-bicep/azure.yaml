name: shop
infra:
  provider: bicep
