//go:build cluster && linux

package cluster

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pin.example/libs/contracts"
	"pin.example/tests/access"
	"pin.example/tests/load"
	"pin.example/tests/stack"
)

// everyPage has one for each of the first release's Deployments.
var everyPage = []string{
	"/", "/api/v1/projects", "/api/v1/deals", "/api/v1/favorites", "/api/v1/profile", "/api/v1/categories",
	"/api/v1/notifications", "/api/v1/rewards/accruals", "/api/v1/activity",
}

// underLoad runs change amid clients that start before it and end after it. Each of their writes must then take effect once.
// The node takes few reads, so they go only to the pages of the services that change disturbs.
func underLoad(t *testing.T, p *stack.Probe, pages []string, change func()) *load.Load {
	l := load.Start(t, p, load.Options{
		Read: func(_ *testing.T, s *access.Scene, n int) {
			s.As(access.Agent).Site(http.MethodGet, pages[n%len(pages)], nil).OK()
		},
		ReadPace: 500 * time.Millisecond, WritePace: 15 * time.Second, Patience: patience,
	})
	defer l.Stop()
	l.Progress(3)
	change()
	l.Progress(3)
	l.Stop()
	await(t, "each write has taken effect", l.Check)
	settle(t, p)
	require.NoError(t, l.Check())
	t.Log(l)
	return l
}

// awaitCount waits until a query in a service's database gives a number.
func awaitCount(t *testing.T, p *stack.Probe, want int, service, query string, args ...any) {
	t.Helper()
	await(t, query, func() error {
		if n := p.Count(service, query, args...); n != want {
			return fmt.Errorf("%s has %d, not %d", service, n, want)
		}
		return nil
	})
}

// settle is Probe.Settle for the installed services, with the patience that emulation needs. No event may be a dead letter.
func settle(t *testing.T, p *stack.Probe) {
	t.Helper()
	for range 2 {
		for service := range p.Databases {
			awaitCount(t, p, 0, service, `SELECT count(*) FROM outbox`)
		}
		for _, topic := range contracts.Topics() {
			for _, consumer := range topic.Consumers {
				await(t, consumer.Service+" has consumed "+topic.Name(), func() error {
					if lag := p.Lag(topic.Group(consumer.Service), topic.Name()); lag > 0 && p.Databases[consumer.Service] != "" {
						return fmt.Errorf("%d events wait", lag)
					}
					return nil
				})
			}
		}
	}
	for service := range p.Databases {
		require.Zero(t, p.Count(service, `SELECT count(*) FROM dead_letters`), "dead letters of %s", service)
	}
}
