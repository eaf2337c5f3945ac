package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"pin.example/libs/platform/postgres"
	st "pin.example/libs/platform/servicetest"
)

func TestMain(m *testing.M) { st.Main(m) }

func connect(t *testing.T, url string, idleTimeout time.Duration) *postgres.DB {
	t.Helper()
	db, err := postgres.Open(postgres.Settings{URL: url, MaxConnections: 4, IdleTimeout: idleTimeout}, time.Now)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func withTable(t *testing.T) *postgres.DB {
	t.Parallel()
	db := connect(t, st.NewDatabase(t), time.Minute)
	require.NoError(t, db.Query(t.Context()).Exec(`CREATE TABLE things (name text CONSTRAINT uq_things UNIQUE, n int NOT NULL DEFAULT 0)`).Error)
	return db
}

func count(t *testing.T, db *postgres.DB, query string) (n int) {
	t.Helper()
	require.NoError(t, db.Query(t.Context()).Raw(query).Scan(&n).Error)
	return n
}

func insert(tx *postgres.Tx, name string) error {
	return tx.Exec(`INSERT INTO things (name) VALUES (?)`, name).Error
}

func TestTransactionCommitsWholeOrNotAtAll(t *testing.T) {
	db := withTable(t)
	refused := errors.New("refused")
	for name, c := range map[string]struct {
		spoil  func(*postgres.Tx)
		result error
	}{
		"an error":             {func(*postgres.Tx) {}, refused},
		"a failing hook":       {func(tx *postgres.Tx) { tx.BeforeCommit(func() error { return refused }) }, nil},
		"an ignored error":     {func(tx *postgres.Tx) { _ = tx.Exec(`SELECT 1/0`) }, nil},
		"a nested transaction": {func(tx *postgres.Tx) { _ = tx.Transaction(func(*gorm.DB) error { return nil }) }, refused},
	} {
		err := db.Tx(t.Context(), func(tx *postgres.Tx) error {
			tx.AfterCommit(func() { t.Error("the hook ran after", name) })
			require.NoError(t, insert(tx, name))
			c.spoil(tx)
			return c.result
		})
		require.Error(t, err, name)
		require.False(t, postgres.IsOutage(err), name)
		require.Zero(t, count(t, db, `SELECT count(*) FROM things`), name)
	}
	require.Panics(t, func() {
		_ = db.Tx(t.Context(), func(tx *postgres.Tx) error { panic(insert(tx, "a panic") == nil) })
	})

	var committedAt time.Time
	require.NoError(t, db.Tx(t.Context(), func(tx *postgres.Tx) error {
		tx.AfterCommit(func() { committedAt = tx.Now() })
		return insert(tx, "kept")
	}))
	require.Equal(t, 1, count(t, db, `SELECT count(*) FROM things`))
	require.NotZero(t, committedAt)
}

func TestLoserOfADeadlockRunsAgain(t *testing.T) {
	db := withTable(t)
	ids := []uuid.UUID{uuid.New(), uuid.New()}
	var holding, done sync.WaitGroup
	var runs atomic.Int32
	holding.Add(2)
	for i := range ids {
		meet := sync.OnceFunc(func() { holding.Done(); holding.Wait() })
		done.Go(func() {
			assert.NoError(t, db.TxWith(t.Context(), "SET LOCAL deadlock_timeout = '50ms'", func(tx *postgres.Tx) error {
				runs.Add(1)
				if err := errors.Join(insert(tx, ids[i].String()), tx.Lock("thing", ids[i])); err != nil {
					return err
				}
				meet()
				return tx.Lock("thing", ids[1-i])
			}))
		})
	}
	done.Wait()

	require.GreaterOrEqual(t, runs.Load(), int32(3))
	require.Equal(t, 2, count(t, db, `SELECT count(*) FROM things`))
}

func TestFrozenOwnerLosesItsLocks(t *testing.T) {
	t.Parallel()
	for name, freeze := range map[string]func(tx *postgres.Tx, thaw <-chan struct{}) error{
		"between statements": func(_ *postgres.Tx, thaw <-chan struct{}) error { <-thaw; return nil },
		// The server is then blocked on writing, and so not idle.
		"while reading a large result": func(tx *postgres.Tx, thaw <-chan struct{}) error {
			rows, err := tx.Raw(`SELECT repeat('x', 100000) FROM generate_series(1, 1000)`).Rows()
			if err != nil {
				return err
			}
			<-thaw
			return errors.Join(rows.Close(), rows.Err())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url, id := st.NewDatabase(t), uuid.New()
			frozen, locked, thaw, ended := connect(t, url, 2*time.Second), make(chan error, 1), make(chan struct{}), make(chan error, 1)
			go func() {
				ended <- frozen.Tx(t.Context(), func(tx *postgres.Tx) error {
					locked <- tx.Lock("thing", id)
					return freeze(tx, thaw)
				})
			}()
			require.NoError(t, <-locked)

			err := connect(t, url, time.Minute).TxWith(t.Context(), "SET LOCAL lock_timeout = '40s'", func(tx *postgres.Tx) error { return tx.Lock("thing", id) })
			close(thaw)

			require.NoError(t, err)
			require.True(t, postgres.IsOutage(<-ended))
		})
	}
}

