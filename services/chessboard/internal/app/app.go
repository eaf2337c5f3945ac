// Package app holds chessboard's use cases.
//
// Every change by a developer first locks the project's row, so a listing cannot change under an
// import. crm's events, but for a termination, lock units alone. Units are always locked in id order.
package app

import (
	"errors"
	"net/url"
	"time"

	"github.com/google/uuid"
	"go.uber.org/zap"
	"gorm.io/gorm"

	"pin.example/libs/platform/erasure"
	"pin.example/libs/platform/events"
	"pin.example/libs/platform/postgres"
	"pin.example/libs/platform/service"
)

// batch is how many units one statement reads or writes.
const batch = 1000

// WholeProjectTimeout is for the work that grows with the project.
const WholeProjectTimeout = 5 * time.Minute

// Settings are chessboard's own.
type Settings struct {
	// ImportConcurrency is how many imports and exports a replica works on at once.
	ImportConcurrency int `env:"IMPORT_CONCURRENCY" envDefault:"1"`
	// ImportWait is how long one more waits for its turn before it gets 503.
	ImportWait time.Duration `env:"IMPORT_WAIT" envDefault:"30s"`
	// ImportTimeout is for a whole import: receiving the file, the wait and the work.
	ImportTimeout time.Duration `env:"IMPORT_TIMEOUT" envDefault:"5m"`
	// PricingInterval is how often a replica looks for repricings and promotions whose time has come.
	PricingInterval time.Duration `env:"PRICING_INTERVAL" envDefault:"1s"`
	// PublicURL starts the links of feeds, and those of the pictures in them.
	PublicURL string `env:"PUBLIC_URL" envDefault:"http://127.0.0.1:8080"`
}

// App is the use cases of one replica.
type App struct {
	db       *postgres.DB
	bus      *events.Bus
	settings Settings
	slots    chan struct{}
	uploads  uploads

	log       *zap.Logger
	downloads *allowance
}

// New wires the use cases to the platform.
func New(rt *service.Runtime) (*App, error) {
	a := &App{db: rt.DB, bus: rt.Bus, log: rt.Log}
	a.uploads, a.downloads = uploads{newAllowance(companyUploadBytes, replicaUploadBytes)}, newAllowance(companyDownloads, replicaDownloads)
	if err := rt.Settings(&a.settings); err != nil {
		return nil, err
	}
	if a.settings.ImportConcurrency < 1 || a.settings.ImportWait <= 0 || a.settings.ImportTimeout <= 0 || a.settings.PricingInterval <= 0 {
		return nil, errors.New("PIN_IMPORT_CONCURRENCY, PIN_IMPORT_WAIT, PIN_IMPORT_TIMEOUT and PIN_PRICING_INTERVAL must be above 0")
	}
	if u, err := url.Parse(a.settings.PublicURL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("PIN_PUBLIC_URL must look like https://pin.example")
	}
	a.slots = make(chan struct{}, a.settings.ImportConcurrency)
	events.Republishes(rt.Bus, withTombstones(projectSnapshots))
	events.Republishes(rt.Bus, withTombstones(unitSnapshots))
	// Only a dead letter can hold personal data here, and the platform scrubs those.
	erasure.Subscribe(rt.Bus, nil)
	a.schedulePrices(rt)
	a.subscribeToCRM()
	a.subscribeToApplications()
	return a, nil
}

// inBatches passes all rows of query to visit, a batch at a time, in id order.
func inBatches[Row any](query *gorm.DB, id func(Row) uuid.UUID, visit func([]Row) error) error {
	query = query.Session(&gorm.Session{})
	for after := uuid.Nil; ; {
		var rows []Row
		if err := query.Where("id > ?", after).Order("id").Limit(batch).Find(&rows).Error; err != nil || len(rows) == 0 {
			return err
		}
		after = id(rows[len(rows)-1])
		if err := visit(rows); err != nil {
			return err
		}
	}
}

// ImportTimeout is how long a request for an import may take.
func (a *App) ImportTimeout() time.Duration { return a.settings.ImportTimeout }
