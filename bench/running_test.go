//go:build bench

package bench

import (
	"os"
	"regexp"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"pin.example/libs/contracts"
	"pin.example/libs/platform/backoff"
	"pin.example/libs/platform/postgres"
)

// idle watches all services with no traffic.
func idle(l *lab) {
	p, window := l.start("shared_preload_libraries=pg_stat_statements"), scaled(30*time.Second)
	db := l.connect(p.Postgres.URL)
	db.exec(`CREATE EXTENSION pg_stat_statements`)
	backoff.Sleep(l.Context(), window/3)
	db.exec(`SELECT pg_stat_statements_reset()`)
	cpu := watchCPU()
	backoff.Sleep(l.Context(), window)
	note("percent of one core: %s", cpu().times(100/window.Seconds()))
	const calls = `SELECT coalesce(sum(calls), 0) FROM pg_stat_statements WHERE query !~* `
	note("%.1f queries/s; %.1f statements/s with BEGIN, SET and COMMIT", float64(db.count(calls+`'^\s*(BEGIN|SET|COMMIT)|pg_stat_'`))/window.Seconds(),
		float64(db.count(calls+`'pg_stat_'`))/window.Seconds())
	for _, r := range p.Replicas {
		note("%s: %.0f MiB", r.Service, p.memory(r.Service, "VmRSS"))
	}
}

// serviceMemory starts all services at once, each with a backlog in its outbox and on every topic that it reads.
func serviceMemory(l *lab) {
	p, ids := l.stopped(), regexp.MustCompile(`00000000-0000-4000`)
	for _, topic := range contracts.Topics() {
		if len(topic.Consumers) == 0 {
			continue
		}
		example, err := os.ReadFile("../libs/contracts/testdata/" + topic.Name() + ".json")
		require.NoError(l, err)
		l.produce(topic, scaled(20_000), func(int) (id, key uuid.UUID, payload []byte) {
			key = uuid.New()
			return postgres.NewID(), key, ids.ReplaceAllLiteral(example, []byte(key.String()[:18]))
		})
	}
	for _, r := range p.Replicas {
		fillOutbox(p.db(r.Service), l.newTopic().topic, scaled(50_000), scaled(50_000), "payload")
	}
	require.NoError(l, p.StartServices(l.Context()))
	backoff.Sleep(l.Context(), scaled(20*time.Second))
	for _, r := range p.Replicas {
		note("%s: peak %.0f MiB, %d records still to read", r.Service, p.memory(r.Service, "VmHWM"), l.lag(r.Service))
	}
}

// steady adds and removes favourites at a fixed rate, with all services running. Each change passes
// through user-activity to crm.
func steady(l *lab) {
	l.besideRelease("steady-vs-release", "ms", Target{AtMost: 1.0 / 5}, 1, steadyRun)
}

// steadyRun returns the p99 of each period.
func steadyRun(l *lab) (p99 []float64) {
	const pairsPerSecond, periods = 250, 10
	p, pairs := l.start(), scaled(60*pairsPerSecond)
	favorites, activity, crm := p.db(contracts.Favorites), p.db(contracts.UserActivity), p.db(contracts.CRM)
	users := shoppers(p, favorites)
	note("period  pair p50, p99 ms  outbox rows  outbox, favorites KiB  lag  MiB of favorites, user-activity, crm")
	for period := range periods {
		took := l.paced(pairs, pairsPerSecond, func(i int) error { return l.addAndRemove(users[i%len(users)], i) })
		p99 = append(p99, Quantile(took, 0.99))
		note("%6d  %8.1f %7.1f  %11d  %10d %10d  %3d  %.0f %.0f %.0f", period+1, Quantile(took, 0.5), p99[period],
			favorites.count(`SELECT count(*) FROM outbox`), favorites.count(`SELECT pg_total_relation_size('outbox') / 1024`),
			favorites.count(`SELECT pg_total_relation_size('favorites') / 1024`), l.lag(contracts.UserActivity),
			p.memory(contracts.Favorites, "VmRSS"), p.memory(contracts.UserActivity, "VmRSS"), p.memory(contracts.CRM, "VmRSS"))
	}
	ended, changes := time.Now(), 2*pairs*periods
	l.await("crm has every change", func() bool { return crm.count(`SELECT count(*) FROM inbox`) >= changes })
	require.Equal(l, changes, activity.count(`SELECT count(*) FROM actions`))
	note("%d changes; the last had reached crm %.2f s after the writers stopped", changes, time.Since(ended).Seconds())
	return p99
}