func TestErrorsNameTheCauseAndQuoteNoValue(t *testing.T) {
	db := withTable(t)
	q := db.Query(t.Context())
	require.NoError(t, q.Exec(`INSERT INTO things (name) VALUES ('Marker')`).Error)
	var number struct{ Name int }

	for want, err := range map[string]error{
		"constraint uq_things": q.Exec(`INSERT INTO things (name) VALUES (?)`, "Marker").Error,
		"column things.n":      q.Exec(`INSERT INTO things VALUES (?, NULL)`, "Marker 2").Error,
		"SQLSTATE 22P02":       q.Exec(`SELECT name::int FROM things`).Error,
		"failed to encode":     q.Exec(`SELECT ?::int`, struct{ Name string }{"Marker"}).Error,
		`name "name"`:          q.Raw(`SELECT name FROM things`).Scan(&number).Error,
	} {
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "Marker")
		require.False(t, postgres.IsOutage(err), want)
		require.Equal(t, want == "constraint uq_things", postgres.Violates(err, "uq_things"))
	}
	_, err := postgres.Open(postgres.Settings{URL: "postgres://user:Marker@host:port/db", MaxConnections: 4}, time.Now)
	require.ErrorContains(t, err, "PIN_DATABASE_URL")
	require.NotContains(t, err.Error(), "Marker")
}

func TestOutagesAreToldFromBadData(t *testing.T) {
	db := withTable(t)
	expired, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	closed := st.NewDatabase(t)
	address, err := url.Parse(closed)
	require.NoError(t, err)
	require.NoError(t, db.Query(t.Context()).Exec(`ALTER DATABASE `+address.Path[1:]+` ALLOW_CONNECTIONS false`).Error)
	under := func(setup, statement string) error {
		return db.TxWith(t.Context(), setup, func(tx *postgres.Tx) error { return tx.Exec(statement).Error })
	}

	for name, err := range map[string]error{
		"a lost connection":    under("", `SELECT pg_terminate_backend(pg_backend_pid())`),
		"a standby":            under("SET TRANSACTION READ ONLY", `DELETE FROM things`),
		"a statement timeout":  under("SET LOCAL statement_timeout = 50", `SELECT pg_sleep(60)`),
		"a deadline":           db.Query(expired).Exec(`SELECT 1`).Error,
		"a refused connection": connect(t, closed, time.Minute).Query(t.Context()).Exec(`SELECT 1`).Error,
	} {
		require.True(t, postgres.IsOutage(err), "%s: %v", name, err)
	}
	require.NoError(t, under("", `SELECT 1`), "the pool has recovered")
}

func TestArrayTakesMoreValuesThanAStatementHasParameters(t *testing.T) {
	db := withTable(t)
	ids := make([]*uuid.UUID, 70_000)
	ids[1] = new(uuid.New())
	var got struct{ Total, Present, Empty int }

	require.NoError(t, db.Query(t.Context()).Raw(`SELECT count(*) AS total, count(id) AS present, cardinality(?::text[]) AS empty FROM unnest(?::uuid[]) AS id`,
		postgres.Array([]string(nil)), postgres.Array(ids)).Scan(&got).Error)

	require.Equal(t, []int{70_000, 1, 0}, []int{got.Total, got.Present, got.Empty})
}

func TestIDsArriveInEachForm(t *testing.T) {
	db, id := withTable(t), uuid.New()
	var got string

	require.NoError(t, db.Tx(t.Context(), func(tx *postgres.Tx) error {
		return tx.EachRow(`SELECT concat_ws(' ', $1::uuid, $2::uuid, $3::uuid IS NULL, $4::uuid, $5::text)`,
			[]any{id, &id, (*uuid.UUID)(nil), id.String(), id}, []any{&got}, func() error { return nil })
	}))

	require.Equal(t, fmt.Sprintf("%[1]s %[1]s t %[1]s %[1]s", id), got)
}

func TestEachRowSeesItsTransactionAndQuotesNoValue(t *testing.T) {
	db := withTable(t)
	var id uuid.UUID
	var name string
	given, seen := uuid.New(), map[string]uuid.UUID{}
	require.NoError(t, db.Tx(t.Context(), func(tx *postgres.Tx) error {
		require.NoError(t, errors.Join(insert(tx, "first"), insert(tx, "second")))
		return tx.EachRow(`SELECT $1::uuid, name FROM things`, []any{given}, []any{postgres.UUID(&id), &name}, func() error {
			seen[name] = id
			return nil
		})
	}))
	require.Equal(t, map[string]uuid.UUID{"first": given, "second": given}, seen)

	for query, cause := range map[string]string{
		`SELECT name::int FROM things`:        "SQLSTATE 22P02",
		`SELECT 7654321 AS large FROM things`: "cannot scan column large",
	} {
		err := db.Tx(t.Context(), func(tx *postgres.Tx) error {
			return tx.EachRow(query, nil, []any{new(int16)}, func() error { return nil })
		})
		require.EqualError(t, err, "postgres: "+cause)
		require.False(t, postgres.IsOutage(err))
	}
}
