# Goes over the example for Traefik, which would turn the Ingress off.
ingress: {enabled: true}
services:
  analytics: {enabled: true}
  calendar: {enabled: true}
  chessboard:
    env: {PIN_IMPORT_TIMEOUT: 25m} # The node is emulated.
  files:
    enabled: true
    env: {PIN_FILES_DIR: /tmp/files}
