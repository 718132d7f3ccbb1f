name: store
infra:
  provider: bicep
services:
  frontend:
    host: containerapp
    project: ./src/frontend
    language: docker
    apiVersion: "2026-01-01"
    docker:
      path: ./Dockerfile
      remoteBuild: true
  cart:
    host: containerapp
    project: ./src/cart
    language: docker
    apiVersion: "2026-01-01"
    docker:
      path: ./Dockerfile
      remoteBuild: true
# Probes and commands would fail against the placeholder image, so a second provision adds them.
workflows:
  up:
    steps:
      - azd: provision
      - azd: deploy --all
      - azd: provision --no-state
