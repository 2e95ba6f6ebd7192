# `docker compose up -d` serves on port 8080. docs/hosting/hosting.md explains the rest.
# A file named .env beside this one may hold any SAMEDEAL_ setting, and these:
#   DOMAIN     with COMPOSE_PROFILES=https, the name that Caddy gets a certificate for
#              (or with COMPOSE_PROFILES=cluster: see docs/hosting/cluster.md)
#   HTTP_PORT  the port to publish instead of 8080
#   SUBNET     the first three numbers of the containers' addresses, if 172.29.213 is taken
name: samedeal

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

services:
  server: &server
    <<: *service
    build:
      context: .
      args: [BASE_IMAGE]
    env_file:
      - { path: .env, required: false }
    environment:
      # These two are fixed, so that no line in .env can publish plain HTTP beside a domain.
      SAMEDEAL_HOST: 0.0.0.0
      SAMEDEAL_PORT: "8080"
      SAMEDEAL_DATABASE: ${SAMEDEAL_DATABASE:-postgresql://samedeal@/samedeal?host=/run/postgresql}
      # Caddy alone, not the whole subnet: published ports can arrive from its gateway.
      SAMEDEAL_TRUSTED_PROXIES: ${SAMEDEAL_TRUSTED_PROXIES:-${SUBNET:-172.29.213}.2}
      # This volume is on the same disk as the database's.
      SAMEDEAL_DISK_FOLDER: ${SAMEDEAL_DISK_FOLDER:-/data}
    ports:
      # With a domain, plain HTTP is for this machine only.
      - ${DOMAIN:+127.0.0.1:}${HTTP_PORT:-8080}:8080
    volumes:
      - server:/data
      # All the nodes share it, since any of them may make the day's backup.
      - backups:/backups
      - socket:/run/postgresql
      - redis:/run/redis
    depends_on:
      database: { condition: service_healthy }
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  server2: &further-node
    <<: *server
    profiles: [cluster]
    ports: []

  server3: *further-node

  # It stores nothing. Its volume holds the socket, which is the one way in.
  redis:
    <<: *service
    image: redis:7-alpine
    profiles: [cluster]
    network_mode: none
    command: [redis-server, --port, "0", --unixsocket, /data/redis.sock, --unixsocketperm, "666", --save, ""]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, -s, /data/redis.sock, ping]
      interval: 30s

  # It has no network, so there is no password to keep: the one way in is the socket's volume.
  database:
    <<: *service
    image: postgres:17-alpine
    network_mode: none
    environment:
      POSTGRES_USER: samedeal
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over TCP, since the socket also answers while the database is still being made.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, samedeal]
      interval: 5s
      start_period: 60s

  caddy:
    <<: *service
    image: caddy:2-alpine
    profiles: [https, cluster]
    environment:
      DOMAIN: ${DOMAIN:-localhost}
      FURTHER_NODES: ${SAMEDEAL_REDIS:+server2:8080 server3:8080}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro,z
      - certificates:/data
    networks:
      default:
        ipv4_address: ${SUBNET:-172.29.213}.2
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/config/"]
      interval: 30s

networks:
  default:
    ipam:
      config:
        # Addresses are handed out from the upper half, so Caddy's is always free.
        - subnet: ${SUBNET:-172.29.213}.0/24
          ip_range: ${SUBNET:-172.29.213}.128/25
          gateway: ${SUBNET:-172.29.213}.1

volumes:
  server:
  database:
  backups:
  socket:
  redis:
  certificates:
