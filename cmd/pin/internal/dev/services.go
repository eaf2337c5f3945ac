package dev

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httputil"
	"sync"
	"time"

	"pin.example/cmd/pin/catalog"
	"pin.example/cmd/pin/gateway"
	"pin.example/libs/devstack/localpg"
	"pin.example/libs/platform/apiclient"
	"pin.example/libs/platform/backoff"
	"pin.example/libs/platform/service"
)

// services run from start. They end on stop, not with the context that started them.
type services struct {
	admins map[string]apiclient.Client
	failed chan error

	runs    []func()
	running sync.WaitGroup
	cancel  context.CancelFunc
}

func wireServices(ctx context.Context, door *gateway.Gateway, postgres string, common service.Options) (*services, error) {
	alive, cancel := context.WithCancel(context.WithoutCancel(ctx))
	all := &services{admins: map[string]apiclient.Client{}, failed: make(chan error, len(catalog.Services())), cancel: cancel}
	for _, d := range catalog.Services() {
		o := common
		o.Environment = maps.Clone(common.Environment)
		var err error
		if o.Environment["PIN_DATABASE_URL"], err = localpg.Database(ctx, postgres, catalog.Database(d.Name)); err != nil {
			return all, fmt.Errorf("PostgreSQL: %w", err)
		}
		if o.Listener, err = listenAnywhere(); err != nil {
			return all, err
		}
		if o.AdminListener, err = listenAnywhere(); err != nil {
			return all, err
		}
		rt, err := d.New(o)
		if err != nil {
			return all, fmt.Errorf("%s: %w", d.Name, err)
		}
		if err := door.Route(d, o.Listener.Addr().String); err != nil {
			return all, err
		}
		admin := o.AdminListener.Addr().String()
		all.admins[d.Name] = apiclient.Client{Origin: "http://" + admin}
		door.Mux.Handle("GET /dev/metrics/"+d.Name, &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.Path = "http", admin, "/metrics"
		}})
		all.runs = append(all.runs, func() {
			if err := rt.Run(alive); err != nil {
				all.failed <- fmt.Errorf("%s: %w", d.Name, err)
			}
		})
	}
	return all, nil
}

func (s *services) ready(ctx context.Context) error {
	for name, admin := range s.admins {
		answer, err := admin.Send(ctx, http.MethodGet, "/readyz", nil)
		if err == nil {
			err = answer.Decode(nil)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// start returns once all are ready. The gateway must serve by then, for they ask its issuer for the keys.
func (s *services) start(ctx context.Context) error {
	for _, run := range s.runs {
		s.running.Go(run)
	}
	for s.ready(ctx) != nil {
		if len(s.failed) > 0 {
			return <-s.failed
		}
		if !backoff.Sleep(ctx, 50*time.Millisecond) {
			return ctx.Err()
		}
	}
	return nil
}

func (s *services) stop() {
	s.cancel()
	s.running.Wait()
}
