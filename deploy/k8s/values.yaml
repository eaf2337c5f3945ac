# docs/install.md walks through an installation, and ci/ holds whole examples. The values in examples/
# go on top of your own: for Traefik, CloudNativePG and Strimzi.

image:
  # Required: the REGISTRY of `make images`. A program's image is <registry>/<program>:<tag>.
  registry: ""
  # Required from a clone. A chart from `make dist` knows its tag.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required: the origin that users see, as in https://pin.example.com. It is also the routes' host.
publicUrl: ""

kafka:
  # Required: a list of host:port.
  brokers: []
  # none, gzip, snappy, lz4 or zstd. Empty is snappy.
  compression: ""
  tls:
    enabled: false
    # A Secret whose ca.crt replaces the image's roots.
    caSecret: ""
    # Mutual TLS: each service and the topics Job present their kafkaCertificateSecret.
    clientCertificates: false
    # The keys of those Secrets.
    certFile: tls.crt
    keyFile: tls.key
  sasl:
    # PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or OAUTHBEARER. Each Secret then also holds
    # PIN_KAFKA_SASL_USERNAME and PIN_KAFKA_SASL_PASSWORD: for OAUTHBEARER, a client's id and secret.
    mechanism: ""
    # OAUTHBEARER needs the token endpoint. The pods must be able to reach it.
    tokenUrl: ""
    scope: ""
    # name=value,name=value
    extensions: ""

oidc:
  # Required: exactly the tokens' iss.
  issuer: ""
  audience: pin
  # Set it if the pods cannot reach the issuer's public address.
  jwksUrl: ""
  # docs/sign-in.md has the claims of each provider.
  subjectClaim: sub
  roleClaim: role
  companyClaim: company_id
  nameClaim: name
  emailClaim: email
  emailVerifiedClaim: email_verified
  machineScope: pin:machine
  # The only client ids that can be machines. Empty is any.
  machineClients: []
  refuseIdTokens: false

http:
  # Sites whose pages may call the APIs, such as https://www.example.com, or "*".
  corsOrigins: []
  # Whose X-Forwarded-For is believed: addresses, ranges such as 100.64.0.0/10, private or none.
  trustedProxies: [private]

webhooks:
  # Private ranges, such as 10.20.0.0/16, that any company's webhook may call. Empty is public addresses alone.
  allowedNetworks: []

# A Job runs `pin topics apply` before each install and upgrade, and stops it if a topic has drifted.
topics:
  enabled: true
  # 0 leaves each to the broker.
  replicationFactor: 0
  minInSyncReplicas: 0
  # Stop on a warning too: weak replication, or a right that the Job lacks.
  strict: false
  # Defaults to <release>-topics. Read only with SASL.
  secret: ""
  # Defaults to <release>-topics-kafka. Read only with mutual TLS.
  kafkaCertificateSecret: ""

# What every service gets. The topics Job and `helm test` take their placement and pod metadata from here too.
defaults:
  enabled: true
  replicas: 2
  # docs/performance.md has the measurements behind these.
  resources:
    requests: {cpu: 50m, memory: 96Mi}
    limits: {memory: 512Mi}
  # Any setting of docs/settings.md that is no secret. It wins over the values above.
  env: {}
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 6
    cpuPercent: 80
  disruptionBudget:
    enabled: true
    maxUnavailable: 1
  # Keep it above PIN_SHUTDOWN_DELAY (5s here) plus PIN_SHUTDOWN_TIMEOUT (15s).
  terminationGracePeriodSeconds: 30
  podSecurityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    seccompProfile: {type: RuntimeDefault}
  serviceAccountName: ""
  priorityClassName: ""
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # Empty spreads a service's replicas over nodes where that is possible.
  topologySpreadConstraints: []
  # For files such as the CA of PostgreSQL or of the mail server.
  volumes: []
  volumeMounts: []

