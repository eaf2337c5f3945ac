//go:build helm

package helm

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"pin.example/cmd/pin/catalog"
	"pin.example/libs/platform/httpapi"
)

const withGateway = "gateway: {enabled: true, parentRefs: [{name: public}]}\n"

type httpRoute struct {
	Parents   []map[string]string `yaml:"parentRefs"`
	Hostnames []string
	Rules     []struct {
		Matches  []struct{ Path struct{ Type, Value string } }
		Backends []backend `yaml:"backendRefs"`
		Timeouts struct{ Request *time.Duration }
	}
}

type backend struct {
	Name string
	Port int
}

// gateway finds a path's rule as the Gateway API says: an exact match, or else the longest prefix of whole segments.
func (m manifest) gateway(t *testing.T, path string) (to backend, timeout *time.Duration) {
	best := -1
	for _, o := range m.all("HTTPRoute") {
		for _, rule := range spec[httpRoute](t, o).Rules {
			require.NotEmpty(t, rule.Matches, "a rule without matches takes every path")
			for _, match := range rule.Matches {
				prefix := strings.TrimSuffix(match.Path.Value, "/") + "/"
				switch {
				case match.Path.Type == "Exact" && match.Path.Value == path:
					return rule.Backends[0], rule.Timeouts.Request
				case match.Path.Type == "PathPrefix" && strings.HasPrefix(path+"/", prefix) && len(prefix) > best:
					best, to, timeout = len(prefix), rule.Backends[0], rule.Timeouts.Request
				}
			}
		}
	}
	return to, timeout
}

func eachRoute(t *testing.T, do func(service string, route httpapi.Route)) {
	for _, d := range catalog.Services() {
		described, err := d.Describe()
		require.NoError(t, err)
		for _, route := range described.API.Routes() {
			do(d.Name, route)
		}
	}
}

func TestGatewaySendsEachRouteToItsServiceAndOutwaitsIt(t *testing.T) {
	m, streams := render(t, "minimal", withGateway+withOptional), 0
	eachRoute(t, func(service string, route httpapi.Route) {
		to, timeout := m.gateway(t, route.FullPath())
		require.Equal(t, backend{"pin-" + service, 80}, to, route.ID)
		require.NotNil(t, timeout, route.ID)
		if route.Stream {
			require.Zero(t, *timeout, route.ID)
			streams++
		} else {
			require.Greater(t, *timeout, route.Timeout, route.ID)
		}
	})
	require.Positive(t, streams)
	to, _ := m.gateway(t, "/console/config.json")
	require.Equal(t, backend{"pin-console", 80}, to)
	require.Equal(t, []string{"pin.example.com"}, spec[httpRoute](t, m.find(t, "HTTPRoute", "pin-crm")).Hostnames)
	require.Empty(t, render(t, "minimal", "").all("HTTPRoute"), "a cluster may lack the kind")
}

func TestGatewayFollowsTheOtherValues(t *testing.T) {
	m := render(t, "trial", withGateway+`
publicUrl: http://192.0.2.1:8080
ingress: {operatorRoutes: false}
services: {news: {env: {PIN_HTTP_TIMEOUT: 1h30m}}, chessboard: {env: {PIN_IMPORT_TIMEOUT: 25m}}, rewards: {enabled: false}}`)
	for path, want := range map[string]backend{
		"/auth/realms/pin": {"pin-keycloak", 8080}, "/api/v1/ops/crm/status": {"pin-console", 80}, "/api/v1/rewards": {"pin-console", 80},
	} {
		to, _ := m.gateway(t, path)
		require.Equal(t, want, to, path)
	}
	_, timeout := m.gateway(t, "/api/v1/posts")
	require.Equal(t, 90*time.Minute+30*time.Second, *timeout)
	_, timeout = m.gateway(t, "/api/v1/projects")
	require.Equal(t, 25*time.Minute+30*time.Second, *timeout)
	require.Empty(t, spec[httpRoute](t, m.find(t, "HTTPRoute", "pin-crm")).Hostnames, "an address is no host name")
}

func TestTraefiksExampleIsLetInAndOutwaitsEveryUpload(t *testing.T) {
	var traefik struct {
		Gateway struct{ Listeners map[string]any }
		Ports   map[string]struct {
			Transport struct {
				Timeouts map[string]time.Duration `yaml:"respondingTimeouts"`
			}
		}
	}
	require.NoError(t, yaml.Unmarshal([]byte(read(t, examples+"/traefik/traefik-values.yaml")), &traefik))
	m := parse(t, withExamples(t, "", "traefik"))
	require.Empty(t, m.all("Ingress"))
	parent := spec[httpRoute](t, m.find(t, "HTTPRoute", "pin-crm")).Parents[0]
	require.Contains(t, traefik.Gateway.Listeners, parent["sectionName"])

	timeouts := traefik.Ports[parent["sectionName"]].Transport.Timeouts
	require.Zero(t, timeouts["writeTimeout"])
	eachRoute(t, func(_ string, route httpapi.Route) {
		if route.Method != http.MethodGet {
			require.Greater(t, timeouts["readTimeout"], route.Timeout, route.ID)
		}
	})
	for _, o := range m.all("Deployment") {
		to := spec[workload](t, o).Template.Metadata.Labels
		require.True(t, m.admits(t, parent["namespace"], map[string]string{"app.kubernetes.io/name": "traefik"}, to, 8080))
		require.False(t, m.admits(t, parent["namespace"], nil, to, 8080))
	}
}
