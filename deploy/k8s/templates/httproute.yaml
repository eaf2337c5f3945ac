{{- /* One route for each service, since a route takes at most 16 rules and a rule 64 matches. */}}
{{- define "pin.httpRoute" -}}
{{- $root := first . -}}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {{- include "pin.metadata" . | nindent 2 }}
spec:
  parentRefs: {{- toYaml $root.Values.gateway.parentRefs | nindent 4 }}
  {{- with include "pin.host" $root }}
  hostnames: [{{ quote . }}]
  {{- end }}
{{- end }}

{{- if (.Values.gateway).enabled }}
{{- range $name, $s := include "pin.services" . | fromYaml }}
{{- $slowest := $s.slowestRequestSeconds }}
{{- range $setting := list "PIN_HTTP_TIMEOUT" "PIN_IMPORT_TIMEOUT" }}
{{- /* Helm reads a duration only as a change of a date. */}}
{{- $slowest = toDate "2006-01-02 -0700" "1970-01-01 +0000" | dateModify (dig $setting "" $s.env | toString) | unixEpoch | max $slowest }}
{{- end }}
---
{{ include "pin.httpRoute" (list $ $name) }}
  rules:
    - matches:
        {{- range include "pin.prefixes" (list $ $s) | fromYamlArray }}
        - path: {type: PathPrefix, value: {{ . }}}
        {{- end }}
      backendRefs: [{name: {{ $s.id }}, port: 80}]
      # The service's own timeout comes first, so that a client gets the service's answer. The API takes five digits.
      timeouts: {request: {{ $slowest | add 30 | min 99999 }}s}
    {{- with $s.streams }}
    - matches:
        {{- range . }}
        - path: {type: Exact, value: {{ . }}}
        {{- end }}
      backendRefs: [{name: {{ $s.id }}, port: 80}]
      # 0s is no limit, while no value would be the controller's default.
      timeouts: {request: 0s}
    {{- end }}
{{- end }}
{{- if .Values.trial.enabled }}
---
{{ include "pin.httpRoute" (list $ "keycloak") }}
  rules:
    - matches:
        - path: {type: PathPrefix, value: /auth}
      backendRefs: [{name: {{ .Release.Name }}-keycloak, port: 8080}]
{{- end }}
{{- end }}
