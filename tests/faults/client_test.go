//go:build faults

package faults

import (
	"bytes"
	"context"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"pin.example/libs/devstack/issuer"
	"pin.example/libs/platform/backoff"
	st "pin.example/libs/platform/servicetest"
	"pin.example/tests/faults/check"
	"pin.example/tests/stack"
)

const (
	requestTimeout = 3 * time.Second
	// attempts is how often a client sends a request that is safe to repeat, before it gives up.
	attempts = 4
)

// journal is a list that many goroutines add to.
type journal[T any] struct {
	mu      sync.Mutex
	entries []T
}

func (j *journal[T]) add(entry T) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = append(j.entries, entry)
}

func (j *journal[T]) len() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.entries)
}

func (j *journal[T]) all() []T {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.entries)
}

// client is one thread of requests. Like a load balancer, it stays with a replica until that fails.
type client struct {
	*market
	random  *rand.Rand
	replica int
}

// content takes an answer's bytes. A request for it has its path from the root of the site.
type content []byte

// send makes one attempt, without recording it. refused tells a service's refusal from a closed port.
func (c *client) send(who stack.Person, service, method, path string, body, out any) (outcome check.Outcome, refused bool) {
	ctx, cancel := context.WithTimeout(c.t.Context(), requestTimeout)
	defer cancel()
	// When its connection breaks, net/http sends a request with an Idempotency-Key again by itself. The port
	// may be closed by then, although the first one has committed.
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	replicas := c.replicas(service)
	api := who.Client.Client
	api.Origin = "http://" + replicas[c.replica%len(replicas)].Address
	raw, isContent := out.(*content)
	if !isContent {
		path = "/api/v1" + path
	}
	answer, err := api.Send(ctx, method, path, body)
	switch {
	case err == nil && answer.Status < http.StatusBadRequest:
		if isContent {
			*raw = answer.Body
		} else if err := answer.Decode(out); err != nil {
			c.t.Errorf("%s %s: %v", method, path, err)
		}
		return check.Succeeded, false
	case err == nil && (answer.Status == http.StatusConflict || bytes.Contains(answer.Body, []byte(`"USER_ERASED"`)) && c.hasLeft(who)):
		return check.Failed, true
	case err == nil && answer.Status != http.StatusServiceUnavailable:
		c.t.Errorf("%s %s: %d %s", method, path, answer.Status, answer.Body)
	}
	c.replica++
	backoff.Sleep(c.t.Context(), 250*time.Millisecond) // Or an outage would fill the history with quick failures.
	if !connected.Load() {
		return check.Failed, false
	}
	return check.Unknown, false
}

// do sends a request and records it as op.
func (c *client) do(op check.Operation, who stack.Person, service, method, path string, body, out any) check.Outcome {
	op.Outcome, op.Refused = c.send(who, service, method, path, body, out)
	c.history.add(op)
	return op.Outcome
}

// insist sends a request under one Idempotency-Key until it is answered, and reports whether it succeeded.
// One success in four is sent again to the other replica, as if its answer had been lost.
func (c *client) insist(op check.Operation, who stack.Person, service, method, path string, body, out any) (succeeded bool) {
	op.Once, who.Client = true, who.With("Idempotency-Key", uuid.NewString())
	for range attempts {
		op.Outcome, op.Refused = c.send(who, service, method, path, body, out)
		c.history.add(op)
		if op.Outcome == check.Succeeded {
			if succeeded || c.random.IntN(4) > 0 {
				return true
			}
			succeeded = true
			c.replica++
		} else if op.Refused {
			break
		}
	}
	return succeeded
}

// read is a GET after the faults, when a replica may still find one of its connections dead.
func (c *client) read(who stack.Person, service, path string, out any) {
	st.Eventually(c.t, service+" answers "+path, func() bool {
		outcome, _ := c.send(who, service, http.MethodGet, path, nil, out)
		return outcome == check.Succeeded
	})
}

// bearer has a token, and has not signed in: that would need identity to be up.
func (c *client) bearer(u issuer.User) (who stack.Person) {
	token, err := c.Gateway.Issuer.Token(u)
	assert.NoError(c.t, err)
	who.UserID, who.Client = u.ID, who.With("Authorization", "Bearer "+token)
	return who
}

func change(name ...any) check.Operation { return check.Operation{Change: check.Name(name...)} }

// attempt is a request that may succeed and leave nothing for the checker to find.
func attempt(name ...any) check.Operation {
	return check.Operation{Change: check.Name(name...), MayDoNothing: true}
}
