//go:build bench

package bench

import (
	"maps"
	"slices"
	"time"

	"github.com/IBM/sarama"
	"github.com/stretchr/testify/require"

	"pin.example/libs/contracts"
	"pin.example/libs/platform/backoff"
)

// catchUp asks seldom, since the broker's time for the answers counts against what is measured.
func (p *platform) catchUp() {
	p.lab.await("every service has caught up", func() bool {
		backoff.Sleep(p.lab.Context(), 200*time.Millisecond)
		return p.lab.lag(slices.Collect(maps.Keys(p.Databases))...) == 0
	})
}

// lag counts the records past the services' stored offsets, in three requests.
func (l *lab) lag(services ...string) (n int) {
	groups, newest := l.subscriptions(services), map[string]map[int32]int64{}
	if len(groups) == 0 {
		return 0
	}
	for _, topics := range groups {
		for topic, partitions := range topics {
			newest[topic] = map[int32]int64{}
			for _, partition := range partitions {
				newest[topic][partition] = sarama.OffsetNewest
			}
		}
	}
	stored, err := l.admin.ListConsumerGroupOffsetsBatch(groups)
	require.NoError(l, err)
	ends, err := l.admin.ListOffsets(newest, nil)
	require.NoError(l, err)
	for group, topics := range groups {
		for topic := range topics {
			for partition, end := range ends[topic] {
				require.ErrorIs(l, end.Err, sarama.ErrNoError)
				block := stored[group].Blocks[topic][partition]
				require.NotNil(l, block, "no offset of %s in %s", group, topic)
				n += int(end.Offset - max(0, block.Offset))
			}
		}
	}
	return n
}

// subscriptions gives the partitions that the services read, by group and topic.
func (l *lab) subscriptions(services []string) map[string]map[string][]int32 {
	groups := map[string]map[string][]int32{}
	for _, topic := range contracts.Topics() {
		for _, consumer := range topic.Consumers {
			if !slices.Contains(services, consumer.Service) {
				continue
			}
			group := topic.Group(consumer.Service)
			if groups[group] == nil {
				groups[group] = map[string][]int32{}
			}
			for partition := range topic.Partitions {
				groups[group][topic.Name()] = append(groups[group][topic.Name()], partition)
			}
		}
	}
	// A release lacks the groups that came after it. Both sides ask, so that it costs both the same.
	running, err := l.admin.DescribeConsumerGroups(slices.Collect(maps.Keys(groups)))
	require.NoError(l, err)
	for _, group := range running {
		if l.bin != "" && len(group.Members) == 0 {
			delete(groups, group.GroupId)
		}
	}
	return groups
}
