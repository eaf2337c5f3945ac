package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"
)

// connector makes the pool's connections.
type connector struct{ driver.Connector }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	dialed := time.Now()
	opened, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	wrapped := &conn{Conn: opened.(*stdlib.Conn), dialed: dialed}
	wrapped.pgx().TypeMap().RegisterType(&pgtype.Type{
		Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
	})
	wrapped.pgx().TypeMap().RegisterType(&pgtype.Type{Name: "uuid", OID: pgtype.UUIDOID, Codec: uuidCodec{}})
	return wrapped, nil
}

// conn is pgx's connection for database/sql, with a queue of statements that travel ahead of the
// next one, in the same round trip.
type conn struct {
	*stdlib.Conn
	dialed time.Time
	queue  []*pgx.QueuedQuery
	// lost is why a queued statement did not take effect. Nothing may follow, since it could be BEGIN.
	lost error
}

func (c *conn) pgx() *pgx.Conn { return c.Conn.Conn() }

func (c *conn) inTransaction() bool { return c.pgx().PgConn().TxStatus() != 'I' }

// IsValid keeps a connection that cannot write from going back to the pool: after a failover, its address
// leads to the new primary while the connection stays on the old one. The server reports both settings unasked.
func (c *conn) IsValid() bool {
	reported := c.pgx().PgConn().ParameterStatus
	return reported("in_hot_standby") != "on" && reported("default_transaction_read_only") != "on"
}

// writer takes a connection for a transaction. The pool may hold read-only ones that it opened ahead
// and never lent, and only one that is younger than the call shows that the server is still read-only.
func (db *DB) writer(ctx context.Context) (*sql.Conn, error) {
	for asked := time.Now(); ; {
		pooled, err := db.pool.Conn(ctx)
		if err != nil {
			return nil, err
		}
		if pooled.Raw(func(lent any) error {
			if c := lent.(*conn); !c.IsValid() && c.dialed.Before(asked) {
				return driver.ErrBadConn // This closes it.
			}
			return nil
		}) == nil {
			return pooled, nil
		}
	}
}

// send sends the queue, followed by query unless that is empty, and reads the queue's results.
// The caller reads the rest and closes it.
func (c *conn) send(ctx context.Context, query string, args []any) (pgx.BatchResults, error) {
	if c.lost != nil {
		return nil, c.lost
	}
	queue := c.queue
	c.queue = nil
	batch := &pgx.Batch{QueuedQueries: queue}
	if query != "" {
		batch.Queue(query, args...)
	}
	results := c.pgx().SendBatch(ctx, batch)
	for _, queued := range queue {
		if queued.Fn != nil {
			c.lost = queued.Fn(results)
		} else {
			_, c.lost = results.Exec()
		}
		if c.lost != nil {
			for _, skipped := range queue {
				skipped.Fn = nil // Close would call it with another statement's result.
			}
			_ = results.Close()
			return nil, c.lost
		}
	}
	return results, nil
}

func (c *conn) flush(ctx context.Context) error {
	results, err := c.send(ctx, "", nil)
	if err != nil {
		return err
	}
	return results.Close()
}

func (c *conn) exec(ctx context.Context, query string, args []any) (pgconn.CommandTag, error) {
	results, err := c.send(ctx, query, args)
	if err != nil {
		return pgconn.CommandTag{}, err
	}
	tag, err := results.Exec()
	return tag, cmp.Or(err, results.Close())
}

func (c *conn) clear() bool { return len(c.queue) == 0 && c.lost == nil }

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	// Several statements in one string need the simple protocol, and so a round trip of their own.
	if c.clear() || len(args) == 0 && strings.Contains(query, ";") {
		if err := c.flush(ctx); err != nil {
			return nil, err
		}
		return c.Conn.ExecContext(ctx, query, args)
	}
	tag, err := c.exec(ctx, query, values(args))
	return driver.RowsAffected(tag.RowsAffected()), err
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if c.clear() {
		found, err := c.Conn.QueryContext(ctx, query, args)
		if isStale(err) && !c.inTransaction() { // It had no effect, and pgx now prepares it again.
			return c.Conn.QueryContext(ctx, query, args)
		}
		return found, err
	}
	results, err := c.send(ctx, query, values(args))
	if err != nil {
		return nil, err
	}
	found, _ := results.Query() // The rows carry the error.
	r := &driverRows{rows: rows{found}, results: results, types: c.pgx().TypeMap(), ahead: found.Next()}
	if found.Err() != nil {
		return nil, r.Close()
	}
	return r, nil
}

func values(named []driver.NamedValue) []any {
	args := make([]any, len(named))
	for i := range named {
		args[i] = named[i].Value
	}
	return args
}

// driverRows gives database/sql the last result of a batch, as the same values that stdlib would.
type driverRows struct {
	rows    rows
	results pgx.BatchResults
	types   *pgtype.Map
	// ahead means that rows already stands on the row to return next.
	ahead bool
}

func (r *driverRows) Columns() []string {
	names, _ := r.rows.Columns()
	return names
}

func (r *driverRows) Close() error { return cmp.Or(r.rows.Close(), r.results.Close()) }

func (r *driverRows) Next(dest []driver.Value) (err error) {
	if !r.ahead && !r.rows.Next() {
		return cmp.Or(r.rows.Err(), io.EOF)
	}
	r.ahead = false
	fields := r.rows.FieldDescriptions()
	for i, raw := range r.rows.RawValues() {
		if dest[i], err = r.value(fields[i], raw); err != nil {
			return err
		}
	}
	return nil
}

func (r *driverRows) value(field pgconn.FieldDescription, raw []byte) (driver.Value, error) {
	oid := field.DataTypeOID
	known, ok := r.types.TypeForOID(oid)
	if raw == nil {
		return nil, nil
	} else if !ok {
		return string(raw), nil
	}
	if _, array := known.Codec.(*pgtype.ArrayCodec); !array || field.Format == pgx.TextFormatCode {
		return known.Codec.DecodeDatabaseSQLValue(r.types, oid, field.Format, raw)
	}
	var elements pgtype.Array[any]
	if err := r.types.Scan(oid, field.Format, raw, &elements); err != nil {
		return nil, err
	}
	text, err := r.types.Encode(oid, pgx.TextFormatCode, elements, nil)
	return string(text), err
}
