# From the project's folder: docker compose -f deploy/compose.yaml up -d --build
name: pyramid

services:
  bot:
    build: ..
    env_file: ../.env
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    logging:
      driver: local

volumes:
  data:
