// Package load keeps the platform busy while a test changes it, and then tells whether each write took effect once.
// Its clients never retry: any answer but success fails the test.
package load

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pin.example/libs/contracts"
	st "pin.example/libs/platform/servicetest"
	"pin.example/tests/access"
	"pin.example/tests/stack"
)

// Options fit the load to the platform's speed.
type Options struct {
	// Read makes the nth request of the reader.
	Read func(t *testing.T, s *access.Scene, n int)
	// ReadPace and WritePace are the times between one client's turns.
	ReadPace, WritePace time.Duration
	// Patience bounds each wait.
	Patience time.Duration
}

// Load is three writers and a reader.
type Load struct {
	t       *testing.T
	options Options
	scene   *access.Scene
	clients sync.WaitGroup
	stopped atomic.Bool
	reads   atomic.Int64

	mutex sync.Mutex
	flows []Flow
}

// Flow is a new unit, a deal that leaves it in a status, a favorite and a post.
type Flow struct{ Unit, Deal, Status, Post string }

// Start runs the clients until Stop, or the end of the test.
func Start(t *testing.T, p *stack.Probe, o Options) *Load {
	l := &Load{t: t, options: o, scene: access.NewScene(t, p)}
	l.scene.As(access.Investor).Put("/notifications/subscriptions/"+l.scene.As(access.Developer).UserID.String(), nil).OK()
	t.Cleanup(l.Stop)
	l.client("reader", o.ReadPace, func(t *testing.T, s *access.Scene) { o.Read(t, s, int(l.reads.Add(1))) })
	for _, status := range []string{"Booked", "Sold", "Free"} {
		l.client(status, o.WritePace, func(t *testing.T, s *access.Scene) { l.write(t, s, status) })
	}
	return l
}

// Stop returns when each client has ended its turn.
func (l *Load) Stop() {
	l.stopped.Store(true)
	l.clients.Wait()
}

// Flows are those that have ended.
func (l *Load) Flows() []Flow {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.flows)
}

func (l *Load) String() string {
	return fmt.Sprintf("%d flows and %d reads", len(l.Flows()), l.reads.Load())
}

// Progress waits until so many more flows have ended.
func (l *Load) Progress(flows int) {
	goal := len(l.Flows()) + flows
	l.await(l.t, "the clients have made progress", func() bool { return len(l.Flows()) >= goal || l.t.Failed() })
	require.False(l.t, l.t.Failed(), "a request failed")
}

// Check names the effects that are missing or repeated.
func (l *Load) Check() (err error) {
	s := l.scene
	accruals, inbox := all(s.As(access.Agent), "/rewards/accruals"), all(s.As(access.Investor), "/notifications")
	saved, published := all(s.As(access.Investor), "/activity"), all(s.As(access.Developer), "/activity")
	once := func(what string, due bool, items []st.JSON, fields st.JSON) {
		if n := len(stack.Matching(items, fields)); n > 1 || (n == 1) != due {
			err = errors.Join(err, fmt.Errorf("%d %s with %v", n, what, fields))
		}
	}
	for _, f := range l.Flows() {
		once("units", true, []st.JSON{s.Anonymous().Get("/property-objects/" + f.Unit).JSON()}, st.JSON{"id": f.Unit, "status": f.Status})
		once("accruals", f.Status == "Sold", accruals, st.JSON{"dealId": f.Deal})
		once("notifications", f.Status == "Free", inbox, st.JSON{"kind": "DealCancelled", "dealId": f.Deal})
		once("notifications", true, inbox, st.JSON{"kind": "PostPublished", "postId": f.Post})
		once("actions", true, saved, st.JSON{"type": "FavoriteAdded", "propertyObjectId": f.Unit})
		once("actions", true, published, st.JSON{"postId": f.Post})
	}
	return err
}

func (l *Load) client(name string, pace time.Duration, turn func(*testing.T, *access.Scene)) {
	l.clients.Go(func() {
		l.t.Run(name, func(t *testing.T) {
			for tick := time.Tick(pace); !l.stopped.Load() && !t.Failed(); <-tick {
				turn(t, l.scene.In(t))
			}
		})
	})
}

func (l *Load) write(t *testing.T, s *access.Scene, status string) {
	developer := s.As(access.Developer)
	f := Flow{Unit: s.NewFlat(developer).String(), Post: s.Draft(), Status: status}
	l.await(t, "crm knows the unit", func() bool { return s.Count(contracts.CRM, `SELECT count(*) FROM units WHERE id = ?`, f.Unit) == 1 })
	f.Deal = s.Deal(f.Unit, "book")
	switch status {
	case "Sold":
		developer.Post("/deals/"+f.Deal+"/sell", nil).OK()
		developer.Post("/deals/"+f.Deal+"/complete", nil).OK()
	case "Free":
		developer.Post("/deals/"+f.Deal+"/cancel", st.JSON{"reason": "Under load"}).OK()
	}
	s.As(access.Investor).Put("/favorites/"+f.Unit, nil).OK()
	developer.Post("/posts/"+f.Post+"/publish", nil).OK()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.flows = append(l.flows, f)
}

func (l *Load) await(t *testing.T, what string, done func() bool) {
	deadline := time.Now().Add(l.options.Patience)
	for tick := time.Tick(50 * time.Millisecond); !done(); <-tick {
		require.True(t, time.Now().Before(deadline), "gave up waiting until "+what)
	}
}

// all reads every page of a list.
func all(who stack.Person, path string) (items []st.JSON) {
	for query := ""; ; {
		var page struct {
			Items      []st.JSON
			NextCursor string
		}
		who.Get(path + query).Into(&page)
		if items = append(items, page.Items...); page.NextCursor == "" {
			return items
		}
		query = "?cursor=" + url.QueryEscape(page.NextCursor)
	}
}
