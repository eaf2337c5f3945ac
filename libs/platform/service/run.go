package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/pprof"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"

	"pin.example/libs/platform/backoff"
	"pin.example/libs/platform/postgres"
	"pin.example/libs/platform/schema"
)

// Run migrates and serves until ctx ends, then finishes the requests in progress and stops its
// workers. It waits for a database that is down, and needs neither Kafka nor the OIDC provider to start.
func (rt *Runtime) Run(ctx context.Context) error {
	defer rt.DB.Close()
	defer rt.options.Listener.Close()
	var serving atomic.Bool
	admin := rt.newServer(rt.adminRoutes(&serving))
	defer admin.Close()
	failed := make(chan error, 2)
	go func() { failed <- admin.Serve(rt.options.AdminListener) }()
	fetching, stopFetching := context.WithCancel(ctx)
	defer stopFetching()
	go rt.verifier.Prefetch(fetching)

	if err := rt.Migrate(ctx); err != nil {
		if ctx.Err() != nil {
			return nil
		}
		return err
	}

	// Workers outlive ctx, so that the events of the last requests are relayed before the exit.
	working, stopWorkers := context.WithCancel(context.WithoutCancel(ctx))
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stopWorkers()
	for _, work := range append(rt.workers, rt.Bus.Run) {
		workers.Go(func() { work(working) })
	}

	api := rt.newServer(rt.API)
	defer api.Close()
	api.RegisterOnShutdown(rt.API.EndStreams)
	go func() { failed <- api.Serve(rt.options.Listener) }()
	serving.Store(true)
	rt.Log.Info("serving", zap.Stringer("address", rt.options.Listener.Addr()))

	select {
	case err := <-failed:
		return fmt.Errorf("serve HTTP: %w", err)
	case <-ctx.Done():
	}
	serving.Store(false)
	backoff.Sleep(working, rt.settings.ShutdownDelay)
	draining, cancel := context.WithTimeout(working, rt.settings.ShutdownTimeout)
	defer cancel()
	if err := api.Shutdown(draining); errors.Is(err, context.DeadlineExceeded) {
		rt.Log.Warn("requests were cut off by PIN_SHUTDOWN_TIMEOUT")
	}
	rt.Bus.Flush(draining)
	rt.Log.Info("stopping")
	return nil
}

// Migrate brings the database up to date, waiting for it if it is down.
func (rt *Runtime) Migrate(ctx context.Context) error {
	own, err := fs.Sub(rt.definition.Migrations, "migrations")
	if err != nil {
		return err
	}
	for failures := 1; ; failures++ {
		err := rt.DB.Migrate(ctx, "platform_migrations", schema.Files)
		if err == nil {
			err = rt.DB.Migrate(ctx, "service_migrations", own)
		}
		if !postgres.IsOutage(err) || ctx.Err() != nil {
			return err
		}
		rt.Log.Warn("waiting for the database; check PIN_DATABASE_URL", zap.Error(err))
		backoff.Outage.Wait(ctx, failures)
	}
}

func (rt *Runtime) newServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, ErrorLog: zap.NewStdLog(rt.Log),
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: 30 * time.Second,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
}

// adminRoutes leave Kafka out of readiness: the outbox lets a service take writes without it.
func (rt *Runtime) adminRoutes(serving *atomic.Bool) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
		defer cancel()
		if !serving.Load() {
			http.Error(w, "starting or stopping", http.StatusServiceUnavailable)
		} else if rt.DB.Pool().PingContext(ctx) != nil {
			http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		}
	})
	mux.Handle("GET /metrics", promhttp.HandlerFor(rt.Metrics, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}))
	// Profiles hold stacks and counts, and no values.
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	return mux
}
