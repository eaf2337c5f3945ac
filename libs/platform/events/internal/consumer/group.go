package consumer

import (
	"context"
	"maps"
	"time"

	"github.com/IBM/sarama"
	"go.uber.org/zap"

	"pin.example/libs/platform/backoff"
	"pin.example/libs/platform/events/internal/pace"
	"pin.example/libs/platform/kafka"
)

// leaveTimeout is how long a shutdown waits to store offsets and leave the group.
const leaveTimeout = 5 * time.Second

// member is this replica in one consumer group.
type member struct {
	*Consumer
	group  string
	topics []string
	gap    time.Duration
	log    *zap.Logger
}

// stay keeps the replica in the group until ctx ends.
func (m *member) stay(ctx context.Context) {
	leave, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(leaveTimeout, giveUp) })()
	added := m.Find(m.group, m.topics[0]).Topic.AddedFor(m.Service)

	for failures := 1; ctx.Err() == nil; failures++ {
		joined, err := pace.Within(leave, func() (bool, error) { return m.join(ctx) })
		if joined {
			failures = 1
		}
		if err == nil || ctx.Err() != nil {
			continue
		}
		if !added || !kafka.NotGranted(err) || failures%100 == 1 { // An operator may take months to grant it.
			m.log.Warn("cannot consume", zap.Int("failures", failures), zap.Error(kafka.Explain(err)))
		}
		backoff.Outage.Wait(ctx, failures)
	}
}

// join runs sessions, one per rebalance, until one of them fails.
func (m *member) join(ctx context.Context) (joined bool, err error) {
	config, fetches := *m.Kafka, &brake{stopped: ctx}
	config.Consumer.Interceptors = []sarama.ConsumerInterceptor{fetches}
	client, err := sarama.NewClient(m.Brokers, &config)
	if err != nil {
		return false, err
	}
	defer client.Close()
	group, err := sarama.NewConsumerGroupFromClient(m.group, client)
	if err != nil {
		return false, err
	}
	defer group.Close()
	go func() {
		for err := range group.Errors() {
			if ctx.Err() == nil {
				m.log.Warn("consumer error", zap.Error(kafka.Explain(err)))
			}
		}
	}()
	for ctx.Err() == nil {
		started := time.Now()
		during, end := context.WithCancel(ctx)
		err := group.Consume(during, m.topics, &session{member: m, client: client, end: end, gathering: gathering{pace: pace.Pace{Gap: m.gap}, brake: fetches}})
		end()
		if err != nil {
			return joined, err
		}
		joined = true
		// A session whose claims fail to open ends at once and without an error.
		backoff.Sleep(ctx, 250*time.Millisecond-time.Since(started))
	}
	return joined, nil
}

// session implements sarama.ConsumerGroupHandler for one generation of the group.
type session struct {
	*member
	client sarama.Client
	end    func()
	// ids tell each topic from an earlier one of the same name. They are stored with every offset.
	ids       kafka.TopicIDs
	gathering gathering
}

// Setup goes back to the start of a topic that was recreated: its offsets count from 0 again, so the
// stored one would skip records. The inbox drops whatever this reads twice.
func (s *session) Setup(group sarama.ConsumerGroupSession) (err error) {
	if s.ids, err = kafka.IdentifyTopics(s.client, s.topics); err != nil || len(group.Claims()) == 0 {
		return err
	}
	coordinator, err := s.client.Coordinator(s.group)
	if err != nil {
		return err
	}
	stored, err := coordinator.FetchOffset(sarama.NewOffsetFetchRequest(s.Kafka.Version, s.group, group.Claims()))
	if err != nil {
		return err
	}
	for topic, partitions := range group.Claims() {
		for _, partition := range partitions {
			switch block := stored.GetBlock(topic, partition); {
			case block == nil && stored.GroupError() == sarama.ErrGroupIDNotFound:
			case block == nil:
				return sarama.ErrIncompleteResponse
			case block.Err != sarama.ErrNoError:
				return block.Err
			case s.ids.Recreated(topic, block.Metadata):
				s.log.Warn("the topic was recreated; reading it from the start", zap.String("topic", topic), zap.Int32("partition", partition))
				group.ResetOffset(topic, partition, 0, s.ids[topic])
			case block.Offset >= 0 && block.Metadata != s.ids[topic]:
				group.ResetOffset(topic, partition, block.Offset, s.ids[topic])
			}
		}
	}
	go s.watch(group.Context())
	return nil
}

// watch ends the session when a topic is recreated under it. A fetch by name would not notice.
func (s *session) watch(ctx context.Context) {
	for backoff.Sleep(ctx, s.Kafka.Metadata.RefreshFrequency) {
		if ids, err := kafka.IdentifyTopics(s.client, s.topics); err == nil && !maps.Equal(ids, s.ids) {
			s.end()
		}
	}
}

func (*session) Cleanup(sarama.ConsumerGroupSession) error { return nil }

// ConsumeClaim returns only when the session ends, because any return ends all of its claims.
func (s *session) ConsumeClaim(group sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	ctx, id := group.Context(), s.ids[claim.Topic()]
	if claim.InitialOffset() == sarama.OffsetOldest {
		// The stored offset may lie beyond the end of a log that was cut short. Marks only ever raise
		// it, so it would stay there, and skip records once the log has grown past it.
		group.ResetOffset(claim.Topic(), claim.Partition(), 0, id)
	}
	r := &reader{Consumer: s.Consumer, Subscription: s.Find(s.group, claim.Topic())}
	ahead := scout{reader: *r}
	defer ahead.recall()
	done := func(d *Delivery) {
		group.MarkOffset(claim.Topic(), claim.Partition(), r.aside.limit(d.record.Offset+1), id)
	}
	var last *Delivery
	for live := true; live; {
		buffer, quiet := claim.Messages(), ahead.quiet()
		if r.aside.full() {
			buffer, quiet = nil, nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-quiet:
			ahead.recall()
		case <-r.aside.retry:
			live = r.retryAside(ctx, done)
		case first, open := <-buffer:
			if !open {
				return nil
			}
			batch, applied := s.gathering.take(ctx, r, claim, first)
			last = batch[len(batch)-1]
			ahead.follow(ctx, batch, claim.HighWaterMarkOffset())
			if applied {
				r.Done(r.Subscription, batch)
			} else {
				live = ctx.Err() == nil && r.deliver(ctx, batch, done)
			}
		}
		if live {
			done(last)
			r.scheduleRetry()
		}
	}
	return nil
}

// withBuffered makes a batch of first and the records that are already there.
func withBuffered(first *sarama.ConsumerMessage, buffer <-chan *sarama.ConsumerMessage) []*sarama.ConsumerMessage {
	records := []*sarama.ConsumerMessage{first}
	for len(records) < kafka.BatchSize && len(buffer) > 0 {
		records = append(records, <-buffer)
	}
	return records
}

func (r *reader) readAll(records []*sarama.ConsumerMessage) []*Delivery {
	batch := make([]*Delivery, len(records))
	for i, record := range records {
		batch[i] = r.read(record)
	}
	return batch
}
