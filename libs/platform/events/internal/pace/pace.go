// Package pace decides how long the relay and the consumers wait.
package pace

import (
	"context"
	"math/rand/v2"
	"time"

	"pin.example/libs/platform/backoff"
)

// burst is about how many batches in quick succession still go at once.
const burst = 16

// Pace lets a loop work at once when it is idle, and on average once per Gap while a stream of events lasts.
// A transaction for each event of a stream costs many times the event's own work.
type Pace struct {
	Gap time.Duration

	// paid is when the batches so far would have ended, at one per Gap.
	paid time.Time
	// inVain is whether the last wait gathered nothing.
	inVain bool
	// last is when the last batch went.
	last time.Time
}

// Rest is how long Wait would sleep now, if it is positive.
func (p *Pace) Rest() time.Duration {
	if p.idle() {
		return 0
	}
	return max(0, time.Until(p.paid)) - burst*p.Gap
}

// idle holds between the batches of a single loop upstream, so what that one has gathered does not wait again.
func (p *Pace) idle() bool { return time.Since(p.last) >= p.Gap/2 }

// Wait comes before each batch. arrived counts the events that have come so far.
func (p *Pace) Wait(ctx context.Context, arrived func() int64) {
	defer func() { p.last = time.Now() }()
	if p.idle() {
		return
	}
	if now := time.Now(); p.paid.Before(now) {
		p.paid = now
	}
	if rest := p.Rest(); rest > 0 {
		backoff.Sleep(ctx, rest/8) // What was sent together with the first event is no sign of a stream.
		before := arrived()
		backoff.Sleep(ctx, rest-rest/8)
		again := p.inVain
		if p.inVain = arrived() == before; p.inVain && again { // The sender waits for each answer.
			p.paid = time.Now()
		}
	}
	// One stream reaches many services together. At equal gaps they would all wake together too, again and again.
	p.paid = p.paid.Add(p.Gap*7/8 + rand.N(p.Gap/4+1))
}

// Within waits for work, but no longer than ctx. It bounds sarama's calls, which take no context
// and can hang. Work that is given up on goes on in the background.
func Within[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := work()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
