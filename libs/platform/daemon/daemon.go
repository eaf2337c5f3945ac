// Package daemon is the main function of a service binary.
package daemon

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	_ "time/tzdata" // Images have no zone files of their own.

	"github.com/caarlos0/env/v11"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"pin.example/libs/platform/service"
)

// Version is set by the linker.
var Version = "dev"

type settings struct {
	Listen      string        `env:"LISTEN" envDefault:":8080"`
	AdminListen string        `env:"ADMIN_LISTEN" envDefault:":9090"`
	LogLevel    zapcore.Level `env:"LOG_LEVEL" envDefault:"info"`
}

const usage = `%[1]s: %[2]s

Usage:
  %[1]s            migrate the database and serve
  %[1]s migrate    migrate the database and exit
  %[1]s openapi    print the OpenAPI document
  %[1]s version    print the version

Settings are PIN_* variables. PIN_DATABASE_URL, PIN_KAFKA_BROKERS and PIN_OIDC_ISSUER are required;
docs/settings.md lists the rest.
`

// Main runs the command in os.Args and exits.
func Main(d service.Definition) {
	var err error
	switch command := strings.Join(os.Args[1:], " "); command {
	case "", "migrate":
		err = run(d, command == "migrate")
	case "openapi":
		err = printOpenAPI(d)
	case "version", "--version":
		fmt.Println(d.Name, Version)
	case "help", "--help", "-h":
		fmt.Printf(usage, d.Name, d.Summary)
	default:
		err = fmt.Errorf("unknown command %q; try --help", command)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", d.Name, err)
		os.Exit(1)
	}
}

// heapFloor is allocated and never touched, so it takes no memory. It spaces collections out: a
// service keeps only a few megabytes, and would otherwise collect after every few megabytes of garbage.
const heapFloor = 16 << 20

func run(d service.Definition, migrateOnly bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer runtime.KeepAlive(make([]byte, heapFloor))
	var s settings
	environment := env.ToMap(os.Environ())
	if err := service.ReadSettings(environment, &s); err != nil {
		return err
	}
	options := service.Options{Environment: environment, Log: NewLog(os.Stderr, s.LogLevel), Metrics: prometheus.NewRegistry()}
	if migrateOnly {
		rt, err := d.New(options)
		if err != nil {
			return err
		}
		return rt.Migrate(ctx)
	}

	options.Metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	promauto.With(options.Metrics).NewGauge(prometheus.GaugeOpts{
		Name: "pin_build_info", Help: "Always 1; its label is the version.", ConstLabels: prometheus.Labels{"version": Version},
	}).Set(1)
	traces, flush, err := Traces(ctx, d.Name, options.Log)
	if err != nil {
		return err
	}
	defer flush()
	options.Traces = traces
	var listen net.ListenConfig
	if options.Listener, err = listen.Listen(ctx, "tcp", s.Listen); err != nil {
		return fmt.Errorf("PIN_LISTEN: %w", err)
	}
	if options.AdminListener, err = listen.Listen(ctx, "tcp", s.AdminListen); err != nil {
		return fmt.Errorf("PIN_ADMIN_LISTEN: %w", err)
	}
	rt, err := d.New(options)
	if err != nil {
		return err
	}
	rt.Log.Info("starting", zap.String("version", Version))
	return rt.Run(ctx)
}

// NewLog writes JSON lines. It drops none, since some of them are required by the contracts.
func NewLog(to zapcore.WriteSyncer, level zapcore.Level) *zap.Logger {
	format := zap.NewProductionEncoderConfig()
	format.EncodeTime = zapcore.RFC3339NanoTimeEncoder
	return zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(format), zapcore.Lock(to), level))
}

func printOpenAPI(d service.Definition) error {
	rt, err := d.Describe()
	if err != nil {
		return err
	}
	out := json.NewEncoder(os.Stdout)
	out.SetIndent("", "  ")
	return out.Encode(rt.API.OpenAPI())
}
