package outbox

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"pin.example/libs/platform/backoff"
	"pin.example/libs/platform/events/internal/pace"
	"pin.example/libs/platform/postgres"
)

const (
	// recheck is how soon to look again at a shard that another replica was relaying.
	recheck = 25 * time.Millisecond
	// bulkGap is the rest between two small rounds of a bulk. Sent at full speed, a bulk would lie in
	// Kafka ahead of every other change, and consumers would have all of it to skim first.
	bulkGap = 150 * time.Millisecond
)

// shardSet has a bit for each shard.
type shardSet uint32

const allShards = shardSet(1<<Shards - 1)

func only(shard int) shardSet { return 1 << shard }

func (s shardSet) list() (shards []int) {
	for shard := range Shards {
		if s&only(shard) != 0 {
			shards = append(shards, shard)
		}
	}
	return shards
}

func (o *Outbox) wake(shards shardSet) {
	o.due.Or(uint32(shards))
	o.unsearched.Or(uint32(shards))
	o.wakes.Add(1)
	select {
	case o.woken <- struct{}{}:
	default:
	}
}

// Relay sends the outbox to Kafka until ctx ends. One round serves all shards that are due, about
// once per gap under load. A shard that fills a round gets a worker of its own until it is drained.
func (o *Outbox) Relay(ctx context.Context, gap time.Duration) {
	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(func() { o.poll(ctx) })
	sender := o.newSender()
	defer sender.disconnect()

	var (
		pacing     = pace.Pace{Gap: gap}
		draining   atomic.Uint32
		unfinished shardSet
		// busy counts the rounds in a row that found a shard locked.
		busy     [Shards]int
		rechecks [Shards]*time.Timer
		failures int
	)
	for shard := range rechecks {
		rechecks[shard] = time.AfterFunc(time.Hour, func() { o.wake(only(shard)) })
		defer rechecks[shard].Stop()
	}
	for ctx.Err() == nil {
		if unfinished == 0 {
			select {
			case <-ctx.Done():
				return
			case <-o.woken:
			}
			if o.due.Load() == 0 {
				continue
			}
			pacing.Wait(ctx, o.wakes.Load)
		}
		// A worker wakes its shard as it ends, which stands for the calls that are dropped here.
		shards := (shardSet(o.due.Swap(0)) | unfinished) &^ shardSet(draining.Load())
		if shards == 0 {
			continue
		}
		result, err := o.round(ctx, sender, shards, few)
		if err != nil {
			unfinished, failures = shards, failures+1
			o.warn(ctx, failures, err)
			backoff.Outage.Wait(ctx, failures)
			continue
		}
		unfinished, failures = result.unsent&^result.full, 0
		for _, shard := range shards.list() {
			if busy[shard]++; result.locked&only(shard) != 0 {
				busy[shard] = 0
			} else { // The holder may have read before our commit, so its round does not excuse ours.
				rechecks[shard].Reset(backoff.Policy{First: recheck, Max: o.PollInterval}.Delay(busy[shard]))
			}
		}
		for _, shard := range result.full.list() {
			draining.Or(uint32(only(shard)))
			workers.Go(func() {
				o.drain(ctx, only(shard), result.bulk)
				draining.And(^uint32(only(shard)))
				o.wake(only(shard))
			})
		}
	}
}

// drain runs rounds on one shard for as long as they are full. Between the rounds of a bulk it rests,
// and sends the other events ahead.
func (o *Outbox) drain(ctx context.Context, shard shardSet, bulk bool) {
	sender := o.newSender()
	defer sender.disconnect()
	var searchAt time.Time
	for result, err := (roundResult{full: shard, bulk: bulk}), error(nil); result.full != 0; {
		what := many
		if result.bulk {
			what = few
			backoff.Sleep(ctx, bulkGap)
			if started := time.Now(); started.After(searchAt) {
				err = o.overtake(ctx, sender, shard)
				// The search reads the whole shard, and must not take over a huge backlog's time.
				searchAt = time.Now().Add(2 * time.Since(started))
			}
		}
		if err == nil {
			result, err = o.round(ctx, sender, shard, what)
		}
		if err != nil {
			o.warn(ctx, 1, err)
			backoff.Outage.Wait(ctx, 1)
			return
		}
	}
}

// overtake sends the events behind a bulk, if a commit or the poll has woken the shard since the last search.
func (o *Outbox) overtake(ctx context.Context, sender *sender, shard shardSet) error {
	if shardSet(o.unsearched.And(^uint32(shard)))&shard == 0 {
		return nil
	}
	result, err := o.round(ctx, sender, shard, overtaking)
	o.unsearched.Or(uint32(shard&^result.locked | result.full | result.unsent))
	return err
}

// poll wakes the shards that have rows. Commits wake their own shards at once, so this finds only
// what another replica, or an earlier run, left behind.
func (o *Outbox) poll(ctx context.Context) {
	for live := true; live; live = backoff.Sleep(ctx, o.PollInterval) {
		waiting, err := o.waitingShards(ctx, o.failing.resting())
		if err != nil && ctx.Err() == nil {
			o.Log.Warn("cannot read the outbox", zap.Error(err))
		}
		if waiting != 0 {
			o.wake(waiting)
		}
	}
}

func (o *Outbox) waitingShards(ctx context.Context, without []string) (waiting shardSet, err error) {
	ctx, cancel := context.WithTimeout(ctx, roundTimeout)
	defer cancel()
	err = o.DB.Tx(ctx, func(tx *postgres.Tx) error {
		var shard int
		tx.Queue(`SELECT ` + indexesOnly)
		return tx.EachRow(`SELECT s FROM generate_series(0, $2::int) AS s,
			LATERAL (SELECT FROM outbox WHERE `+sendable+` ORDER BY id LIMIT 1) AS oldest`,
			[]any{postgres.Array(without), Shards - 1}, []any{&shard}, func() error {
				waiting |= only(shard)
				return nil
			})
	})
	return waiting, err
}

// Flush gives the running relay a second to empty the outbox. What is left waits for another replica.
func (o *Outbox) Flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for live := true; live; live = backoff.Sleep(ctx, recheck) {
		if waiting, _ := o.waitingShards(ctx, o.NotGranted()); waiting == 0 {
			return
		}
	}
}
