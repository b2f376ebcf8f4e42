services:
  worker: &worker
    build: .
    ports: ["127.0.0.1:8000:8000"]
    stop_grace_period: 3m
    restart: unless-stopped
    environment:
      GOOGLE_API_KEY: ${GOOGLE_API_KEY:?}
      NAJIMI_OPERATOR_KEY: ${NAJIMI_OPERATOR_KEY:?}
      NAJIMI_DATABASE_URL: postgresql://najimi@postgres/najimi
      PGPASSWORD: ${POSTGRES_PASSWORD:?}  # In the URL, it would need escaping.
      NAJIMI_CHROMA_URL: http://chroma:8000
    depends_on:
      postgres: {condition: service_healthy}
      chroma: {condition: service_started}

  # A service each, since replicas would race for the first port of a range.
  second-worker:
    <<: *worker
    ports: ["127.0.0.1:8001:8000"]

  postgres:
    image: postgres:15
    command: postgres -c max_connections=200
    environment:
      POSTGRES_USER: najimi
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck: {test: pg_isready -U najimi, interval: 2s, retries: 30}
    volumes: [ledger:/var/lib/postgresql/data]

  chroma:
    image: chromadb/chroma:1.5.9
    volumes: [vectors:/data]

volumes: {ledger: {}, vectors: {}}
