package consumer

import (
	"context"
	"sync"
	"time"

	"github.com/IBM/sarama"

	"pin.example/libs/platform/backoff"
	"pin.example/libs/platform/events/internal/pace"
	"pin.example/libs/platform/kafka"
)

const (
	// backlogFrom is how many waiting records of a partition are a backlog.
	backlogFrom = kafka.BatchSize / 2
	// handOver is how long sarama may take to hand over one fetch, which it does partition by partition.
	handOver = time.Millisecond
)

// gathering takes the records of a session's partitions in rounds. In a round a topic's partitions
// share one transaction, since a stream spreads over them too thinly to fill one each.
type gathering struct {
	// pace belongs to the first partition of each round, until that closes it.
	pace  pace.Pace
	brake *brake

	mu   sync.Mutex
	next *round
}

type round struct {
	parts  []*part
	closed chan struct{}
}

// part is a partition that has a record. Its goroutine waits for the round, which so may use its reader.
type part struct {
	reader *reader
	claim  sarama.ConsumerGroupClaim
	first  *sarama.ConsumerMessage

	batch []*Delivery
	// shared runs the transaction that the batch shares, and reports whether that committed.
	shared func() bool
}

// take makes a batch of first and the records that follow it by the next round. Unless the batch has
// been applied, the reader delivers it alone: only that way finds the record at fault.
func (g *gathering) take(ctx context.Context, r *reader, claim sarama.ConsumerGroupClaim, first *sarama.ConsumerMessage) (batch []*Delivery, applied bool) {
	p := &part{reader: r, claim: claim, first: first}
	if claim.HighWaterMarkOffset()-first.Offset >= backlogFrom { // A backlog never waits.
		g.brake.backlog.Store(true)
		p.fill()
		return p.batch, false
	}
	next, opened := g.enter(p)
	if opened {
		g.brake.apply(g.pace.Rest())
		g.pace.Wait(ctx, g.arrived)
		backoff.Sleep(ctx, min(handOver, g.pace.Gap))
		g.close(ctx)
	}
	<-next.closed
	return p.batch, p.shared != nil && p.shared()
}

func (p *part) fill() { p.batch = p.reader.readAll(withBuffered(p.first, p.claim.Messages())) }

func (g *gathering) enter(p *part) (next *round, opened bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if opened = g.next == nil; opened {
		g.next = &round{closed: make(chan struct{})}
	}
	g.next.parts = append(g.next.parts, p)
	return g.next, opened
}

// arrived grows with each record that comes for the open round.
func (g *gathering) arrived() (ends int64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, p := range g.next.parts {
		ends += p.claim.HighWaterMarkOffset()
	}
	return ends
}

func (g *gathering) close(ctx context.Context) {
	g.mu.Lock()
	closing := g.next
	g.next = nil
	g.mu.Unlock()
	defer close(closing.closed)

	byTopic := map[*Subscription][]*part{}
	for _, p := range closing.parts {
		// Discarded letters and keys that wait are known by partition, so a reader that may meet either stays alone.
		if p.fill(); p.reader.pastLetters && len(p.reader.aside.records) == 0 {
			byTopic[p.reader.Subscription] = append(byTopic[p.reader.Subscription], p)
		}
	}
	for _, parts := range byTopic {
		share(ctx, parts)
	}
}

// share gives the parts one attempt together, if they fit a batch.
func share(ctx context.Context, parts []*part) {
	var all []*Delivery
	for _, p := range parts {
		all = append(all, p.batch...)
	}
	if len(parts) == 1 || len(all) > kafka.BatchSize {
		return
	}
	shared := sync.OnceValue(func() bool { return parts[0].reader.attempt(ctx, all, parts[0].reader.applying(all)) == nil })
	for _, p := range parts {
		p.shared = shared
	}
}
