//go:build helm

package helm

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"

	"pin.example/cmd/pin/catalog"
	"pin.example/libs/contracts"
	"pin.example/libs/platform/kafka"
	"pin.example/libs/platform/service"
	st "pin.example/libs/platform/servicetest"
	"pin.example/tests/stack"
)

// securedBroker starts an embedded broker that demands a client certificate and SCRAM, and returns
// the Secrets that the production example expects for it.
func securedBroker(t *testing.T) (*kfake.Cluster, secrets) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	own := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, own, own, key.Public(), key)
	require.NoError(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	crt, roots := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), x509.NewCertPool()
	roots.AppendCertsFromPEM(crt)

	options := []kfake.Opt{kfake.NumBrokers(3), kfake.EnableSASL(), kfake.TLS(&tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		ClientAuth:   tls.RequireAndVerifyClientCert, ClientCAs: roots,
	})}
	given := secrets{"kafka-ca": {"ca.crt": string(crt)}}
	for _, user := range append(catalog.Names(), "topics") {
		password := rand.Text()
		options = append(options, kfake.Superuser("SCRAM-SHA-512", user, password))
		given["pin-"+user] = map[string]string{"PIN_KAFKA_SASL_USERNAME": user, "PIN_KAFKA_SASL_PASSWORD": password}
		given["pin-"+user+"-kafka"] = map[string]string{"tls.crt": string(crt), "tls.key": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))}
	}
	broker, err := kfake.NewCluster(options...)
	require.NoError(t, err)
	t.Cleanup(broker.Close)
	return broker, given
}

// helmTest runs the test's pod, with a replica's address in place of each Service's.
func helmTest(t *testing.T, m manifest, bin string, replicas []*stack.Replica, flags ...string) (string, error) {
	var there, back []string
	for _, r := range replicas {
		service := "pin-" + r.Service + ":9090"
		there, back = append(there, service, r.AdminAddress), append(back, r.AdminAddress, service)
	}
	c := m.testPod(t).container()
	args := strings.Fields(strings.NewReplacer(there...).Replace(strings.Join(c.Args, " ")))
	for _, address := range args[1:] {
		require.Contains(t, address, "//127.0.0.1:", "no replica stands behind it")
	}
	out, err := exec.Command(filepath.Join(bin, c.program()), append(args, flags...)...).CombinedOutput()
	return strings.NewReplacer(back...).Replace(string(out)), err
}

func TestServicesRunAsTheirDeploymentsSay(t *testing.T) {
	t.Parallel()
	broker, given := securedBroker(t)
	// The example's collector, mail server and bucket do not exist here.
	values := fmt.Sprintf(`
kafka: {brokers: [%q]}
tracing: {endpoint: ""}
services:
  notifications: {env: {PIN_SMTP_URL: "smtps://%s"}}
  files: {env: {PIN_FILES_S3_URL: "", PIN_FILES_DIR: %q}}
`, broker.ListenAddrs()[0], freeAddress(t), t.TempDir())

	job := spec[workload](t, render(t, "production", values).find(t, "Job", "pin-topics"))
	env := job.environment(t, given)
	job.complete(t, env)
	var settings kafka.Settings
	require.NoError(t, service.ReadSettings(env, &settings))
	for _, topic := range contracts.Topics() {
		created := broker.TopicInfo(topic.Name())
		require.NotNil(t, created, "the Job creates %s", topic.Name())
		require.Equal(t, 3, created.NumReplicas)
		require.Equal(t, new("2"), created.Configs["min.insync.replicas"])
	}

	var m manifest
	deployment := func(r *stack.Replica) workload { return spec[workload](t, m.find(t, "Deployment", "pin-"+r.Service)) }
	// Both replicas of a service start at once on an empty database, and so race to migrate it.
	s, err := stack.Start(t.Context(), stack.Options{Kafka: settings, Replicas: 2, Prepare: func(s *stack.Stack, r *stack.Replica) error {
		if m == nil {
			m = render(t, "production", values+fmt.Sprintf("publicUrl: %s\noidc: {issuer: %q}", s.URL, s.Gateway.Issuer.URL))
		}
		given["pin-"+r.Service]["PIN_DATABASE_URL"] = s.Databases[r.Service]
		deployment(r).run(t, s, r, deployment(r).environment(t, given))
		return nil
	}})
	require.NoError(t, err)
	t.Cleanup(s.Close)
	probesPass := func() {
		for _, r := range s.Replicas {
			require.NoError(t, deployment(r).container().Startup.check(t, r))
			require.NoError(t, deployment(r).container().Liveness.check(t, r))
			st.Eventually(t, r.Service+" is ready", func() bool { return deployment(r).container().Readiness.check(t, r) == nil })
		}
	}
	probesPass()

	console := newConsole(t)
	w := deployment(console)
	w.run(t, s, console, w.environment(t, secrets{}))
	require.Equal(t, s.Gateway.Issuer.URL, startConsole(t, console).Issuer)
	replicas := append([]*stack.Replica{console}, s.Replicas...)
	// failsHelmTest also checks that the test blames these services, and for that cause.
	failsHelmTest := func(t *testing.T, cause string, services ...string) {
		out, err := helmTest(t, m, s.Bin, replicas, "--wait=0s")
		require.Error(t, err, out)
		for _, service := range services {
			require.Contains(t, out, "http://pin-"+service+":9090: "+cause)
		}
	}

	t.Run("the four flows pass", func(t *testing.T) { s.Probe(t).FourFlows() })
	t.Run("helm test passes", func(t *testing.T) {
		out, err := helmTest(t, m, s.Bin, replicas)
		require.NoError(t, err, out)
		for _, r := range replicas {
			require.Contains(t, out, "http://pin-"+r.Service+":9090 is ready")
		}
	})
	t.Run("the console drains", func(t *testing.T) {
		require.NoError(t, w.container().Startup.check(t, console))
		require.NoError(t, w.container().Liveness.check(t, console))
		require.NoError(t, w.container().Readiness.check(t, console))

		require.NoError(t, syscall.Kill(console.Process.PID(), syscall.SIGTERM))
		st.Eventually(t, "the console is unready", func() bool { return w.container().Readiness.check(t, console) != nil })
		require.NoError(t, get(t, "http://"+console.Address, "/", nil), "it serves on while the gateway learns of the stop")
		console.Kill()
		failsHelmTest(t, "no replica answers", "console")
	})
	t.Run("every metric of an alert or a dashboard is exported", func(t *testing.T) { checkMetricsExist(t, m, s) })
	t.Run("Prometheus fills every panel and raises no alert", func(t *testing.T) { checkOnPrometheus(t, m, s) })

	broker.Close()
	probesPass()
	failsHelmTest(t, "it cannot read its topics in Kafka", "crm", "chessboard")

	s.Postgres.Crash()
	for _, r := range s.Replicas {
		require.NoError(t, deployment(r).container().Liveness.check(t, r), "an outage of the database restarts nothing")
		require.Error(t, deployment(r).container().Readiness.check(t, r))
	}
	failsHelmTest(t, "not ready: 503 the database does not answer", catalog.Names()...)
}
