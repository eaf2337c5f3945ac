// Package kafka configures Kafka clients and looks after the cluster: topics, ACLs and offsets.
package kafka

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/IBM/sarama"
	"github.com/rcrowley/go-metrics"
)

// Settings say how to reach Kafka.
type Settings struct {
	Brokers []string `env:"KAFKA_BROKERS,notEmpty"`
	// CommitInterval is how often consumers store their offsets. It bounds what is read again after a crash.
	CommitInterval time.Duration `env:"KAFKA_COMMIT_INTERVAL" envDefault:"1s"`
	// MetadataInterval is how often clients look for partitions that were added and topics that were recreated.
	MetadataInterval time.Duration `env:"KAFKA_METADATA_INTERVAL" envDefault:"10s"`
	// Compression is none, gzip, snappy, lz4 or zstd.
	Compression string `env:"KAFKA_COMPRESSION" envDefault:"snappy"`
	TLS         TLS
	SASL        SASL
}

// BatchSize is the most records of one partition that a consumer buffers, and so handles at once.
const BatchSize = 500

// Config is sarama's configuration with the delivery guarantees switched on, which by default are all off.
func (s Settings) Config(clientID string) (*sarama.Config, error) {
	c := sarama.NewConfig()
	c.ClientID = clientID
	c.Version = sarama.V2_8_0_0
	c.MetricRegistry = noMetrics{c.MetricRegistry}
	c.ChannelBufferSize = BatchSize
	c.Net.DialTimeout = 3 * time.Second
	c.Net.WriteTimeout = 10 * time.Second
	c.Net.MaxOpenRequests = 1 // Idempotence needs it.
	c.Metadata.Full = false
	c.Metadata.AllowAutoTopicCreation = false
	c.Metadata.Retry.Max = 1 // Callers retry, with backoff and a log line.
	c.Metadata.RefreshFrequency = cmp.Or(s.MetadataInterval, 10*time.Second)
	if c.Metadata.RefreshFrequency < 10*time.Millisecond {
		return nil, errors.New("PIN_KAFKA_METADATA_INTERVAL must be at least 10ms")
	}

	c.Producer.RequiredAcks = sarama.WaitForAll
	c.Producer.Idempotent = true
	c.Producer.Timeout = 5 * time.Second
	c.Producer.Retry.Max = 2
	c.Producer.Return.Successes = true
	if c.Producer.Compression.UnmarshalText([]byte(cmp.Or(s.Compression, "snappy"))) != nil {
		return nil, fmt.Errorf("PIN_KAFKA_COMPRESSION is %q; it must be none, gzip, snappy, lz4 or zstd", s.Compression)
	}
	c.Producer.Partitioner = sarama.NewConsistentCRCHashPartitioner // The same partitions as librdkafka.

	c.Consumer.Return.Errors = true
	c.Consumer.IsolationLevel = sarama.ReadCommitted
	c.Consumer.Offsets.Initial = sarama.OffsetOldest
	// Under a backlog every partition holds one fetch in memory, unpacked. A larger batch of records
	// still arrives: the broker sends the first batch of an answer whatever its size (KIP-74).
	c.Consumer.Fetch.Default = 128 << 10
	// Auto-commit stays on: it stores only marked offsets, and it alone flushes them at the end.
	if s.CommitInterval > 0 {
		c.Consumer.Offsets.AutoCommit.Interval = s.CommitInterval
	}
	// Fetches that find nothing are most of a quiet broker's work. But a commit or a rebalance can queue behind one.
	c.Consumer.MaxWaitTime = min(max(s.CommitInterval, 500*time.Millisecond), time.Second)
	// A partition that is busy for longer than this drops out of the fetch and rejoins after a delay.
	c.Consumer.MaxProcessingTime = time.Second
	// Under an eager strategy a rebalance cancels the session's context, which ends a retry loop.
	c.Consumer.Group.Rebalance.GroupStrategies = []sarama.BalanceStrategy{sarama.NewBalanceStrategyRange()}
	c.Consumer.Group.Rebalance.Timeout = 20 * time.Second // Below the read timeout, which a join must fit.
	c.Consumer.Group.Rebalance.Retry.Backoff = 250 * time.Millisecond
	if err := errors.Join(s.TLS.configure(c), s.SASL.configure(c)); err != nil {
		return nil, err
	}
	return c, c.Validate()
}

// noMetrics spares sarama the samples that it would take of every request, and that nothing reads.
type noMetrics struct{ metrics.Registry }

func (n noMetrics) GetOrRegister(name string, metric any) any {
	switch metric.(type) {
	case func() metrics.Histogram:
		return metrics.NilHistogram{}
	case func() metrics.Meter:
		return metrics.NilMeter{}
	}
	return n.Registry.GetOrRegister(name, metric)
}

// NotGranted reports whether err is about a topic that is missing, or a topic or group that this user may not use.
func NotGranted(err error) bool {
	return errors.Is(err, sarama.ErrUnknownTopicOrPartition) || denied(err)
}

func denied(err error) bool {
	return errors.Is(err, sarama.ErrTopicAuthorizationFailed) || errors.Is(err, sarama.ErrGroupAuthorizationFailed)
}

// Explain adds what to check to the errors of sarama that do not name their cause.
func Explain(err error) error {
	switch {
	case errors.Is(err, sarama.ErrOutOfBrokers):
		return fmt.Errorf("%w (check PIN_KAFKA_BROKERS, and the TLS and SASL settings: a wrong password looks the same)", err)
	case errors.Is(err, sarama.ErrUnknownTopicOrPartition):
		return fmt.Errorf("%w (create the topics with `pin topics apply`)", err)
	case errors.Is(err, sarama.ErrUnsupportedCompressionType), errors.Is(err, sarama.ErrUnsupportedForMessageFormat):
		return fmt.Errorf("%w (try another PIN_KAFKA_COMPRESSION)", err)
	case denied(err):
		return fmt.Errorf("%w (compare this user's ACLs with `pin topics acls`)", err)
	}
	return err
}
