//go:build faults

// Package faults runs the platform under concurrent clients and seeded faults, and checks that
// every committed change took effect once. `make faults` runs it; docs/faults.md explains it.
package faults

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pin.example/cmd/pin/catalog"
	"pin.example/libs/contracts"
	"pin.example/tests/faults/check"
)

var (
	seeds      = flag.String("seeds", "1", "one run for each of these seeds, separated by commas")
	operations = flag.Int("operations", 20_000, "a run goes on until it has made this many operations")
	faults     = flag.Int("faults", 21, "and has injected this many faults")
	clients    = flag.Int("clients", 16, "how many requests are under way at once")
	kinds      = flag.String("kinds", strings.Join(allKinds(), ","), "the kinds of fault, each of which happens at least once")
	targets    = flag.String("targets", strings.Join(catalog.Names(), ","), "the services whose replicas are killed, frozen, rolled and rewound")
	persevere  = flag.Bool("persevere", false, "go on after a wrong answer, so that the checker has a whole run to judge")
)

// catchUpDeadline is the shortest deadline of any contract.
const catchUpDeadline = time.Minute

type tally struct {
	seeds, failed int
	outcomes      map[check.Outcome]int
	faults        int
	violations    map[check.Kind]int
}

var total = tally{outcomes: map[check.Outcome]int{}, violations: map[check.Kind]int{}}

func (s tally) String() string {
	o, v, all := s.outcomes, s.violations, 0
	for _, n := range v {
		all += n
	}
	return fmt.Sprintf("%d operations (%d succeeded, %d failed, %d unknown), %d faults, %d violations (%d lost, %d doubled, %d out of order)",
		o[check.Succeeded]+o[check.Failed]+o[check.Unknown], o[check.Succeeded], o[check.Failed], o[check.Unknown],
		s.faults, all, v[check.Lost], v[check.Doubled], v[check.OutOfOrder])
}

func TestMain(m *testing.M) {
	code := m.Run()
	if total.seeds > 0 {
		fmt.Printf("%s: %d of %d seeds passed, with %s\n", map[bool]string{true: "passed", false: "FAILED"}[code == 0], total.seeds-total.failed, total.seeds, total)
	}
	os.Exit(code)
}

func TestEveryCommittedChangeTakesEffectOnce(t *testing.T) {
	require.Subset(t, allKinds(), strings.Split(*kinds, ","), "-kinds")
	require.Subset(t, catalog.Names(), strings.Split(*targets, ","), "-targets")
	for _, l := range lanes {
		require.Greater(t, *l.rest, time.Second, "a lane's -rest")
	}
	for text := range strings.SplitSeq(*seeds, ",") {
		seed, err := strconv.ParseUint(text, 10, 64)
		require.NoError(t, err, "-seeds")
		if total.seeds++; !t.Run("seed "+text, func(t *testing.T) { run(t, seed) }) {
			total.failed++
		}
	}
}

func run(t *testing.T, seed uint64) {
	dir := keptOnFailure(t, seed)
	c := startCluster(t, dir)
	market := openMarket(c)
	c.Settle()

	// The limit is a backstop for a platform that has stopped answering.
	limit, cancel := context.WithTimeout(t.Context(), 10*time.Minute+time.Duration(*operations)*20*time.Millisecond+time.Duration(*faults)*10*time.Second)
	defer cancel()
	log, err := os.Create(filepath.Join(dir, "faults.log"))
	require.NoError(t, err)
	defer log.Close()
	n := &nemesis{cluster: c, started: time.Now(), log: io.MultiWriter(t.Output(), log)}
	enough := func() bool {
		return limit.Err() != nil || n.failed.Load() || (t.Failed() && !*persevere) || (market.history.len() >= *operations && n.reached(*faults))
	}
	var work sync.WaitGroup
	work.Go(func() { market.trade(seed, func() bool { return enough() && n.needWrites.Load() == 0 }) })
	err = n.run(seed, enough)
	work.Wait()
	t.Logf("%d operations and %d faults in %s", market.history.len(), n.count.Load(), time.Since(n.started).Round(time.Second))
	keep(t, dir, "operations.json", market.history.all())
	require.NoError(t, err)
	require.NoError(t, limit.Err(), "the run did not finish its operations")

	c.requireAllRunning()
	healed := time.Now()
	market.drain()
	took := time.Since(healed)
	assert.Less(t, took, catchUpDeadline, "consumers must catch up inside the contracts' deadlines")

	evidence := market.evidence()
	violations := check.Run(evidence)
	keep(t, dir, "evidence.json", evidence)
	keep(t, dir, violationsFile, violations)
	this := tally{outcomes: map[check.Outcome]int{}, faults: int(n.count.Load()), violations: map[check.Kind]int{}}
	total.faults += this.faults
	for _, op := range evidence.Operations {
		this.outcomes[op.Outcome]++
		total.outcomes[op.Outcome]++
	}
	for _, v := range violations {
		total.violations[v.Kind]++
		if this.violations[v.Kind]++; this.violations[v.Kind] <= 10 {
			t.Errorf("%s: %s", v.Kind, v.Detail)
		}
	}
	audit, err := c.Pin("audit", "--wait=0")
	if !assert.NoError(t, err, audit) {
		total.violations[check.Diverged]++
		this.violations[check.Diverged]++
	}
	t.Log(audit)
	events := len(check.FirstOccurrences(evidence.Records))
	t.Logf("%s; %d events, %d resent; caught up in %s", this, events, len(evidence.Records)-events, took.Round(100*time.Millisecond))
	assert.Empty(t, c.LogLines("DATA RACE"))
	assert.Empty(t, c.LogLines(`"level":"error"`), "a fault is an outage, never an error")
	if len(violations) == 0 {
		require.NoError(t, check.Sharp(evidence))
		require.NoError(t, c.DB(contracts.Analytics).Exec(`UPDATE tallies SET cancelled = cancelled + 1 WHERE cancelled > 0`).Error)
		audit, _ = c.Pin("audit", "--wait=0")
		require.Contains(t, audit, "analytics differs", "a planted difference")
	}
}
