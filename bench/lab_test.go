//go:build bench

package bench

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/IBM/sarama"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"pin.example/libs/contracts"
	"pin.example/libs/devstack/issuer"
	"pin.example/libs/platform/apiclient"
	"pin.example/libs/platform/backoff"
	"pin.example/libs/platform/kafka"
	"pin.example/tests/stack"
)

// serverSettings size PostgreSQL for the work. fsync and synchronous_commit keep their defaults: on.
var serverSettings = []string{"shared_buffers=1GB", "max_wal_size=8GB", "maintenance_work_mem=256MB"}

// lab is what one measurement works with. It starts on a broker without topics.
type lab struct {
	*testing.T
	kafka  kafka.Settings
	client sarama.Client
	admin  sarama.ClusterAdmin
	report func(Row)
	// bin is the folder of the services, if they are not the working tree's.
	bin string
	// replicas is how many each service has, if more than one.
	replicas int
}

func newLab(t *testing.T, settings kafka.Settings, report func(Row)) *lab {
	l := &lab{T: t, kafka: settings, report: report}
	config := l.kafkaConfig()
	config.Version = sarama.V3_0_0_0 // It can ask for many groups' offsets at once.
	var err error
	l.client, err = sarama.NewClient(settings.Brokers, config)
	require.NoError(l, err)
	l.admin, err = sarama.NewClusterAdminFromClient(l.client)
	require.NoError(l, err)
	l.Cleanup(func() {
		defer l.admin.Close()
		topics, err := l.admin.ListTopics()
		require.NoError(l, err)
		delete(topics, "__consumer_offsets")
		for topic := range topics {
			// A topic that an inner lab has just deleted may still be listed.
			if err := l.admin.DeleteTopic(topic); !errors.Is(err, sarama.ErrUnknownTopicOrPartition) {
				require.NoError(l, err)
			}
		}
	})
	return l
}

// besideRelease measures the working tree, and then the last release if the row is wanted, for so many
// turns. Each measurement has its own topics and databases.
func (l *lab) besideRelease(row, unit string, target Target, turns int, measure func(*lab) []float64) {
	var ours, released []float64
	side := func(name, bin string, figures *[]float64) {
		if !l.Run(name, func(t *testing.T) {
			own := newLab(t, l.kafka, l.report)
			own.bin = bin
			*figures = append(*figures, measure(own)...)
		}) {
			l.FailNow()
		}
	}
	for range turns {
		if side("working-tree", "", &ours); isChosen(row) {
			bin, err := stack.ReleaseBinaries(l.Context())
			require.NoError(l, err)
			side("release", bin, &released)
		}
	}
	if isChosen(row) {
		l.report(Compare(row, unit, target, ours, released))
	}
}

// await asks done every 20 ms.
func (l *lab) await(what string, done func() bool) {
	l.Helper()
	for began := time.Now(); !done(); backoff.Sleep(l.Context(), 20*time.Millisecond) {
		require.Less(l, time.Since(began), 5*time.Minute, "waiting until %s", what)
	}
}

// each calls work with 0 to n-1, from the given number of goroutines at most.
func (l *lab) each(n, goroutines int, work func(i int) error) {
	l.Helper()
	group, failed := errgroup.WithContext(l.Context())
	group.SetLimit(goroutines)
	for i := 0; i < n && failed.Err() == nil; i++ {
		group.Go(func() error { return work(i) })
	}
	require.NoError(l, group.Wait())
}

// paced starts work at a fixed rate, whether or not earlier calls have returned, and gives the
// milliseconds from when each was due until it returned. So a stall counts against all that it delays.
func (l *lab) paced(n, perSecond int, work func(i int) error) []float64 {
	l.Helper()
	group, failed := errgroup.WithContext(l.Context())
	took, began := make([]float64, n), time.Now()
	for i := 0; i < n && failed.Err() == nil; i++ {
		due := began.Add(time.Duration(i) * time.Second / time.Duration(perSecond))
		backoff.Sleep(failed, time.Until(due))
		group.Go(func() error {
			err := work(i)
			took[i] = milliseconds(time.Since(due))
			return err
		})
	}
	require.NoError(l, group.Wait())
	return took
}

