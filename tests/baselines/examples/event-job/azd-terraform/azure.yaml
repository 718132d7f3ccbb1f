name: media
infra:
  provider: terraform
