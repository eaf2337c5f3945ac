package consumer

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/IBM/sarama"
	"go.uber.org/zap"

	"pin.example/libs/platform/backoff"
	"pin.example/libs/platform/events/internal/message"
	"pin.example/libs/platform/events/internal/pace"
	"pin.example/libs/platform/kafka"
)

// quietAfter is how long a reader waits for a record before it takes a bulk for finished. It outlasts an idle fetch.
const quietAfter = 2 * time.Second

// scout reads on through a partition whose reader is busy with a bulk, and applies the snapshots that
// are no part of one. The highest version wins, so that is safe. It stores no offset and buries
// nothing: the reader comes to every record in its turn, and a scout that fails costs only time.
type scout struct {
	reader reader
	// passed is the offset up to which the reader has taken records.
	passed  atomic.Int64
	stop    func()
	running sync.WaitGroup
}

// follow sends the scout out or calls it back, as the reader takes a batch. The partition's end is
// as old as the last fetch, so amid a bulk a small lag does not show that the reader keeps up.
func (s *scout) follow(ctx context.Context, batch []*Delivery, end int64) {
	last := batch[len(batch)-1].record
	s.passed.Store(last.Offset)
	bulk := slices.ContainsFunc(batch, func(d *Delivery) bool { return message.IsBulk(d.ID) })
	switch {
	case !bulk && last.Offset+1 >= end:
		s.recall()
	case bulk && s.stop == nil && end-batch[0].record.Offset >= backlogFrom && s.reader.Topic.Versioned():
		ctx, s.stop = context.WithCancel(ctx)
		s.running.Go(func() {
			for failures := 1; ctx.Err() == nil; failures++ {
				if err := s.run(ctx, last.Topic, last.Partition); err != nil && ctx.Err() == nil {
					s.reader.Log.Warn("cannot read ahead of a bulk", zap.String("topic", last.Topic), zap.Error(kafka.Explain(err)))
				}
				backoff.Outage.Wait(ctx, failures)
			}
		})
	}
}

// quiet fires if the scout is out and the reader has had nothing to do for a while.
func (s *scout) quiet() <-chan time.Time {
	if s.stop == nil {
		return nil
	}
	return time.After(quietAfter)
}

func (s *scout) recall() {
	if s.stop != nil {
		s.stop()
		s.running.Wait()
		s.stop = nil
	}
}

// run has a connection of its own, since sarama's next fetch waits for the slowest partition of the last.
func (s *scout) run(ctx context.Context, topic string, partition int32) error {
	config := *s.reader.Kafka
	config.Consumer.Return.Errors = false
	config.Consumer.Fetch.Default = 512 << 10
	fetcher, err := sarama.NewConsumer(s.reader.Brokers, &config)
	if err != nil {
		return err
	}
	defer func() { go fetcher.Close() }()
	buffer, err := pace.Within(ctx, func() (<-chan *sarama.ConsumerMessage, error) {
		fetching, err := fetcher.ConsumePartition(topic, partition, s.passed.Load()+1)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, fetching.AsyncClose)
		return fetching.Messages(), nil
	})
	if err != nil {
		return err
	}
	r := s.reader
	for first := next(ctx, buffer); first != nil; first = next(ctx, buffer) {
		records := slices.DeleteFunc(withBuffered(first, buffer), func(record *sarama.ConsumerMessage) bool {
			return record.Offset <= s.passed.Load() || message.IsBulk(messageID(record))
		})
		if batch := slices.DeleteFunc(r.readAll(records), func(d *Delivery) bool { return d.broken != nil || d.unwanted != "" }); len(batch) > 0 {
			_ = r.transact(ctx, r.applying(batch))
		}
	}
	return nil
}

// next waits for a record, and gives nil if none will come.
func next(ctx context.Context, buffer <-chan *sarama.ConsumerMessage) *sarama.ConsumerMessage {
	select {
	case <-ctx.Done():
		return nil
	case record := <-buffer:
		return record
	}
}