# By the names in files/services.yaml. console, the browser console, has no Secret and takes the
# settings of docs/console.md.
# Each takes any key of `defaults`, merged over it, and these:
#   image:                  a whole image reference
#   secret:                 its Secret, by default <release>-<service>. Every key becomes a variable,
#                           and PIN_DATABASE_URL must be among them.
#   kafkaCertificateSecret: its certificate and key, by default <release>-<service>-kafka
services:
  # Pictures. It needs a database, a Secret and a bucket: see docs/services/files.md. For deals'
  # documents, put the same PIN_DOCUMENTS_SECRET into its Secret and crm's.
  files:
    enabled: false
  # Showings, calls and tasks. It needs a database and a Secret: see docs/services/calendar.md.
  calendar:
    enabled: false
  # Reports. It needs a database, a Secret and its history: see docs/services/analytics.md.
  analytics:
    enabled: false

# An HTTPRoute for each service. It needs Gateway API 1.2 or later. A route waits 30 seconds longer than
# its service's slowest request, and for a stream without limit. A controller that ignores a route's
# timeouts, as Traefik 3.7 does, needs its own set: see examples/traefik.
gateway:
  enabled: false
  # Required: the Gateways, as in [{name: public, namespace: traefik, sectionName: websecure}].
  # The listener holds the certificate, and must allow routes from this namespace.
  parentRefs: []

# The same paths as one Ingress. Both can be on while you move from one to the other.
ingress:
  enabled: true
  className: ""
  # A price list may be 256 MiB, its import has PIN_IMPORT_TIMEOUT (5m), and notifications are a stream.
  # These say so to the retired ingress-nginx. Another controller needs the same in its own words.
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 256m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "330"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "330"
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    # A service refuses a stranger's upload before reading it, so the controller need not store it.
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    # Room for the cookies of the trial's Keycloak.
    nginx.ingress.kubernetes.io/proxy-buffer-size: 8k
  # The certificate of publicUrl's host.
  tlsSecret: ""
  # /ops, which `pin status` and `pin dlq` call with a staff token. It holds for the HTTPRoutes too.
  operatorRoutes: true

# No pod of PIN may call a service. The lists are in NetworkPolicy's own syntax.
networkPolicy:
  enabled: true
  # Peers that may call the APIs: the pods of your gateway or Ingress controller. Empty admits every pod
  # that is not PIN's. A load balancer or a controller on the host's network needs an ipBlock.
  apiFrom: []
  # The same for health and metrics. The pod of `helm test` is always admitted there.
  metricsFrom: []
  # Egress rules. Empty leaves egress open; otherwise only these and DNS are allowed.
  egress: []

monitoring:
  # The first two need the Prometheus Operator, and the labels that your Prometheus selects.
  serviceMonitor:
    enabled: false
    labels: {}
    interval: 15s
  prometheusRule:
    enabled: false
    labels: {}
    # Where your team reads docs/runbook.md.
    runbookUrl: docs/runbook.md
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboards:
    enabled: false
    labels: {grafana_dashboard: "1"}

tracing:
  # An OTLP/HTTP collector, as in http://collector.monitoring:4318.
  endpoint: ""

# NOT FOR PRODUCTION. Adds one PostgreSQL, one Kafka, one Keycloak and, with files, one S3 server, without
# TLS, replication or backups, and makes the Secrets. Uninstalling deletes their data.
trial:
  enabled: false
  # Every password derives from this secret: 16 characters or more, as from `openssl rand -hex 20`. Empty
  # draws one and reads it back at an upgrade, which Argo CD and `helm template` cannot do. It cannot change.
  seed: ""
  storageClass: ""
  postgres:
    image: docker.io/library/postgres:17-bookworm
    storage: 4Gi
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 1Gi}
  kafka:
    image: docker.io/apache/kafka:4.1.2
    storage: 4Gi
    resources:
      requests: {cpu: 100m, memory: 768Mi}
      limits: {memory: 1Gi}
  keycloak:
    image: quay.io/keycloak/keycloak:26.5.6
    resources:
      requests: {cpu: 100m, memory: 768Mi}
      limits: {memory: 1536Mi}
  s3:
    image: docker.io/chrislusf/seaweedfs:4.18
    storage: 4Gi
    resources:
      requests: {cpu: 50m, memory: 192Mi}
      limits: {memory: 768Mi}
