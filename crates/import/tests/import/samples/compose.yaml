x-common: &common
  restart: always
  deploy:
    replicas: 2
    resources: { limits: { cpus: "0.5", memory: 512M } }
services:
  web:
    <<: *common
    build: { context: ./web, dockerfile: Dockerfile.prod }
    ports: ["${PORT:-8080}:80", "443:443"]
    command: serve --title "Café $TITLE"
    depends_on: [order_db]
    environment:
      - DATABASE=postgres://order_db:5432/shop
      - LEVEL=${LEVEL:-${DEFAULT_LEVEL}}
      - FROM_SHELL
    healthcheck:
      test: [CMD, curl, -f, "http://localhost:80/up"]
      interval: 1m30s
      retries: 3
  order_db:
    image: postgres:17
    expose: [5432]
    environment:
      POSTGRES_PASSWORD: example
      READ_ONLY: true
    volumes:
      - data:/var/lib/postgresql
      - { type: bind, source: ./seed, target: /seed }
