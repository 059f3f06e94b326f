# Put the settings in .env beside this file; see docs/deploying.md.
x-anchorline: &anchorline
  build: .
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgres://anchorline:${POSTGRES_PASSWORD:?Set it in .env}@postgres/anchorline
    REDIS_URL: redis://redis:6379/0
    ANCHORLINE_SECRET_KEY: ${ANCHORLINE_SECRET_KEY:?Set it in .env}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}
  stop_grace_period: 30s

services:
  web:
    <<: *anchorline
    command: [serve, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      start_period: 60s
  worker:
    <<: *anchorline
    command: [worker]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: anchorline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, anchorline]
      interval: 3s
      retries: 20
  redis:
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  postgres:
