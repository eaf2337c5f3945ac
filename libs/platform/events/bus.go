// Package events makes a committed change reach its consumers and take effect once.
//
// A service publishes inside its own transaction, into an outbox that any replica relays to Kafka.
// It subscribes typed functions, which run in the transaction that records the message in an inbox.
// docs/delivery.md gives the guarantees and their limits.
package events

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/trace"
	"go.uber.org/zap"

	"pin.example/libs/platform/events/internal/consumer"
	"pin.example/libs/platform/events/internal/monitor"
	"pin.example/libs/platform/events/internal/outbox"
	"pin.example/libs/platform/kafka"
	"pin.example/libs/platform/postgres"
)

// Settings tune the backbone.
type Settings struct {
	Kafka kafka.Settings
	// PollInterval is how often the relay looks for rows that a dead replica left behind.
	PollInterval time.Duration `env:"OUTBOX_POLL_INTERVAL" envDefault:"2s"`
	// Gather is the mean time between two rounds of the relay, or of a consumer group, while a
	// stream of events lasts. When idle, both work at once.
	Gather time.Duration `env:"EVENTS_GATHER" envDefault:"600ms"`
	// InboxRetention must exceed the topics' retention plus the time that a dead letter may wait.
	InboxRetention time.Duration `env:"INBOX_RETENTION" envDefault:"840h"`
}

// promptly divides Gather on the way of an event that a person waits for.
const promptly = 10

// Bus is one service's connection to the others.
type Bus struct {
	service  string
	settings Settings
	db       *postgres.DB
	outbox   *outbox.Outbox
	consumer *consumer.Consumer
	monitor  *monitor.Monitor
	sources  map[string]source
	// relayGap and consumerGap are each side's Gather.
	relayGap, consumerGap time.Duration
}

// New prepares a bus without connecting: a service starts and takes writes while Kafka is down.
func New(service string, settings Settings, db *postgres.DB, log *zap.Logger, tracer trace.Tracer, registry prometheus.Registerer) (*Bus, error) {
	if settings.Gather != 0 && (settings.Gather < time.Millisecond || settings.Gather > 5*time.Second) {
		return nil, errors.New("PIN_EVENTS_GATHER must be 0s, or from 1ms to 5s")
	}
	config, err := settings.Kafka.Config("pin-" + service)
	if err != nil {
		return nil, err
	}
	// Consumers keep to half of the pool, so that a backlog does not starve requests.
	slots, counters := make(chan struct{}, db.Pool().Stats().MaxOpenConnections/2), monitor.NewCounters(registry)
	b := &Bus{service: service, settings: settings, db: db, sources: map[string]source{}, relayGap: settings.Gather, consumerGap: settings.Gather}
	b.outbox = outbox.New(outbox.Config{
		Service: service, DB: db, Brokers: settings.Kafka.Brokers, Kafka: config, Log: log, Tracer: tracer,
		Slots: slots, PollInterval: settings.PollInterval, Published: counters.Published,
	})
	b.consumer = &consumer.Consumer{
		Service: service, DB: db, Brokers: settings.Kafka.Brokers, Kafka: config, Log: log, Tracer: tracer, Slots: slots, Done: counters.Consumed,
	}
	b.monitor = &monitor.Monitor{Service: service, DB: db, Kafka: settings.Kafka, Outbox: b.outbox, Consumer: b.consumer, Counters: counters}
	return b, nil
}

// PublishPromptly gives the relay a tenth of Gather, for events that a person waits for. Call it before Run.
func (b *Bus) PublishPromptly() { b.relayGap = b.settings.Gather / promptly }

// ConsumePromptly does the same for the consumer groups, but for those whose deadlines are all above a minute.
func (b *Bus) ConsumePromptly() { b.consumerGap = b.settings.Gather / promptly }

// Yield does nothing.
//
// Deprecated: the relay batches by itself under load.
func (b *Bus) Yield() {}

// Run relays and consumes until ctx ends. Subscribe before calling it.
func (b *Bus) Run(ctx context.Context) {
	var workers sync.WaitGroup
	workers.Go(func() { b.outbox.Relay(ctx, b.relayGap) })
	workers.Go(func() { b.consumer.Run(ctx, b.consumerGap, b.settings.Gather) })
	workers.Wait()
}

// PurgeInbox forgets one batch of the messages that are too old to come again.
func (b *Bus) PurgeInbox(ctx context.Context) (more bool, err error) {
	return b.db.Purge(ctx, "inbox", "received_at < ?", b.db.Now().Add(-b.settings.InboxRetention))
}
