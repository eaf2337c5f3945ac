package events_test

import (
	"context"
	"hash/crc32"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kmsg"

	"pin.example/libs/contracts"
	"pin.example/libs/platform/events"
	"pin.example/libs/platform/postgres"
	st "pin.example/libs/platform/servicetest"
)

// state is a snapshot. All of them share one partition.
type state struct {
	ID      uuid.UUID `json:"Id"`
	Version int64     `json:"Version"`
}

var stateTopic = &contracts.Topic{Producer: "probe", Event: "state", Version: 1, Payload: state{}, AggregateType: "Probe", Partitions: 1, Compacted: true}

func (state) Topic() *contracts.Topic  { return stateTopic }
func (e state) Key() uuid.UUID         { return e.ID }
func (e state) SnapshotVersion() int64 { return e.Version }

// firstStates are n snapshots whose keys share one shard.
func firstStates(n int) (list []contracts.Event) {
	for len(list) < n {
		if key := uuid.New(); crc32.ChecksumIEEE(key[:])%events.Shards == 0 {
			list = append(list, state{key, 1})
		}
	}
	return list
}

func TestChangeOvertakesABulkInTheOutboxAndKeepsItsKeysOrder(t *testing.T) {
	t.Parallel()
	p := startProbe(t, noSubscriptions)
	p.Create(stateTopic)
	committed := make(chan struct{})
	p.Broker.ControlKey(kmsg.Produce.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		p.Broker.KeepControl()
		p.Broker.SleepControl(func() { <-committed })
		return nil, nil, false
	})
	list := firstStates(5001)
	other, bulk := list[0].(state), list[1:]
	last := bulk[len(bulk)-1].(state)

	p.publish(bulk...)
	p.publish(other, state{last.ID, 2})
	close(committed)

	arrived := st.Published[state](p.Service)
	require.Len(t, arrived, len(bulk)+2)
	require.Less(t, slices.Index(arrived, other), 3000)
	require.Less(t, slices.Index(arrived, state{last.ID, 2}), 3000)
	require.Less(t, slices.Index(arrived, last), slices.Index(arrived, state{last.ID, 2}))
	for _, r := range p.Read(stateTopic.Name()) {
		require.EqualValues(t, 7, uuid.MustParse(r.Headers["MessageId"]).Version())
	}
}

// startBehind starts a consumer of states on a topic that already holds the bulk.
func startBehind(t *testing.T, bulk []contracts.Event, handle func(context.Context, *postgres.Tx, []events.Message[state]) error) probe {
	var subscribed bool
	p := startProbe(t, func(bus *events.Bus) {
		if subscribed {
			events.SubscribeBatch(bus, handle)
		}
	})
	p.Create(stateTopic)
	p.publish(bulk...)
	p.awaitOutbox(0)
	p.Stop()
	subscribed = true
	return p.replica()
}

func TestChangeTakesEffectWhileTheConsumerIsBusyWithABulk(t *testing.T) {
	t.Parallel()
	// Behind the short bulk the consumer knows of little lag, as at the start of a long one.
	for name, size := range map[string]int{"short": 600, "long": 3000} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bulk := firstStates(size)
			for i := range 100 { // A transaction's first hundred are no bulk yet.
				bulk[i] = state{uuid.UUID{0: 1, 15: byte(i)}, 1}
			}
			var busy atomic.Bool
			release := make(chan struct{})
			p := startBehind(t, bulk, func(ctx context.Context, tx *postgres.Tx, messages []events.Message[state]) error {
				for _, m := range messages {
					if m.Event.Version == 1 && !m.Event.opens() {
						busy.Store(true)
						select {
						case <-release:
						case <-ctx.Done():
						}
					}
					tx.Queue(`INSERT INTO counters AS c VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET n = greatest(c.n, excluded.n)`, m.Event.ID, m.Event.Version)
				}
				return nil
			})
			st.Eventually(t, "the consumer is busy", busy.Load)

			p.publish(state{bulk[size-1].Key(), 2})
			st.Eventually(t, "the change has taken effect", func() bool { return p.Count(`SELECT count(*) FROM counters WHERE n = 2`) == 1 })
			require.GreaterOrEqual(t, p.Lag(probeGroup, stateTopic.Name()), int64(size-100), "no offset has passed the bulk")
			close(release)

			st.Eventually(t, "the bulk is consumed", func() bool { return p.Lag(probeGroup, stateTopic.Name()) == 0 })
			require.Equal(t, size+1, p.Count(`SELECT sum(n) FROM counters`))
		})
	}
}

func TestConsumerStopsReadingAheadWhenABulkIsOver(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	p := startBehind(t, firstStates(3000), func(ctx context.Context, _ *postgres.Tx, messages []events.Message[state]) error {
		if len(messages) > 100 {
			select {
			case <-release:
			case <-ctx.Done():
			}
		}
		return nil
	})
	var ahead, usualSince atomic.Int32
	p.Broker.ControlKey(kmsg.Fetch.Int16(), func(r kmsg.Request) (kmsg.Response, error, bool) {
		p.Broker.KeepControl()
		for _, topic := range r.(*kmsg.FetchRequest).Topics {
			if usualSince.Add(1); topic.Partitions[0].PartitionMaxBytes > 128<<10 { // Only the scout asks for more.
				ahead.Add(1)
				usualSince.Store(0)
			}
		}
		return nil, nil, false
	})
	st.Eventually(t, "the consumer reads ahead", func() bool { return ahead.Load() > 0 })
	close(release)

	st.Eventually(t, "the bulk is consumed", func() bool { return p.Lag(probeGroup, stateTopic.Name()) == 0 })
	usualSince.Store(0)
	st.Eventually(t, "only the reader fetches", func() bool { return usualSince.Load() >= 4 })
}

func (e state) opens() bool { return [15]byte(e.ID[:]) == [15]byte{0: 1} }
