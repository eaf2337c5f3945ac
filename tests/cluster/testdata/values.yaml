# Given to the release's chart and then to the working tree's.
image:
  registry: registry.test/pin
publicUrl: http://localhost:8080
kafka:
  brokers: [10.99.0.1:9092]
oidc:
  issuer: http://localhost:8080/dev/oidc
  jwksUrl: http://10.99.0.1:5556/dev/oidc/keys
ingress:
  className: traefik

defaults:
  replicas: 1
  resources:
    requests: {cpu: 20m}
  env:
    PIN_HTTP_RATE_FACTOR: "1000"
    # The node is emulated.
    PIN_HTTP_TIMEOUT: 60s
    PIN_DATABASE_IDLE_TIMEOUT: 2m
    PIN_IMPORT_WAIT: 4m
    PIN_KAFKA_METADATA_INTERVAL: 1m
    PIN_OUTBOX_POLL_INTERVAL: 15s
    PIN_PRICING_INTERVAL: 1m
    GOMAXPROCS: "1"
services:
  crm: {replicas: 2}
  rewards: {replicas: 2}
