# GRAPHMEM_NEO4J_PASSWORD=... docker compose up
# Ports are published on this machine's loopback only.
x-graphmem: &graphmem
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 40s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    GRAPHMEM_NEO4J_URI: bolt://neo4j:7687
    GRAPHMEM_NEO4J_PASSWORD: ${GRAPHMEM_NEO4J_PASSWORD}
  volumes:
    - cache:/cache
    - data:/data

services:
  neo4j:
    image: neo4j:2026.08.1
    user: "7474:7474"
    restart: unless-stopped
    stop_grace_period: 2m
    environment:
      NEO4J_AUTH: neo4j/${GRAPHMEM_NEO4J_PASSWORD:?choose a password of 8 characters or more}
      # Report nothing and broadcast nothing. Only Bolt and HTTP listen beyond the container's own loopback.
      NEO4J_server_default__listen__address: 127.0.0.1
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_server_bolt_listen__address: 0.0.0.0:7687
      NEO4J_server_http_listen__address: 0.0.0.0:7474
      # Otherwise any login can make the server read a file or fetch a URL with LOAD CSV.
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_db_transaction_timeout: 5m
      NEO4J_db_checkpoint_interval_time: 1m
      # graphmem/localdb/neo4j.conf has the reasons for these three.
      NEO4J_dbms_cypher_min__replan__interval: 2m
      NEO4J_internal_cypher_use__parameter__size: "false"
      NEO4J_internal_dbms_index_vector_standard__merge__factor: "4"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
      - neo4j-logs:/logs
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 5s
      retries: 60

  # The API. Its first start fetches and converts the models.
  graphmem:
    <<: *graphmem
    command: [graphmem, serve, --host, 0.0.0.0, --no-worker]
    depends_on:
      neo4j:
        condition: service_healthy
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz', timeout=4)"]
      interval: 10s
      start_period: 10m

  worker:
    <<: *graphmem
    command: [graphmem, work]
    depends_on:
      graphmem:
        condition: service_healthy
    healthcheck:
      test: [CMD, graphmem, doctor]
      interval: 1m
      start_period: 2m

volumes:
  neo4j:
  neo4j-logs:
  cache:
  data:
