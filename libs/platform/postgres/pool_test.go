package postgres_test

import (
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pin.example/libs/platform/postgres"
	st "pin.example/libs/platform/servicetest"
)

func TestNewColumnFailsNoStatement(t *testing.T) {
	db := withTable(t)
	q := db.Query(t.Context())
	var things []thing
	runs := 0
	inTransaction := func(queries ...string) error {
		runs = 0
		return db.Tx(t.Context(), func(tx *postgres.Tx) error {
			runs++
			for _, query := range queries {
				if err := tx.Raw(query).Scan(&things).Error; err != nil {
					return err
				}
			}
			return tx.Find(&things).Error
		})
	}
	named := `SELECT ` + postgres.Columns[thing]("t") + ` FROM things t`
	starred := []string{`SELECT * FROM things a`, `SELECT * FROM things b`, `SELECT * FROM things c`, `SELECT * FROM things d`}

	for _, column := range []string{"first", "second"} {
		require.NoError(t, q.Exec(`ALTER TABLE things ADD COLUMN `+column+` text`).Error)

		require.NoError(t, inTransaction(named))
		require.Equal(t, 1, runs, "named columns are never outdated")
		require.NoError(t, q.Raw(`SELECT * FROM things`).Scan(&things).Error)
		require.NoError(t, inTransaction(starred...))
	}
	require.Equal(t, 2, runs)

	unsupported := q.Exec(`SELECT count(*) FROM things FOR UPDATE`).Error
	require.ErrorContains(t, unsupported, "0A000")
	require.False(t, postgres.IsOutage(unsupported))
}

func TestWritesResumeAsSoonAsTheServerIsWritable(t *testing.T) {
	t.Parallel()
	address := st.NewDatabase(t)
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	admin, db := connect(t, st.NewDatabase(t), time.Minute).Query(t.Context()), connect(t, address, time.Minute)
	write := func() error {
		return db.Tx(t.Context(), func(tx *postgres.Tx) error { return tx.Exec(`CREATE TABLE IF NOT EXISTS things ()`).Error })
	}
	require.NoError(t, admin.Exec(`ALTER DATABASE `+parsed.Path[1:]+` SET default_transaction_read_only = on`).Error)
	// With more callers than connections, the pool opens some that nobody gets to use.
	var callers sync.WaitGroup
	for range 12 {
		callers.Go(func() {
			assert.True(t, postgres.IsOutage(write()))
			assert.NoError(t, db.Query(t.Context()).Exec(`SELECT 1`).Error, "reads go on")
		})
	}
	callers.Wait()

	require.NoError(t, admin.Exec(`ALTER DATABASE `+parsed.Path[1:]+` RESET default_transaction_read_only`).Error)

	for range 4 {
		require.NoError(t, write())
	}
}

func TestLibpqParametersWorkOrAreRefusedByName(t *testing.T) {
	t.Parallel()
	address := st.NewDatabase(t)
	db := connect(t, address+"&keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=3&tcp_user_timeout=9000"+
		"&gssencmode=disable&sslcompression=0&ssl_min_protocol_version=TLSv1.2&fallback_application_name=spare", time.Minute)
	require.Equal(t, 1, count(t, db, `SELECT (current_setting('application_name') = 'spare')::int`))

	for params, cause := range map[string]string{
		"sslmode=verify-full&sslrootcert=/missing/ca.pem": "/missing/ca.pem: no such file",
		"gssencmode=require":                              "gssencmode=require is not supported",
		"sslcrl=list.pem":                                 "sslcrl=list.pem is not supported",
		"keepalives_idle=30s":                             "keepalives_idle must be a whole number",
	} {
		_, err := postgres.Open(postgres.Settings{URL: "postgres://user:Marker@127.0.0.1/db?" + params, MaxConnections: 4}, time.Now)
		require.ErrorContains(t, err, cause)
		require.NotContains(t, err.Error(), "Marker")
	}
}

func TestATransactionCompilesNoStatement(t *testing.T) {
	db := withTable(t)
	var jit string
	require.NoError(t, db.Tx(t.Context(), func(tx *postgres.Tx) error {
		return tx.Raw(`SELECT source || ' ' || setting FROM pg_settings WHERE name = 'jit'`).Scan(&jit).Error
	}))
	require.Equal(t, "session off", jit)
}