// platform is a running stack whose services have their default settings.
type platform struct {
	*stack.Stack
	lab *lab
}

func (l *lab) start(postgres ...string) *platform {
	s, err := stack.Start(l.Context(), stack.Options{
		Bin: l.bin, Replicas: l.replicas, Kafka: l.kafka, Postgres: slices.Concat(serverSettings, postgres),
		Prepare: func(_ *stack.Stack, r *stack.Replica) error {
			delete(r.Env, "PIN_LOG_LEVEL")
			delete(r.Env, "PIN_FAVORITES_DEMAND_INTERVAL")
			delete(r.Env, "PIN_KAFKA_COMMIT_INTERVAL")
			r.Env["PIN_HTTP_RATE_FACTOR"] = "1000" // The limiter still runs; a few callers stand for many.
			return nil
		},
	})
	require.NoError(l, err)
	l.Cleanup(s.Close)
	return &platform{s, l}
}

// stopped is a platform with migrated databases and no service running.
func (l *lab) stopped(postgres ...string) *platform {
	p := l.start(postgres...)
	require.NoError(l, p.StopServices())
	return p
}

// run starts a service, and returns the function that stops it.
func (p *platform) run(service string) (stop func()) { return p.runAll(p.Replica(service)) }

func (p *platform) runAll(replicas ...*stack.Replica) (stop func()) {
	for _, r := range replicas {
		require.NoError(p.lab, r.Start())
	}
	for _, r := range replicas {
		require.NoError(p.lab, r.AwaitReady(p.lab.Context()))
	}
	return func() {
		apiclient.CloseIdleConnections()
		for _, r := range replicas {
			require.NoError(p.lab, r.Stop())
		}
	}
}

// as calls a service directly, with no gateway in between.
func (p *platform) as(u issuer.User, service string) apiclient.Client {
	token, err := p.Gateway.Issuer.Token(u)
	require.NoError(p.lab, err)
	return apiclient.Client{Origin: "http://" + p.Replica(service).Address}.WithToken(token)
}

func investor() issuer.User { return issuer.User{ID: uuid.New(), Role: string(contracts.RoleInvestor)} }

// memory is a service's resident memory in MiB: VmRSS now, or VmHWM at its peak.
func (p *platform) memory(service, field string) float64 {
	return p.lab.memory(p.Replica(service).Process.PID(), field)
}

func (l *lab) memory(pid int, field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	require.NoError(l, err, "the benchmarks need Linux")
	return l.number(field+`:\s+(\d+) kB`, status) / 1024
}

// number finds what the pattern's one group matches.
func (l *lab) number(pattern string, text []byte) float64 {
	match := regexp.MustCompile(pattern).FindSubmatch(text)
	require.NotNil(l, match, "no %s in %s", pattern, text)
	n, err := strconv.ParseFloat(string(match[1]), 64)
	require.NoError(l, err)
	return n
}

// database fails the measurement on any error.
type database struct {
	*pgxpool.Pool
	lab *lab
}

func (p *platform) db(service string) database { return p.lab.connect(p.Databases[service]) }

func (l *lab) connect(url string) database {
	pool, err := pgxpool.New(l.Context(), url+"&pool_max_conns=10")
	require.NoError(l, err)
	l.Cleanup(pool.Close)
	return database{pool, l}
}

func (d database) exec(statement string, args ...any) {
	d.lab.Helper()
	_, err := d.Exec(d.lab.Context(), statement, args...)
	require.NoError(d.lab, err)
}

func (d database) count(query string) (n int) {
	d.lab.Helper()
	require.NoError(d.lab, d.QueryRow(d.lab.Context(), query).Scan(&n))
	return n
}

// rest does the vacuum and the checkpoint that loading has earned, so that they fall into no run.
func (d database) rest() {
	d.exec(`VACUUM ANALYZE`)
	d.exec(`CHECKPOINT`)
}

func (d database) awaitEmptyOutbox() {
	d.lab.await("the outbox is empty", func() bool { return d.count(`SELECT count(*) FROM (SELECT FROM outbox LIMIT 1) AS waiting`) == 0 })
}
