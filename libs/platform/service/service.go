// Package service runs one service: its migrations, API, relay, consumers and jobs. A service's
// main, its tests and `pin dev` all run the same Definition.
package service

import (
	"cmp"
	"io/fs"
	"net"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.uber.org/zap"

	"pin.example/libs/platform/auth"
	"pin.example/libs/platform/events"
	"pin.example/libs/platform/httpapi"
	"pin.example/libs/platform/ops"
	"pin.example/libs/platform/postgres"
	"pin.example/libs/platform/problem"
)

// Definition is a service.
type Definition struct {
	Name    string
	Summary string
	// Migrations holds a folder "migrations" of numbered goose files.
	Migrations fs.FS
	// Problems are the codes of the service's own errors, which `make api` collects.
	Problems []problem.Code
	// Wire registers the routes, subscriptions and jobs. It does no I/O.
	Wire func(rt *Runtime) error
}

// Options are all that a service takes from outside.
type Options struct {
	// Environment holds the PIN_* settings.
	Environment map[string]string
	Log         *zap.Logger
	// Listener serves the API. AdminListener serves health and metrics.
	Listener, AdminListener net.Listener

	// The rest may be left out.
	Metrics *prometheus.Registry
	Traces  trace.TracerProvider
	Clock   func() time.Time
}

// Settings are those that every service has.
type Settings struct {
	Database postgres.Settings
	Events   events.Settings
	Auth     auth.Settings
	HTTP     httpapi.Settings
	// ShutdownDelay is how long a replica keeps serving after it reports not ready, for routing to catch up.
	ShutdownDelay time.Duration `env:"SHUTDOWN_DELAY" envDefault:"0s"`
	// ShutdownTimeout is how long it then waits for the requests in progress.
	ShutdownTimeout time.Duration `env:"SHUTDOWN_TIMEOUT" envDefault:"15s"`
}

// Runtime is what the platform gives a service.
type Runtime struct {
	DB      *postgres.DB
	Bus     *events.Bus
	API     *httpapi.API
	Log     *zap.Logger
	Metrics *prometheus.Registry

	definition Definition
	options    Options
	settings   Settings
	tracer     trace.Tracer
	verifier   *auth.Verifier
	jobs       []*Job
	workers    []worker
}

// Settings reads the service's own settings. See ReadSettings.
func (rt *Runtime) Settings(into any) error { return ReadSettings(rt.options.Environment, into) }

// New wires the service without connecting to anything.
func (d Definition) New(options Options) (*Runtime, error) {
	options.Metrics = cmp.Or(options.Metrics, prometheus.NewRegistry())
	if options.Traces == nil {
		// It records nothing, yet makes the ids that every event's traceparent needs.
		options.Traces = sdktrace.NewTracerProvider(sdktrace.WithSampler(sdktrace.ParentBased(sdktrace.NeverSample())))
	}
	if options.Clock == nil {
		options.Clock = time.Now
	}
	rt := &Runtime{
		definition: d, options: options, Metrics: options.Metrics,
		Log: options.Log.With(zap.String("service", d.Name)), tracer: options.Traces.Tracer("pin"),
	}
	err := rt.Settings(&rt.settings)
	if err != nil {
		return nil, err
	}
	if rt.DB, err = postgres.Open(rt.settings.Database, options.Clock); err != nil {
		return nil, err
	}
	if rt.Bus, err = events.New(d.Name, rt.settings.Events, rt.DB, rt.Log, rt.tracer, rt.Metrics); err != nil {
		return nil, err
	}
	rt.verifier = auth.NewVerifier(rt.settings.Auth, rt.Log)
	rt.API = httpapi.New(d.Name, d.Summary, rt.settings.HTTP, rt.verifier, rt.Log, rt.tracer, rt.Metrics)
	rt.addHousekeeping()
	if err := d.Wire(rt); err != nil {
		return nil, err
	}
	rt.API.DocumentCodes(d.Problems)
	ops.Register(d.Name, rt.API, rt.Bus, rt.DB)
	return rt, rt.Bus.Export(rt.Metrics)
}

// Describe wires the service with default settings, to read its routes and subscriptions. The
// result cannot run. So a service's own settings must all have defaults.
func (d Definition) Describe() (*Runtime, error) {
	rt, err := d.New(Options{Log: zap.NewNop(), Environment: map[string]string{
		"PIN_DATABASE_URL": "postgres://db.invalid/pin", "PIN_KAFKA_BROKERS": "kafka.invalid:9092", "PIN_OIDC_ISSUER": "https://oidc.invalid",
	}})
	if err != nil {
		return nil, err
	}
	return rt, rt.DB.Close()
}
