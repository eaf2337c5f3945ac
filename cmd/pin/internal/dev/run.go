package dev

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/caarlos0/env/v11"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"pin.example/cmd/pin/gateway"
	"pin.example/libs/contracts"
	"pin.example/libs/devstack/broker"
	"pin.example/libs/devstack/localpg"
	"pin.example/libs/platform/apiclient"
	"pin.example/libs/platform/kafka"
	"pin.example/libs/platform/service"
)

// run starts each part in turn, and stops them in the reverse order on any way out.
func run(ctx context.Context, o options, out io.Writer) error {
	front, err := listen("--listen", o.listen)
	if err != nil {
		return err
	}
	defer front.Close()
	lock, err := lockData(o.data)
	if err != nil {
		return err
	}
	defer lock.Close()

	brokerNote := ""
	if len(o.kafka) == 0 {
		listener, err := listen("--kafka-listen", o.kafkaListen)
		if err != nil {
			return err
		}
		embedded, err := broker.Start(listener, filepath.Join(o.data, "broker"))
		if err != nil {
			return fmt.Errorf("start the embedded broker: %w", err)
		}
		defer embedded.Close()
		o.kafka, brokerNote = []string{embedded.Address}, " (an embedded broker that speaks the Kafka protocol)"
	}
	environment := env.ToMap(os.Environ())
	environment["PIN_KAFKA_BROKERS"] = strings.Join(o.kafka, ",")
	var kafkaSettings kafka.Settings
	if err := service.ReadSettings(environment, &kafkaSettings); err != nil {
		return err
	}
	if err := kafka.CreateTopics(kafkaSettings, contracts.Topics()); err != nil {
		return err
	}

	fmt.Fprintln(out, "Starting PIN…")
	if o.postgres == "" {
		local, err := localpg.Start(ctx, filepath.Join(o.data, "postgres"))
		if err != nil {
			return err
		}
		defer local.Stop() //nolint:errcheck // After an unclean stop, the next start recovers.
		o.postgres = local.URL
	}

	key, err := signingKey(filepath.Join(o.data, "issuer.key"))
	if err != nil {
		return fmt.Errorf("the signing key in %s: %w", o.data, err)
	}
	door, err := gateway.New("http://"+front.Addr().String(), key, o.kafka)
	if err != nil {
		return err
	}
	environment["PIN_OIDC_ISSUER"], environment["PIN_PUBLIC_URL"] = door.Issuer.URL, door.URL
	environment["PIN_FILES_DIR"] = cmp.Or(environment["PIN_FILES_DIR"], filepath.Join(o.data, "files"))
	environment["PIN_NEWS_FILE_URL"] = cmp.Or(environment["PIN_NEWS_FILE_URL"], "/files/{id}")
	environment["PIN_DOCUMENTS_SECRET"] = cmp.Or(environment["PIN_DOCUMENTS_SECRET"], rand.Text()+rand.Text()) // Nothing that it signs is stored.
	environment["PIN_FAVORITES_DEMAND_INTERVAL"] = cmp.Or(environment["PIN_FAVORITES_DEMAND_INTERVAL"], "5s")
	stopMail, err := catchMail(door, environment)
	if err != nil {
		return err
	}
	defer stopMail()

	// Starting, seeding and stopping are quiet. Between them the log shows the flows.
	level := zap.NewAtomicLevelAt(zap.WarnLevel)
	clock := openClock(o)
	all, err := wireServices(ctx, door, o.postgres, service.Options{Environment: environment, Log: consoleLog(level), Clock: clock.now})
	defer all.stop()
	if err != nil {
		return err
	}
	var ready atomic.Bool
	door.Mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if !ready.Load() || all.ready(r.Context()) != nil {
			http.Error(w, "not ready", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ready")
	})
	if err := mountConsole(door); err != nil {
		return err
	}
	server := &http.Server{Handler: door, ReadHeaderTimeout: 5 * time.Second}
	defer door.CloseIdleConnections()
	defer server.Close()
	go server.Serve(front) //nolint:errcheck // It returns when the server is closed.

	if err := all.start(ctx); err != nil {
		return err
	}
	if err := fillReports(ctx, door, o.data); err != nil {
		return fmt.Errorf("fill the reports: %w", err)
	}
	if !o.empty {
		if err := seed(ctx, apiclient.Client{Origin: door.URL}, clock, out); err != nil {
			return fmt.Errorf("load the demo data: %w", err)
		}
	}
	ready.Store(true)
	describe(out, door.URL, o, brokerNote)
	level.SetLevel(zap.InfoLevel)
	defer level.SetLevel(zap.WarnLevel)

	select {
	case <-ctx.Done():
		fmt.Fprintln(out, "\nStopping…")
		return nil
	case err := <-all.failed:
		return err
	}
}

func consoleLog(level zap.AtomicLevel) *zap.Logger {
	format := zap.NewDevelopmentEncoderConfig()
	format.EncodeTime = zapcore.TimeEncoderOfLayout(time.TimeOnly)
	return zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(format), zapcore.Lock(os.Stderr), level))
}

func describe(w io.Writer, url string, o options, brokerNote string) {
	demo := os.Args[0] + " demo"
	if url != "http://127.0.0.1:8080" {
		demo += " --url " + url
	}
	fmt.Fprintf(w, `
PIN is ready at %[1]s

  Console    %[1]s
  API        %[1]s/api/v1
  OpenAPI    %[1]s/api/v1/docs/crm/openapi.json, and likewise for each service
  Sign in    curl %[1]s/dev/token -d '{"role":"Investor"}'
  Mail       %[1]s/dev/mail
  Kafka      %[2]s%[3]s
  Data       %[4]s

To watch the four flows, run in another terminal:  %[5]s
Ctrl-C stops everything.

`, url, strings.Join(o.kafka, ","), brokerNote, o.data, demo)
}
