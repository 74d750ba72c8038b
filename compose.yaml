# Copy deploy/example.env to .env, fill it in, then: docker compose up --detach --build
name: stylist

x-stylist: &stylist
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    DATABASE_URL: postgres://stylist:${POSTGRES_PASSWORD:?Set it in .env}@postgres/stylist
    REDIS_URL: redis://redis:6379/0
  volumes:
    - data:/data
    - models:/cache
  depends_on:
    migrate: {condition: service_completed_successfully}

services:
  migrate:
    <<: *stylist
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
  web:
    <<: *stylist
    command: [run, web, --host=0.0.0.0]
  account:
    <<: *stylist
    command: [run, account]
  bulk:
    <<: *stylist
    command: [run, bulk]
  vision:
    <<: *stylist
    command: [run, vision]
  beat:
    <<: *stylist
    command: [run, beat]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: stylist
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=stylist]
      interval: 3s
      retries: 20
  redis:
    image: redis:7
    restart: unless-stopped
    # Every job is a database row, so Redis has nothing worth saving.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s
  https:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      STYLIST_URL: ${STYLIST_URL:?Set it in .env}
      STYLIST_UPSTREAM: web:8000
      STYLIST_TRUSTED_PROXIES: ${STYLIST_TRUSTED_PROXIES:-private_ranges}
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: [web]

volumes:
  certificates:
  data:
  models:
  postgres:
