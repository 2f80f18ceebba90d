# Neo4j for ontokb, on this machine alone. Choose a password of 8 characters or more:
#
#   NEO4J_PASSWORD=... docker compose up --detach --wait neo4j
services:
  neo4j:
    image: neo4j:2026.10.2-community
    ports:
      - 127.0.0.1:7474:7474 # Neo4j Browser
      - 127.0.0.1:7687:7687 # Bolt
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?choose a password and put it in NEO4J_PASSWORD}
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_dbms_usage__report_enabled: "false"
      # These two keep LOAD CSV from the server's files and from the network.
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 5s
      retries: 24

  # The explorer and /sparql over that server, at http://localhost:8000.
  ontokb:
    build: .
    ports:
      - 127.0.0.1:8000:8000
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?choose a password and put it in NEO4J_PASSWORD}
    volumes:
      - ontokb-data:/kb
    depends_on:
      neo4j:
        condition: service_healthy

volumes:
  neo4j-data:
  ontokb-data:
