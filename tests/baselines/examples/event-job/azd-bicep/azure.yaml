name: media
infra:
  provider: bicep
