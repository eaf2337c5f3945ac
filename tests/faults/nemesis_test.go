//go:build faults

package faults

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"pin.example/libs/platform/backoff"
)

// fault breaks something, and heals it before it returns. An error means that it had no effect, or that
// the platform did not get over it.
type fault struct {
	name   string
	inject func(*nemesis, *rand.Rand) error
	// needsWrites keeps the clients at work until the fault has ended.
	needsWrites bool
}

// lane is faults that take turns, with a rest of up to this length before each.
type lane struct {
	rest   *time.Duration
	faults []fault
}

var lanes = []lane{
	{restFlag("services", 6*time.Second), []fault{
		{"kill", (*nemesis).kill, false},
		{"freeze", (*nemesis).freeze, false},
		{"roll", (*nemesis).roll, false},
		{"rewind", (*nemesis).rewind, false},
		{"strand", (*nemesis).strand, false},
		{"migrate", (*nemesis).migrate, true},
	}},
	{restFlag("servers", 12*time.Second), []fault{
		{"broker", (*nemesis).killBroker, false},
		{"crash", (*nemesis).crashPostgres, false},
		{"brokers", (*nemesis).killTwoBrokers, false},
		{"failover", (*nemesis).failOver, true},
		{"disk", (*nemesis).fillDisk, true},
	}},
	{restFlag("network", 8*time.Second), []fault{
		{"cut", (*nemesis).cut, false},
		{"delay", (*nemesis).delay, false},
		{"swallow", (*nemesis).swallow, false},
		{"s3", (*nemesis).cutStore, false},
	}},
}

func restFlag(lane string, longest time.Duration) *time.Duration {
	return flag.Duration("rest-"+lane, longest, "the longest rest between two faults of the "+lane+"; more than 1s")
}

func allKinds() (names []string) {
	for _, l := range lanes {
		for _, f := range l.faults {
			names = append(names, f.name)
		}
	}
	return names
}

func chosen(kind string) bool { return slices.Contains(strings.Split(*kinds, ","), kind) }

// nemesis injects faults in all lanes at once. The seed fixes each lane's faults, their targets and
// their lengths; how the lanes and the clients interleave is up to the machine.
type nemesis struct {
	*cluster
	started time.Time
	log     io.Writer
	count   atomic.Int64
	// covered counts the kinds that have happened, and needWrites the running faults that need the clients.
	covered, needWrites atomic.Int64
	failed              atomic.Bool
}

// reached reports whether so many faults have happened, and each chosen kind among them.
func (n *nemesis) reached(faults int) bool {
	return int(n.count.Load()) >= faults && int(n.covered.Load()) == len(strings.Split(*kinds, ","))
}

// run goes on until enough, which must then stay true.
func (n *nemesis) run(seed uint64, enough func() bool) error {
	var running errgroup.Group
	for i, l := range lanes {
		l.faults = slices.DeleteFunc(slices.Clone(l.faults), func(f fault) bool { return !chosen(f.name) })
		running.Go(func() error { return n.runLane(l, rand.New(rand.NewPCG(seed, uint64(i))), enough) })
	}
	return running.Wait()
}

func (n *nemesis) runLane(l lane, r *rand.Rand, enough func() bool) error {
	covered := sync.OnceFunc(func() { n.covered.Add(int64(len(l.faults))) })
	for ; len(l.faults) > 0; covered() {
		for _, k := range r.Perm(len(l.faults)) {
			n.pause(r, time.Second, *l.rest)
			if done, err := n.inject(l.faults[k], r, enough); err != nil {
				n.failed.Store(true)
				return fmt.Errorf("the fault %q: %w", l.faults[k].name, err)
			} else if done {
				return nil
			}
		}
	}
	return nil
}

func (n *nemesis) inject(f fault, r *rand.Rand, enough func() bool) (done bool, err error) {
	if f.needsWrites { // Before asking, so that no client stops between the answer and the fault.
		n.needWrites.Add(1)
		defer n.needWrites.Add(-1)
	}
	if enough() {
		return true, nil
	}
	return false, f.inject(n, r)
}

// announce counts a fault.
func (n *nemesis) announce(format string, args ...any) {
	n.count.Add(1)
	n.note(format, args...)
}

func (n *nemesis) note(format string, args ...any) {
	fmt.Fprintf(n.log, "%s %6.1fs  %s\n", time.Now().Format(time.TimeOnly), time.Since(n.started).Seconds(), fmt.Sprintf(format, args...))
}

func (n *nemesis) pause(r *rand.Rand, least, most time.Duration) {
	backoff.Sleep(n.t.Context(), least+time.Duration(r.Int64N(int64(most-least))))
}

// fatal is an error that await does not try again after.
type fatal struct{ error }

// await repeats try until it succeeds, since another lane may have broken what it needs.
func (n *nemesis) await(what string, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(n.t.Context(), 2*time.Minute)
	defer cancel()
	for {
		err := try(ctx)
		if _, final := errors.AsType[fatal](err); err == nil || final {
			return err
		}
		if !backoff.Sleep(ctx, 200*time.Millisecond) {
			return fmt.Errorf("gave up waiting until %s: %w", what, err)
		}
	}
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }
