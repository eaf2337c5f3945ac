{{- $services := include "pin.services" . | fromYaml }}
{{- range $name, $s := $services }}
{{- $env := include "pin.serviceEnv" $ | fromYaml }}
{{- if $s.database }}
{{- $env = merge $env (include "pin.kafkaEnv" $ | fromYaml) (dict "PIN_DATABASE_URL" (dict "fromSecret" true)) }}
{{- end }}
{{- if and (eq $name "files") $.Values.trial.enabled }}
{{- $_ := set $env "PIN_FILES_S3_URL" (printf "http://%s-s3:8333/pin" $.Release.Name) }}
{{- end }}
{{- /* Naming the key restarts crm when files is switched on later. */}}
{{- if and (eq $name "crm") (eq $s.secret $s.id) $services.files $.Values.trial.enabled }}
{{- $_ := set $env "PIN_DOCUMENTS_SECRET" (dict "fromSecret" true) }}
{{- end }}
{{- /* A mail shows a post's cover only where something serves it. */}}
{{- if and (eq $name "notifications") $services.files }}
{{- $_ := set $env "PIN_NEWS_FILE_URL" (dig "news" "env" "PIN_NEWS_FILE_URL" "/files/{id}" $services) }}
{{- end }}
{{- if and (eq $name "notifications") ($.Values.webhooks).allowedNetworks }}
{{- $_ := set $env "PIN_WEBHOOKS_ALLOWED_NETWORKS" (join "," $.Values.webhooks.allowedNetworks) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "pin.metadata" (list $ $name) | nindent 2 }}
spec:
  {{- if not $s.autoscaling.enabled }}
  replicas: {{ $s.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "pin.selector" (list $ $name) | nindent 6 }}
  # A replica migrates under a lock before it is ready, and the old ones serve until then.
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template: {{- include "pin.pod" (list $ $s) | nindent 4 }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: admin, containerPort: 9090}
          env: {{- include "pin.env" (list (mergeOverwrite $env $s.env) $s.secret) | indent 12 }}
            {{- if and (dig "limits" "memory" "" $s.resources) (not $s.env.GOMEMLIMIT) }}
            - name: GOMEMLIMIT
              valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1"}}
            {{- end }}
          {{- if $s.database }}
          envFrom:
            - secretRef: {name: {{ quote $s.secret }}}
          {{- end }}
          # On a node that is short of processor time, a start can outlast the liveness probe's minute.
          startupProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 100
          # It answers during a migration and an outage of the database, so neither causes a restart.
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 10
            timeoutSeconds: 3
            failureThreshold: 6
          # It needs the database and not Kafka: the outbox takes writes without it.
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 3
            timeoutSeconds: 3
      terminationGracePeriodSeconds: {{ $s.terminationGracePeriodSeconds }}
      topologySpreadConstraints:
        {{- with $s.topologySpreadConstraints }}{{ toYaml . | nindent 8 }}{{ else }}
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "pin.selector" (list $ $name) | nindent 14 }}
        {{- end }}
{{- end }}
