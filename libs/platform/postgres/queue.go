package postgres

import (
	"cmp"
	"database/sql"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"
)

// Queue is Exec without a round trip of its own. Queued statements run in order, ahead of the next
// statement, Flush or COMMIT. That one returns their error, after which the transaction cannot commit.
// What the arguments point to must not change until then.
func (tx *Tx) Queue(query string, args ...any) {
	if !strings.ContainsAny(query, "?@") { // gorm has nothing to fill in.
		tx.push(nil, &pgx.QueuedQuery{SQL: query, Arguments: args})
		return
	}
	tx.Later(func(db *gorm.DB) *gorm.DB { return db.Exec(query, args...) })
}

// Later queues the one statement that build makes, as Queue does. A write's generated values are not
// read back.
func (tx *Tx) Later(build func(db *gorm.DB) *gorm.DB) { tx.enqueue(build) }

// ReadLater queues the query that build makes with Find or Take, whose target is filled by the next
// statement, Flush or COMMIT. With no row, the target stays empty and there is no error. For SQL, use
// Raw(…).Find.
func (tx *Tx) ReadLater(build func(db *gorm.DB) *gorm.DB) {
	queued, built := tx.enqueue(build)
	queued.Query(func(found pgx.Rows) error {
		if err := found.Err(); err != nil { // The rows of a query that failed have no columns to ask for.
			return err
		}
		built.Statement.RaiseErrorOnNotFound = false
		gorm.Scan(rows{found}, built, 0)
		return built.Error
	})
}

// Forbid queues a query, with parameters $1, $2, …, that fails with refusal if it finds a row. The
// server does the failing, by a division by zero, so that a COMMIT in the same round trip does not run.
func (tx *Tx) Forbid(refusal error, query string, args ...any) {
	tx.push(nil, &pgx.QueuedQuery{SQL: `SELECT 1 / (NOT EXISTS (` + query + `))::int`, Arguments: args, Fn: func(results pgx.BatchResults) error {
		_, err := results.Exec()
		if err != nil && sqlState(safe(err)) == divisionByZero {
			return refusal
		}
		return err
	}})
}

// PlanOnce has the rest of the transaction reuse its plans: for a few rows, planning costs more than
// running. A kept plan may date from empty tables, so each statement should offer only one index.
func (tx *Tx) PlanOnce() {
	tx.push(nil, &pgx.QueuedQuery{SQL: `SELECT set_config('plan_cache_mode', 'force_generic_plan', true), set_config('enable_seqscan', 'off', true)`})
}

// PlanAsUsual ends PlanOnce.
func (tx *Tx) PlanAsUsual() {
	tx.Queue(`SET LOCAL plan_cache_mode TO DEFAULT`)
	tx.Queue(`SET LOCAL enable_seqscan TO DEFAULT`)
}

func (tx *Tx) enqueue(build func(db *gorm.DB) *gorm.DB) (*pgx.QueuedQuery, *gorm.DB) {
	built := build(tx.Session(&gorm.Session{DryRun: true}))
	queued := &pgx.QueuedQuery{SQL: built.Statement.SQL.String(), Arguments: built.Statement.Vars}
	tx.push(built.Error, queued)
	return queued, built
}

func (tx *Tx) push(failure error, queued *pgx.QueuedQuery) {
	_ = tx.raw(func(c *conn) error { // If the connection is gone, the next statement says so.
		c.queue, c.lost = append(c.queue, queued), cmp.Or(c.lost, failure)
		return nil
	})
}

// Flush runs what is queued, in one round trip.
func (tx *Tx) Flush() error {
	return tx.raw(func(c *conn) error { return c.flush(tx.Statement.Context) })
}

// rows lets gorm scan pgx's rows.
type rows struct{ pgx.Rows }

func (r rows) Columns() ([]string, error) {
	names := make([]string, len(r.FieldDescriptions()))
	for i, field := range r.FieldDescriptions() {
		names[i] = field.Name
	}
	return names, nil
}

func (rows) ColumnTypes() ([]*sql.ColumnType, error) { return nil, errors.ErrUnsupported }

func (r rows) Close() error {
	r.Rows.Close()
	return r.Err()
}
