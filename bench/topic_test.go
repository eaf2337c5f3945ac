//go:build bench

package bench

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/IBM/sarama"
	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"pin.example/libs/contracts"
)

// kafkaConfig has the services' guarantees.
func (l *lab) kafkaConfig() *sarama.Config {
	config, err := l.kafka.Config("pin-bench")
	require.NoError(l, err)
	return config
}

// tail is the part of a topic that was written after it was made.
type tail struct {
	lab   *lab
	topic string
	from  []int64
}

func (l *lab) tail(topic *contracts.Topic) tail {
	t := tail{l, topic.Name(), make([]int64, topic.Partitions)}
	l.await(t.topic+" has leaders", func() bool {
		ends, err := t.ends()
		if err == nil {
			t.from = ends
		}
		return err == nil
	})
	return t
}

// newTopic makes a topic of six partitions that nobody reads.
func (l *lab) newTopic() tail {
	topic := &contracts.Topic{Producer: "bench", Event: uuid.NewString(), Version: 1, Partitions: 6}
	require.NoError(l, l.admin.CreateTopic(topic.Name(), &sarama.TopicDetail{NumPartitions: topic.Partitions, ReplicationFactor: 1}, false))
	return l.tail(topic)
}

// ends asks the one broker about all partitions at once, so that watching costs it little.
func (t tail) ends() ([]int64, error) {
	request := &sarama.OffsetRequest{Version: 1}
	for partition := range t.from {
		request.AddBlock(t.topic, int32(partition), sarama.OffsetNewest, 1)
	}
	broker, err := t.lab.client.Leader(t.topic, 0)
	if err != nil {
		return nil, err
	}
	answer, err := broker.GetAvailableOffsets(request)
	if err != nil {
		return nil, err
	}
	ends := make([]int64, len(t.from))
	for partition, block := range answer.Blocks[t.topic] {
		if block.Err != sarama.ErrNoError {
			return nil, block.Err
		}
		ends[partition] = block.Offset
	}
	return ends, nil
}

func (t tail) length() (n int) {
	ends, err := t.ends()
	require.NoError(t.lab, err)
	for partition, end := range ends {
		n += int(end - t.from[partition])
	}
	return n
}

// rate waits for n records, and returns how many came a second after the first, which leaves out
// the start-up of whoever sends them. The time of the chores counts too.
func (t tail) rate(n int, chores ...func()) float64 {
	var first int
	t.lab.await("a record arrives", func() bool { first = t.length(); return first > 0 })
	require.Less(t.lab, first, n, "too few events to time; raise the scale")
	began, cpu := time.Now(), watchCPU()
	t.lab.await("all records arrive", func() bool { return t.length() >= n })
	for _, chore := range chores {
		chore()
	}
	took := time.Since(began)
	noteCPU(cpu(), n-first)
	return float64(n-first) / took.Seconds()
}

// read shows every record to see, one at a time and each partition in order.
func (t tail) read(see func(*sarama.ConsumerMessage) error) {
	ends, err := t.ends()
	require.NoError(t.lab, err)
	consumer, err := sarama.NewConsumer(t.lab.kafka.Brokers, t.lab.kafkaConfig())
	require.NoError(t.lab, err)
	defer consumer.Close()
	ctx, cancel := context.WithTimeout(t.lab.Context(), 5*time.Minute)
	defer cancel()
	var turn sync.Mutex
	t.lab.each(len(ends), len(ends), func(partition int) error {
		records, err := consumer.ConsumePartition(t.topic, int32(partition), t.from[partition])
		if err != nil {
			return err
		}
		defer records.AsyncClose()
		for left := ends[partition] - t.from[partition]; left > 0 && err == nil; left-- {
			select {
			case record := <-records.Messages():
				turn.Lock()
				err = see(record)
				turn.Unlock()
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		return err
	})
}

// requireDistinct checks that the records have exactly n different ids in the header.
func (t tail) requireDistinct(n int, header string) {
	t.lab.await("all records arrive", func() bool { return t.length() >= n })
	ids := make(map[uuid.UUID]bool, n)
	t.read(func(record *sarama.ConsumerMessage) error {
		for _, h := range record.Headers {
			if string(h.Key) == header {
				id, err := uuid.ParseBytes(h.Value)
				ids[id] = true
				return err
			}
		}
		return fmt.Errorf("a record has no header %s", header)
	})
	require.Equal(t.lab, n, len(ids), "events in %s", t.topic)
}

// produce writes n records as a service would.
func (l *lab) produce(topic *contracts.Topic, n int, event func(i int) (id, key uuid.UUID, payload []byte)) {
	producer, err := sarama.NewSyncProducer(l.kafka.Brokers, l.kafkaConfig())
	require.NoError(l, err)
	defer producer.Close()
	records := make([]*sarama.ProducerMessage, n)
	for i := range records {
		id, key, payload := event(i)
		records[i] = &sarama.ProducerMessage{
			Topic: topic.Name(), Key: sarama.StringEncoder(key.String()), Value: sarama.ByteEncoder(payload),
			Headers: []sarama.RecordHeader{
				{Key: []byte(contracts.HeaderMessageID), Value: []byte(id.String())},
				{Key: []byte(contracts.HeaderVersion), Value: fmt.Append(nil, topic.Version)},
			},
		}
	}
	for round := range slices.Chunk(records, 2000) { // As a relay sends them.
		require.NoError(l, producer.SendMessages(round))
	}
}

func (l *lab) group(name string) *sarama.GroupDescription {
	described, err := l.admin.DescribeConsumerGroups([]string{name})
	require.NoError(l, err)
	return described[0]
}
