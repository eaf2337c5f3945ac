//go:build tools

package upgrade

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"pin.example/libs/contracts"
	"pin.example/tests/access"
	"pin.example/tests/load"
	"pin.example/tests/stack"
)

func TestRollingUpgradeUnderLoadFailsNoRequestAndLosesNothing(t *testing.T) {
	t.Parallel()
	earlier, current := releases(t)
	p := startEarlier(t, 2)
	scene := access.NewScene(t, p)
	reads, _, _ := fill(t, scene, earlier)
	traffic := load.Start(t, p, load.Options{
		// The reader keeps the services' cached statements in use.
		Read:     func(t *testing.T, s *access.Scene, n int) { reads[n%len(reads)].send(t, s) },
		ReadPace: 10 * time.Millisecond, WritePace: 300 * time.Millisecond, Patience: time.Minute,
	})
	traffic.Progress(12)

	applyTopics(t, p, current)
	roll(t, p, 1, current) // These migrate, while the release's replicas serve and consume.
	traffic.Progress(12)
	newReads := callRoutes(t, p, earlier, func(rule access.Rule) bool { return !needsUnitsKind(rule) })
	roll(t, p, 0, current)
	callRoutes(t, p, earlier, needsUnitsKind)
	traffic.Progress(12)
	traffic.Stop()
	p.Groups = nil
	pin(t, p, "republish", "--reader", contracts.Analytics)
	p.Settle()

	assert.NoError(t, traffic.Check())
	assert.Empty(t, deadLetters(p))
	out, err := p.Pin("audit")
	assert.NoError(t, err, out)
	t.Log(traffic)

	// The release starts on the migrated databases, and reads what the working tree wrote.
	roll(t, p, 0, earlier)
	drain(p, 1, true)
	for _, read := range newReads {
		read.send(t, scene)
	}

	require.NoError(t, p.DB(contracts.UserActivity).Exec(`DELETE FROM actions`).Error)
	assert.Error(t, traffic.Check(), "a planted loss")
	failures := func() (n int) {
		for range 20 {
			if p.Anonymous().Get("/property-objects/"+traffic.Flows()[0].Unit).Status != http.StatusOK {
				n++
			}
		}
		return n
	}
	require.Zero(t, failures())
	require.NoError(t, p.DB(contracts.Chessboard).Exec(`ALTER TABLE property_objects ADD planted text`).Error)
	assert.Positive(t, failures(), "a planted column; once the release survives it, the rule against new columns can go")
}

// nth are the first or the second replicas of all services.
func nth(p *stack.Probe, n int) (replicas []*stack.Replica) {
	for i := n; i < len(p.Replicas); i += 2 {
		replicas = append(replicas, p.Replicas[i])
	}
	return replicas
}

func drain(p *stack.Probe, n int, drained bool) {
	for _, r := range nth(p, n) {
		r.Drained.Store(drained)
	}
}

// roll replaces one replica of every service at once, as Kubernetes does.
func roll(t *testing.T, p *stack.Probe, n int, to release) {
	drain(p, n, true)
	var rolling errgroup.Group
	for _, r := range nth(p, n) {
		rolling.Go(func() error {
			defer r.Drained.Store(false)
			if !to.has(r.Service) {
				return nil
			}
			if err := r.Stop(); err != nil {
				return err
			}
			r.Program = filepath.Join(to.bin, r.Service)
			if err := r.Start(); err != nil {
				return err
			}
			return r.AwaitReady(t.Context())
		})
	}
	require.NoError(t, rolling.Wait())
}

// needsUnitsKind is true of the routes that wait for the end of an upgrade, since the release's crm keeps no unit's kind.
func needsUnitsKind(rule access.Rule) bool { return strings.HasSuffix(rule.Path, "/bundle") }

// callRoutes sends the picked ones of the working tree's requests to the second replicas, while the first
// consume a share of the events. It returns reads of what they made that the release has too.
func callRoutes(t *testing.T, p *stack.Probe, earlier release, picks func(access.Rule) bool) (reads []call) {
	drain(p, 0, true)
	defer drain(p, 0, false)
	scene := access.NewScene(t, p)
	released := earlier.operations(t)
	for _, rules := range access.Rules() {
		for _, rule := range rules {
			if rule.Allowed == 0 || strings.Contains(rule.Path, "/ops/") || !picks(rule) {
				continue
			}
			c := call{rule: rule, Request: rule.Sample(scene)}
			if c.send(t, scene); rule.Method == http.MethodGet && released[rule.Route()] != nil {
				reads = append(reads, c)
			}
		}
	}
	return reads
}
