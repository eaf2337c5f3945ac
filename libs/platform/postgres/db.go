// Package postgres opens a service's database and runs its transactions. It uses only
// transaction-level locks and settings, and its errors quote no values.
package postgres

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/stdlib"
	driver "gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// Settings say how to reach the database.
type Settings struct {
	URL            string `env:"DATABASE_URL,notEmpty"`
	MaxConnections int    `env:"DATABASE_MAX_CONNECTIONS" envDefault:"10"`
	// IdleTimeout ends a transaction whose owner has fallen silent, so a frozen replica loses its locks.
	IdleTimeout time.Duration `env:"DATABASE_IDLE_TIMEOUT" envDefault:"20s"`
}

// DB is a pool of connections to one service's database.
type DB struct {
	gorm    *gorm.DB
	pool    *sql.DB
	shares  *shares
	parties parties
	begin   []string
	clock   func() time.Time
}

// Open prepares the pool without connecting.
func Open(settings Settings, clock func() time.Time) (*DB, error) {
	config, err := parseURL(settings.URL)
	if err != nil {
		return nil, err
	}
	if settings.MaxConnections < 4 {
		return nil, errors.New("PIN_DATABASE_MAX_CONNECTIONS must be at least 4")
	}
	idle := strconv.FormatInt(settings.IdleTimeout.Milliseconds(), 10)
	db := &DB{clock: clock, pool: sql.OpenDB(connector{stdlib.GetConnector(*config, rereadFiles(settings.URL))}), begin: []string{
		"BEGIN ISOLATION LEVEL READ COMMITTED",
		"SET LOCAL idle_in_transaction_session_timeout = " + idle,
		// A server whose client froze in the middle of a large result is not idle, but blocked on the socket.
		"SET LOCAL tcp_user_timeout = " + idle,
		// A wrong estimate, or a plan type that is switched off, would have a short statement compiled each time it runs.
		"SET LOCAL jit = off",
	}}
	db.shares = &shares{size: settings.MaxConnections * 3 / 4, byCaller: map[any]*share{}}
	db.pool.SetMaxOpenConns(settings.MaxConnections)
	db.pool.SetMaxIdleConns(settings.MaxConnections)
	db.pool.SetConnMaxIdleTime(time.Minute)
	db.pool.SetConnMaxLifetime(30 * time.Minute)
	db.gorm, err = gorm.Open(dialector{driver.Dialector{Config: &driver.Config{Conn: db.pool}}}, &gorm.Config{
		Logger:                 logger.Discard, // It would print parameter values.
		NowFunc:                db.Now,
		QueryFields:            true, // See Columns.
		TranslateError:         true,
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
	})
	return db, err
}

// Query returns a handle for statements that need no transaction.
func (db *DB) Query(ctx context.Context) *gorm.DB { return db.gorm.WithContext(ctx) }

// Now is the service's one clock, in UTC and cut to the microseconds that PostgreSQL keeps.
func (db *DB) Now() time.Time { return db.clock().UTC().Truncate(time.Microsecond) }

// Pool is the underlying pool.
func (db *DB) Pool() *sql.DB { return db.pool }

// Close closes the pool.
func (db *DB) Close() error { return db.pool.Close() }
