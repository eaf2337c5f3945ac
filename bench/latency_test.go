//go:build bench

package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/IBM/sarama"
	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"pin.example/libs/contracts"
	"pin.example/libs/devstack/issuer"
	"pin.example/libs/platform/apiclient"
)

type object = map[string]any

// resource is the part of an answer that the measurements read.
type resource struct{ ID, Status string }

func cancellations(l *lab) {
	var latency []float64
	l.besideRelease("cpu-vs-release", "ms", Target{AtMost: 1.0 / 2}, runs, func(side *lab) []float64 {
		cost, p99 := cancelDeals(side)
		if side.bin == "" {
			latency = append(latency, p99...)
		}
		return []float64{Quantile(cost, 0.5)}
	})
	l.report(Compare("latency-vs-deadline", "ms", Target{AtMost: 1.0 / 600}, latency, []float64{milliseconds(time.Minute)}))
}

// cancelDeals cancels booked deals with every service running, and times each until Kafka has the
// snapshot of its free flat. It returns each run's processor time for one cancellation, in all the
// services, PostgreSQL and the broker, and its p99.
func cancelDeals(l *lab) (cost, p99 []float64) {
	const perSecond, warmUps = 100, 1
	n, p := scaled(1000), l.start()
	manager := issuer.User{ID: uuid.New(), Role: string(contracts.RoleDeveloperManager), CompanyID: uuid.New()}
	board, crm := p.as(manager, contracts.Chessboard), p.as(manager, contracts.CRM)
	flats, deals := bookFlats(p, board, crm, (warmUps+runs)*n)
	p.catchUp()
	for service := range p.Databases {
		p.db(service).rest()
	}
	freed := watchFreed(l, flats)
	for run := range warmUps + runs {
		cpu := watchCPU()
		took := l.paced(n, perSecond, func(i int) error {
			i += run * n
			if err := crm.Call(l.Context(), http.MethodPost, "/deals/"+deals[i].ID+"/cancel", object{"reason": "The bank declined"}, nil); err != nil {
				return err
			}
			select {
			case <-freed[flats[i].ID].Done():
				return nil
			case <-time.After(time.Minute):
				return fmt.Errorf("flat %s is not free after a minute", flats[i].ID)
			}
		})
		p.catchUp()
		used := cpu()
		noteCPU(used, n)
		note("run %d: p50 %.1f ms, p99 %.1f ms, worst %.1f ms", run, Quantile(took, 0.5), Quantile(took, 0.99), Quantile(took, 1))
		if run >= warmUps {
			p99, cost = append(p99, Quantile(took, 0.99)), append(cost, 1000*used.ofServers()/float64(n))
		}
	}
	require.Equal(l, len(flats), p.db(contracts.Chessboard).count(`SELECT count(*) FROM property_objects WHERE status = 'Free'`))
	return cost, p99
}

func bookFlats(p *platform, board, crm apiclient.Client, n int) (flats, deals []resource) {
	l := p.lab
	var project resource
	require.NoError(l, board.Call(l.Context(), http.MethodPost, "/projects", object{"name": "North Park"}, &project))
	flats, deals = make([]resource, n), make([]resource, n)
	buyers := make([]apiclient.Client, n)
	for i := range buyers {
		buyers[i] = p.as(investor(), contracts.CRM)
	}
	l.each(n, 4, func(i int) error {
		return board.Call(l.Context(), http.MethodPost, "/projects/"+project.ID+"/property-objects", object{
			"building": strconv.Itoa(i / 200), "floor": 1 + i%20, "number": strconv.Itoa(i), "rooms": 2, "area": 54.3, "priceKopecks": 12_400_000_00,
		}, &flats[i])
	})
	replica := p.db(contracts.CRM)
	l.await("crm knows the flats", func() bool { return replica.count(`SELECT count(*) FROM units`) == n })
	l.each(n, 8, func(i int) error {
		if err := buyers[i].Call(l.Context(), http.MethodPost, "/deals", object{"propertyObjectId": flats[i].ID}, &deals[i]); err != nil {
			return err
		}
		return crm.Call(l.Context(), http.MethodPost, "/deals/"+deals[i].ID+"/book", nil, nil)
	})
	units := p.db(contracts.Chessboard)
	l.await("the flats are booked", func() bool { return units.count(`SELECT count(*) FROM property_objects WHERE status = 'Booked'`) == n })
	return flats, deals
}

// watchFreed returns a context for each flat, which ends when a snapshot shows it free. A poll would
// add delay and load of its own.
func watchFreed(l *lab, flats []resource) map[string]context.Context {
	freed, free := map[string]context.Context{}, map[string]context.CancelFunc{}
	for _, flat := range flats {
		freed[flat.ID], free[flat.ID] = context.WithCancel(l.Context())
	}
	consumer, err := sarama.NewConsumer(l.kafka.Brokers, l.kafkaConfig())
	require.NoError(l, err)
	l.Cleanup(func() { _ = consumer.Close() })
	topic := contracts.PropertyObjectUpserted{}.Topic()
	for partition := range topic.Partitions {
		records, err := consumer.ConsumePartition(topic.Name(), partition, sarama.OffsetNewest)
		require.NoError(l, err)
		l.Cleanup(records.AsyncClose)
		go func() {
			for record := range records.Messages() {
				var unit resource
				if json.Unmarshal(record.Value, &unit) == nil && unit.Status == "Free" {
					free[string(record.Key)]()
				}
			}
		}()
	}
	return freed
}
