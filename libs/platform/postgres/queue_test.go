package postgres_test

import (
	"errors"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"pin.example/libs/platform/postgres"
	st "pin.example/libs/platform/servicetest"
)

type thing struct {
	Name string
	N    int
}

func TestQueuedStatementsRunInOrderInTwoRoundTrips(t *testing.T) {
	t.Parallel()
	wire := st.Tap(t, st.NewDatabase(t))
	db := connect(t, wire.URL, time.Minute)
	require.NoError(t, db.Query(t.Context()).Exec(`CREATE TABLE things (name text PRIMARY KEY, n int NOT NULL)`).Error)
	work := func() {
		var before, missing thing
		var after []thing
		name := uuid.NewString()
		require.NoError(t, db.TxWith(t.Context(), "SET LOCAL application_name = 'a; b'; SET LOCAL lock_timeout = '1min';", func(tx *postgres.Tx) error {
			tx.LockLater("thing", uuid.Nil)
			tx.Later(func(db *gorm.DB) *gorm.DB { return db.Create(&thing{Name: name, N: 1}) })
			tx.ReadLater(func(db *gorm.DB) *gorm.DB { return db.Take(&before, "name = ?", name) })
			tx.ReadLater(func(db *gorm.DB) *gorm.DB { return db.Take(&missing, "name = ?", "missing") })
			var setting string
			require.NoError(t, tx.Raw(`SELECT current_setting('application_name')`).Scan(&setting).Error)
			require.Equal(t, "a; b", setting)
			tx.Queue(`UPDATE things SET n = ? WHERE name = ?`, before.N+1, name)
			tx.ReadLater(func(db *gorm.DB) *gorm.DB {
				return db.Raw(`SELECT name, n FROM things WHERE name = ?`, name).Find(&after)
			})
			return nil
		}))
		require.Equal(t, []thing{{name, 1}, {}, {name, 2}}, append([]thing{before, missing}, after...))
	}
	work() // Prepares the statements.

	start := wire.RoundTrips()
	work()

	require.Equal(t, 2, wire.RoundTrips()-start)
}

func TestFailedQueueCommitsNothing(t *testing.T) {
	db := withTable(t)
	refused := errors.New("refused")
	for want, spoil := range map[string]func(*postgres.Tx){
		"constraint uq_things": func(tx *postgres.Tx) { tx.Queue(`INSERT INTO things (name) VALUES ('first')`) },
		"SQLSTATE 42601":       func(tx *postgres.Tx) { tx.Queue(`NONSENSE`) },
		"failed to encode":     func(tx *postgres.Tx) { tx.Queue(`SELECT ?::int`, struct{ Name string }{"Marker"}) },
		"WHERE conditions":     func(tx *postgres.Tx) { tx.Later(func(db *gorm.DB) *gorm.DB { return db.Delete(&thing{}) }) },
		"SQLSTATE 22012": func(tx *postgres.Tx) {
			tx.ReadLater(func(db *gorm.DB) *gorm.DB { return db.Find(&[]thing{}, "1 / 0 = n") })
		},
		"refused": func(tx *postgres.Tx) { tx.Forbid(refused, `SELECT FROM things WHERE name = $1`, "first") },
	} {
		// Whether the error meets COMMIT or a caller who ignores it, nothing runs outside the transaction.
		for _, ignoredWrites := range []int{0, 2} {
			err := db.Tx(t.Context(), func(tx *postgres.Tx) error {
				tx.Queue(`INSERT INTO things (name) VALUES ('first')`)
				spoil(tx)
				for range ignoredWrites {
					_ = insert(tx, uuid.NewString())
				}
				return nil
			})
			require.ErrorContains(t, err, want)
			require.NotContains(t, err.Error(), "Marker")
			require.False(t, postgres.IsOutage(err), want)
			require.Zero(t, count(t, db, `SELECT count(*) FROM things`), want)
		}
	}
}

func TestQueuedReadThatMeetsALockOrAMigrationPasses(t *testing.T) {
	db := withTable(t)
	q := db.Query(t.Context())
	require.NoError(t, q.Exec(`INSERT INTO things (name) VALUES ('first')`).Error)
	read := func(setup string) (found thing, err error) {
		err = db.TxWith(t.Context(), setup, func(tx *postgres.Tx) error {
			tx.ReadLater(func(db *gorm.DB) *gorm.DB { return db.Clauses(postgres.ForUpdate).Take(&found) })
			return tx.Flush()
		})
		return found, err
	}
	_, err := read("SET LOCAL transaction_read_only = on")
	require.ErrorContains(t, err, "SQLSTATE 25006")
	require.True(t, postgres.IsOutage(err))

	require.NoError(t, q.Exec(`ALTER TABLE things ALTER COLUMN n TYPE bigint`).Error)
	found, err := read("")
	require.NoError(t, err)
	require.Equal(t, "first", found.Name)

	require.NoError(t, db.Tx(t.Context(), func(holder *postgres.Tx) error {
		require.NoError(t, holder.Exec(`UPDATE things SET n = 1`).Error)
		_, err := read("SET LOCAL lock_timeout = '10ms'")
		require.ErrorContains(t, err, "SQLSTATE 55P03")
		return nil
	}))
}

func TestValuesAreTheSameBehindAQueue(t *testing.T) {
	db := withTable(t)
	const query = `SELECT 1::int2, 2::int8, 54.30::numeric(5, 2), 0.5::float8, true, 'é'::text, NULL::text, '\x00ff'::bytea,
		'{"a": 1}'::jsonb, '[1]'::json, '2026-01-02 03:04:05.678+03'::timestamptz, '2026-01-02'::date, '0198c0de-0000-7000-8000-000000000001'::uuid,
		ARRAY['a b', NULL], ARRAY[[1], [2]], '{}'::uuid[], ARRAY['0198c0de-0000-7000-8000-000000000001'::uuid], 'word'::tsvector, '(0,1)'::tid`
	var read [2][19]any
	require.NoError(t, db.Tx(t.Context(), func(tx *postgres.Tx) error {
		for i := range read { // The first travels with BEGIN, and the second alone.
			into := make([]any, len(read[i]))
			for j := range into {
				into[j] = &read[i][j]
			}
			require.NoError(t, tx.Raw(query).Row().Scan(into...))
		}
		return nil
	}))
	require.Equal(t, read[1], read[0])
}

func TestPlanAsUsualEndsPlanOnce(t *testing.T) {
	require.NoError(t, withTable(t).Tx(t.Context(), func(tx *postgres.Tx) error {
		planning := func() (settings string) {
			require.NoError(t, tx.Raw(`SELECT current_setting('plan_cache_mode') || ' ' || current_setting('enable_seqscan')`).Scan(&settings).Error)
			return settings
		}
		tx.PlanOnce()
		require.Equal(t, "force_generic_plan off", planning())
		tx.PlanAsUsual()
		require.Equal(t, "auto on", planning())
		return nil
	}))
}
