//go:build cluster && linux

package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pin.example/cmd/pin/catalog"
	"pin.example/cmd/pin/gateway"
	"pin.example/libs/devstack/apachekafka"
	"pin.example/libs/devstack/issuer"
	"pin.example/libs/devstack/localpg"
	"pin.example/libs/platform/kafka"
	"pin.example/tests/stack"
)

// testdata/values.yaml has these addresses too.
const (
	broker        = host + ":9092"
	issuerAddress = host + ":5556"
)

// startServers runs what an operator brings, and describes it as a stack that has no service yet.
func startServers(t *testing.T) *stack.Stack {
	root, err := stack.Root()
	require.NoError(t, err)
	s := &stack.Stack{
		URL: ingressURL, Dir: t.TempDir(), Bin: filepath.Join(root, "dist", "bin", "linux-amd64"),
		Kafka: kafka.Settings{Brokers: []string{broker}}, Databases: map[string]string{},
	}

	rules := filepath.Join(s.Dir, "postgres", "data", "pg_hba.conf")
	s.Postgres, err = localpg.Start(t.Context(), filepath.Join(s.Dir, "postgres"), append([]string{"listen_addresses=*"}, localpg.Scratch...)...)
	require.NoError(t, err)
	t.Cleanup(s.Postgres.Crash)
	// SCRAM would have the emulated processor hash for seconds at each new connection.
	require.NoError(t, os.WriteFile(rules, []byte("host all all all password\n"), 0o600))
	require.NoError(t, s.Postgres.Stop())
	require.NoError(t, s.Postgres.Resume(t.Context()))

	brokers, err := apachekafka.Start(t.Context(), filepath.Join(s.Dir, "kafka"), apachekafka.Options{Properties: map[string]string{
		"listeners":                fmt.Sprintf("CLIENT://%s,BROKER://127.0.0.1:9093,CONTROLLER://127.0.0.1:9094", broker),
		"advertised.listeners":     fmt.Sprintf("CLIENT://%s,BROKER://127.0.0.1:9093", broker),
		"controller.quorum.voters": "0@127.0.0.1:9094",
	}})
	require.NoError(t, err)
	t.Cleanup(brokers.Stop)

	// The development gateway is given no service, so all that it serves is the issuer, under /dev.
	key, err := issuer.NewKey()
	require.NoError(t, err)
	s.Gateway, err = gateway.New(s.URL, key, s.Kafka.Brokers)
	require.NoError(t, err)
	listen(t, issuerAddress, s.Gateway.Mux)
	return s
}

// addSecrets gives a database and a Secret to each of the first release's services, or to each of the later ones.
func addSecrets(t *testing.T, s *stack.Stack, optional bool) {
	for _, name := range catalog.Names() {
		if catalog.Optional(name) == optional {
			url, err := localpg.Database(t.Context(), s.Postgres.URL, catalog.Database(name))
			require.NoError(t, err)
			s.Databases[name] = url
			run(t, "kubectl", "create", "secret", "generic", "pin-"+name, "--from-literal=PIN_DATABASE_URL="+strings.Replace(url, "127.0.0.1", host, 1)+"&connect_timeout=60")
		}
	}
}

// serveNames answers the pods' DNS queries for the Services that exist now, until the test ends.
func serveNames(t *testing.T) {
	hosts := run(t, "kubectl", "get", "services", `--output=jsonpath={range .items[*]}{.spec.clusterIP} {.metadata.name}.pin.svc.cluster.local{"\n"}{end}`)
	start(t, "dnsmasq", "--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts", "--local=/#/", "--listen-address="+host, "--bind-interfaces",
		"--addn-hosts="+write(t, "hosts", hosts))
}
