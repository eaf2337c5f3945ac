//go:build cluster && linux

package cluster

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/IBM/sarama"
	"github.com/stretchr/testify/require"

	"pin.example/libs/contracts"
	st "pin.example/libs/platform/servicetest"
	"pin.example/tests/access"
	"pin.example/tests/stack"
)

// additions turn on what the release lacks.
const additions = "--values=" + example + "values.yaml,testdata/additions.yaml"

// stages run in order on one installation, each on what the one before has left.
var stages = []struct {
	name string
	run  func(*testing.T, *stack.Probe)
}{
	{"the release installs", installRelease},
	{"an upgrade under load", upgradeUnderLoad},
	{"a topics Job that fails stops an upgrade", failTopicsJob},
	{"the new services are enabled", enableNewServices},
	{"helm test", helmTest},
	{"pods are deleted and rolled under load", replacePods},
	{"traffic", sendTraffic},
	{"the largest import fits the memory limit", importLargest},
}

func TestTheChartOnARealNode(t *testing.T) {
	startKubernetes(t)
	run(t, "kubectl", "create", "namespace", "pin")
	run(t, "kubectl", "label", "namespace", "pin", "pod-security.kubernetes.io/enforce=restricted")
	startTraefik(t)
	s := startServers(t)
	addSecrets(t, s, false)
	for _, stage := range stages {
		if !t.Run(stage.name, func(t *testing.T) { stage.run(t, s.Probe(t)) }) {
			describe(t)
		}
	}
}

func installRelease(t *testing.T, p *stack.Probe) {
	require.NoError(t, deploy(t, released))
	requireImages(t, released)
	awaitRoutes(t, p, ingressURL)
	tree, err := source(t.Context(), released)
	require.NoError(t, err)
	fourFlows(t, filepath.Join(tree, "bin"), p.URL)
}

func upgradeUnderLoad(t *testing.T, p *stack.Probe) {
	underLoad(t, p, everyPage, func() { require.NoError(t, deploy(t, current)) })
	requireImages(t, current)
}

func failTopicsJob(t *testing.T, p *stack.Probe) {
	admin, err := sarama.NewClusterAdminFromClient(p.Topics.Kafka)
	require.NoError(t, err)
	topic := contracts.DealCancelled{}.Topic().Name()
	setPolicy := func(policy string) {
		require.NoError(t, admin.IncrementalAlterConfig(sarama.TopicResource, topic, map[string]sarama.IncrementalAlterConfigsEntry{
			"cleanup.policy": {Operation: sarama.IncrementalAlterConfigsOperationSet, Value: &policy},
		}, false))
	}
	deployments := func() string { return run(t, "kubectl", "get", "deployments", "--output=jsonpath={.items[*].spec}") }
	before := deployments()

	setPolicy("compact")
	defer setPolicy("delete")
	require.ErrorContains(t, deploy(t, current, additions, "--set=defaults.env.PIN_LOG_LEVEL=debug"), "pre-upgrade hooks failed")
	require.Regexp(t, topic+".*drift", run(t, "kubectl", "logs", "job/pin-topics"))
	require.Equal(t, before, deployments())
}

func enableNewServices(t *testing.T, p *stack.Probe) {
	require.ErrorContains(t, fetch(t, gatewayURL+"/"), "404", "the Gateway's address does not serve the Ingress")
	addSecrets(t, p.Stack, true)
	require.NoError(t, deploy(t, current, additions))
	p = p.Probe(t) // With the new databases.
	awaitRoutes(t, p, ingressURL)
	awaitRoutes(t, p, gatewayURL)
	useNewServices(t, p)
}

// useNewServices fills them as docs/upgrades.md says. The reports must then hold the deals that the release made too.
func useNewServices(t *testing.T, p *stack.Probe) {
	pin := filepath.Join(p.Bin, "pin")
	run(t, pin, "republish", "--reader", contracts.Analytics, "--url", p.URL)
	run(t, pin, "republish", "pin.crm.lead-erased.v1", "--url", p.URL)
	settle(t, p)
	status := run(t, pin, "status", "--url", p.URL)
	for service := range p.Databases {
		require.Regexp(t, `(?m)^`+service+` +yes`, status)
	}
	run(t, pin, "audit", "--url", p.URL)
	require.Equal(t, p.Count(contracts.CRM, `SELECT count(*) FROM deals`), p.Count(contracts.Analytics, `SELECT count(*) FROM deals`))

	s, start := access.NewScene(t, p), time.Now().Add(time.Hour)
	deal := s.Deal(s.Unit())
	settle(t, p)
	s.As(access.Agent).Post("/calendar/events", st.JSON{
		"kind": "Showing", "title": "A showing", "startsAt": start, "endsAt": start.Add(time.Hour),
		"dealId": deal, "attendeeUserIds": []any{s.As(access.Investor).UserID},
	}).OK()
	p.AwaitItem(s.As(access.Investor), "/notifications", st.JSON{"kind": "EventInvited"})
	require.EqualValues(t, 1, s.As(access.Developer).Get("/reports/funnel").JSON()["applications"])
}

func helmTest(t *testing.T, p *stack.Probe) {
	serveNames(t)
	out := run(t, "helm", "test", "pin", "--logs", "--timeout", patience.String())
	require.Regexp(t, `Phase: +Succeeded`, out)
	for service := range p.Databases {
		require.Contains(t, out, "pin-"+service)
	}
}

func replacePods(t *testing.T, p *stack.Probe) {
	l := underLoad(t, p, []string{"/api/v1/deals", "/api/v1/projects", "/api/v1/rewards/accruals"}, func() {
		run(t, "kubectl", "delete", "pods", podsOf(t, contracts.CRM)[0].Metadata.Name, podsOf(t, contracts.Rewards)[0].Metadata.Name)
		awaitPods(t)
		before := podsOf(t, contracts.CRM, contracts.Chessboard)
		run(t, "kubectl", "rollout", "restart", "deployment", "pin-crm", "pin-chessboard")
		for _, old := range before {
			run(t, "kubectl", "wait", "pod", old.Metadata.Name, "--for=delete", "--timeout", patience.String())
		}
		awaitPods(t)
	})
	require.NoError(t, p.DB(contracts.UserActivity).Exec(`DELETE FROM actions`).Error)
	require.Error(t, l.Check(), "a planted loss")
}

func requireImages(t *testing.T, tag string) {
	for _, p := range podsOf(t) {
		require.True(t, strings.HasSuffix(p.Spec.Containers[0].Image, ":"+tag), "%s runs %s", p.Metadata.Name, p.Spec.Containers[0].Image)
	}
}
