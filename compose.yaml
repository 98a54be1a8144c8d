# One node and its database, for one machine. See docs/operations/install.md.
name: routeslip

services:
  routeslip:
    build: .
    env_file: .env # which may also set any other ROUTESLIP_… variable
    environment:
      ROUTESLIP_DATABASE_URL: postgres://routeslip@postgres/routeslip?sslmode=disable
      ROUTESLIP_PUBLIC_URL: ${ROUTESLIP_PUBLIC_URL:-http://127.0.0.1:4000}
      PGPASSWORD: ${DATABASE_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:4000:4000"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:4000/healthz"]
      interval: 10s
      start_period: 1m
    stop_grace_period: 40s # longer than a node takes to let its requests finish
    restart: unless-stopped
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:18
    environment:
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in .env}
    configs:
      - { source: role, target: /docker-entrypoint-initdb.d/role.sql }
    volumes: ["data:/var/lib/postgresql"]
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1] # the server that makes the database has no port
      interval: 5s
      start_period: 1m
    stop_grace_period: 1m
    restart: unless-stopped

configs:
  # The password passes to a role that is no superuser.
  role:
    content: |
      \getenv password POSTGRES_PASSWORD
      create role routeslip login password :'password';
      create database routeslip owner routeslip;
      alter role postgres password null;

volumes:
  data:
