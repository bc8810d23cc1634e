# A server, two workers, PostgreSQL and Redis. See docs/deployment.md.
name: cbir

x-cbir: &cbir
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    CBIR_DATABASE_URL: postgres://cbir@database/cbir
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a password of your choice}
    CBIR_BROKER_URL: redis://broker:6379/0
    CBIR_URL: ${CBIR_URL:-http://localhost:8000}
    CBIR_THREADS: ${CBIR_THREADS:-2}
  volumes:
    - type: bind
      source: ${PHOTOS:?Set PHOTOS to the folder of photos}
      target: /photos
      read_only: true
    - data:/data
    - models:/models

services:
  web:
    <<: *cbir
    ports: ["${LISTEN:-127.0.0.1}:8000:8000"]
    depends_on:
      database: {condition: service_healthy}
      broker: {condition: service_healthy}

  worker:
    <<: *cbir
    command: [worker]
    deploy: {replicas: 2}
    healthcheck:
      test: [CMD, cbir, status]
      interval: 2m
      timeout: 30s
    depends_on:
      web: {condition: service_healthy}

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: cbir
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=cbir]
      interval: 5s
      start_period: 1m

  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # the queue is in the database
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
  models:
