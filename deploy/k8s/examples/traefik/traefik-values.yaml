# Values for Traefik's own chart, not for PIN's. Install Gateway API's standard CRDs, put the certificate
# of publicUrl's host into the Secret pin-tls in the namespace traefik, and then:
#
#   helm install traefik traefik/traefik -n traefik -f traefik-values.yaml
providers:
  kubernetesGateway: {enabled: true}
gateway:
  listeners:
    websecure:
      port: 8443
      protocol: HTTPS
      certificateRefs: [{name: pin-tls}]
      namespacePolicy:
        from: Selector
        selector: {matchLabels: {kubernetes.io/metadata.name: pin}}
ports:
  websecure:
    transport:
      # Traefik 3.7 ignores an HTTPRoute's timeouts. These hold instead, for an Ingress too.
      respondingTimeouts:
        # For a whole request with its body. The default, 60s, cuts off a large import or upload.
        # Keep it above PIN_IMPORT_TIMEOUT.
        readTimeout: 330s
        # No limit, as by default. Any other would cut off streams and downloads.
        writeTimeout: 0s
