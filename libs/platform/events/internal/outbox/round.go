package outbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
	"go.uber.org/zap"

	"pin.example/libs/platform/events/internal/message"
	"pin.example/libs/platform/postgres"
)

const (
	// roundTimeout bounds a round whose database connection hangs.
	roundTimeout = 30 * time.Second
	// ShardLocks is the first key of the advisory locks on shards.
	ShardLocks = 0x50494e

	// Statistics are often taken while the outbox is empty, and would then favour scanning it.
	// These settings leave one plan, which need not be made anew for each round.
	indexesOnly = `set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
		set_config('enable_sort', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)`

	// lockShards leaves the shards that it got in a setting. The read is then a statement of its own,
	// with a snapshot from after the last holder's commit, and yet travels in the same round trip.
	// A delete that a crash takes back only repeats events, so it need not wait for the disk.
	lockShards = `SELECT ` + indexesOnly + `, set_config('synchronous_commit', 'off', true), set_config('pin.shards',
		ARRAY(SELECT s FROM unnest($1::int[]) AS s WHERE pg_try_advisory_xact_lock($2::int, s))::text, true)`

	// sendable are the rows of shard s, less those of parked keys and of the topics $1.
	sendable = `shard = s AND topic <> ALL($1::text[]) AND (topic, key) NOT IN (SELECT topic, key FROM outbox_parked)`
	notBulk  = `substring(uuid_send(message_id) FROM 13) <> '` + message.BulkMark + `'::bytea`
)

// reading is what a round takes from each of its shards: the oldest rows that meet a condition.
type reading struct {
	rows, bytes int
	query       string
}

var (
	few  = newReading(500, 1<<20, "true")
	many = newReading(2000, 4<<20, "true")
	// overtaking takes every row of the keys that have one outside the bulk, and so keeps their order.
	// IS TRUE makes the list of keys a hash table, whatever the planner believes of its length.
	overtaking = newReading(2000, 4<<20, `EXISTS (SELECT FROM outbox WHERE `+sendable+` AND `+notBulk+`)
		AND (key IN (SELECT key FROM outbox WHERE shard = ANY(current_setting('pin.shards')::int[])
			AND topic <> ALL($1::text[]) AND `+notBulk+`)) IS TRUE`)
)

// newReading has the server apply the limit of bytes, for it sends all rows of a result, read or not.
// A locked shard with nothing to send gives a row of nulls.
func newReading(rows, bytes int, condition string) reading {
	return reading{rows, bytes, fmt.Sprintf(`SELECT s, location, id, message_id, key, topic, aggregate_type, trace_parent, payload
		FROM unnest(current_setting('pin.shards')::int[]) AS s LEFT JOIN LATERAL (
			SELECT ctid AS location, id, message_id, key, topic, aggregate_type, trace_parent, payload,
				sum(octet_length(payload)) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) - octet_length(payload) AS bytes_before
			FROM outbox WHERE %s AND %s ORDER BY id LIMIT %d
		) AS oldest ON bytes_before < %d`, sendable, condition, rows, bytes)}
}

// row is an outbox row as the relay reads it.
type row struct {
	shard                               int
	location                            pgtype.TID
	id                                  int64
	messageID, key                      uuid.UUID
	topic                               string
	aggregateType, traceParent, payload []byte
}

type roundResult struct {
	// Of the locked shards, the full ones have more rows than were read, and the unsent kept some that were.
	locked, full, unsent shardSet
	// bulk is whether any row was part of a bulk.
	bulk bool
}

// round sends the shards' oldest rows and deletes those that Kafka acknowledged, in two round trips
// to the database. It keeps no cursor, so a transaction that commits late is seen by a later round.
func (o *Outbox) round(ctx context.Context, sender *sender, shards shardSet, what reading) (result roundResult, err error) {
	bounded, cancel := context.WithTimeout(ctx, roundTimeout)
	defer cancel()
	// A broker that hangs can hold a connection per shard. A small pool would have none left for
	// requests, so there the relay shares the consumers' half.
	if cap(o.Slots) < Shards {
		select {
		case o.Slots <- struct{}{}:
			defer func() { <-o.Slots }()
		case <-bounded.Done():
			return result, bounded.Err()
		}
	}
	var sent sendResult
	err = o.DB.Tx(bounded, func(tx *postgres.Tx) (err error) {
		var rows []*row
		tx.Queue(lockShards, postgres.Array(shards.list()), ShardLocks)
		if rows, result, err = what.read(tx, o.failing.resting()); err != nil {
			return err
		}
		sent = sender.sendInWaves(bounded, rows)
		if len(sent.acknowledged) < len(rows) {
			result.unsent = result.locked
		}
		o.settle(tx, sent)
		return nil
	})
	if err != nil {
		return result, err
	}
	published := map[string]int{}
	for _, r := range sent.acknowledged {
		published[r.topic]++
	}
	for topic, n := range published {
		o.Published(topic, n)
		if sent.stalled[topic] == nil {
			o.failing.remove(topic)
		}
	}
	for topic, cause := range sent.stalled {
		o.rest(ctx, topic, cause)
	}
	return result, nil
}

func (what reading) read(tx *postgres.Tx, resting []string) (rows []*row, result roundResult, err error) {
	var (
		r                                          row
		shard                                      int32
		id                                         pgtype.Int8
		messageID, key                             pgtype.UUID
		topic, aggregateType, traceParent, payload pgtype.DriverBytes
		count, size                                [Shards]int
	)
	err = tx.EachRow(what.query, []any{postgres.Array(resting)},
		[]any{&shard, &r.location, &id, &messageID, &key, &topic, &aggregateType, &traceParent, &payload},
		func() error {
			if result.locked |= only(int(shard)); !id.Valid {
				return nil
			}
			if r.topic != string(topic) {
				r.topic = string(topic)
			}
			own := slices.Concat(aggregateType, traceParent, payload) // The driver reuses its buffer.
			first, second := len(aggregateType), len(aggregateType)+len(traceParent)
			r.aggregateType, r.traceParent, r.payload = own[:first], own[first:second], own[second:]
			r.shard, r.id, r.messageID, r.key = int(shard), id.Int64, messageID.Bytes, key.Bytes
			rows, result.bulk = append(rows, new(r)), result.bulk || message.IsBulk(r.messageID)
			count[shard]++
			if size[shard] += len(payload); count[shard] == what.rows || size[shard] >= what.bytes {
				result.full |= only(r.shard)
			}
			return nil
		})
	slices.SortFunc(rows, func(a, b *row) int { return cmp.Compare(a.id, b.id) })
	return rows, result, err
}

func (o *Outbox) settle(tx *postgres.Tx, sent sendResult) {
	for r, cause := range sent.rejected {
		o.Log.Error("Kafka rejects an event for good; its key is parked", zap.String("topic", r.topic), zap.Stringer("key", r.key), zap.Error(cause))
		tx.Queue(`INSERT INTO outbox_parked (topic, key, shard, outbox_id, error) VALUES ($1, $2, $3, $4, $5)`,
			r.topic, r.key, r.shard, r.id, cause.Error())
	}
	// Rows are never updated, and are deleted only under the shard's lock, so their locations hold.
	// By location the delete touches exactly these rows, whatever the planner believes.
	if len(sent.acknowledged) > 0 {
		tx.Queue(`DELETE FROM outbox WHERE ctid = ANY($1::tid[])`, postgres.Column(sent.acknowledged, func(r *row) pgtype.TID { return r.location }))
	}
}
