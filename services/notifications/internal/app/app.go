// Package app holds the use cases, consumers and jobs of notifications.
//
// Locks are taken in this order: the erasure hold, deals, a post, a calendar event, a user or webhooks, allowances, the head, the outcome counters.
package app

import (
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"pin.example/libs/contracts"
	"pin.example/libs/platform/backoff"
	"pin.example/libs/platform/erasure"
	"pin.example/libs/platform/events"
	"pin.example/libs/platform/lease"
	"pin.example/libs/platform/postgres"
	"pin.example/libs/platform/service"
	"pin.example/services/notifications/internal/domain"
	"pin.example/services/notifications/internal/provider"
	"pin.example/services/notifications/internal/wording"
)

// App is the use cases of one replica.
type App struct {
	db       *postgres.DB
	bus      *events.Bus
	log      *zap.Logger
	metrics  metrics
	settings settings
	policy   lease.Policy
	pace     domain.Pace
	language *wording.Language

	providers map[contracts.Channel]provider.Provider
	// carriers has, for each channel that is switched on, the job that takes new notifications onward.
	carriers  map[contracts.Channel]*service.Job
	fanOut    []*service.Job
	retractor *service.Job
	watchers  watchers

	webhooks webhookSender
}

// pollInterval is how soon a replica finds work that another has left, or that has come due.
const pollInterval = 2 * time.Second

// byIndex keeps a query to index walks even when the statistics were taken on a nearly empty table.
const byIndex = `SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL enable_sort = off`

// New wires the use cases to the platform.
func New(rt *service.Runtime) (a *App, err error) {
	var s settings
	if err := rt.Settings(&s); err != nil {
		return nil, err
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	s.PublicURL = strings.TrimRight(s.PublicURL, "/")
	a = &App{
		db: rt.DB, bus: rt.Bus, log: rt.Log, settings: s, language: wording.For(&s.Locale, nil),
		policy: lease.Policy{MaxAttempts: s.MaxAttempts, Backoff: backoff.Policy{First: s.FirstDelay, Max: s.MaxDelay}, Timeout: s.Timeout},
		pace:   domain.Pace{Burst: s.MailBurst, Interval: s.MailInterval},
	}
	if a.providers, err = s.providers(); err != nil {
		return nil, err
	}
	a.watchers.byUser = map[uuid.UUID]map[chan struct{}]bool{}
	a.registerMetrics(rt.Metrics)

	events.SubscribeBatch(rt.Bus, usersUpserted)
	erasure.Subscribe(rt.Bus, scrub)
	events.Subscribe(rt.Bus, scrubLead)
	events.Subscribe(rt.Bus, a.postPublished)
	events.Subscribe(rt.Bus, a.commentAdded, events.SkipIf("concerns_nobody", concernsNobody))
	events.Subscribe(rt.Bus, a.contentHidden)
	events.SubscribeBatch(rt.Bus, a.alertsRaised, events.SkipIf("unknown_news", isUnknownNews))
	events.Subscribe(rt.Bus, a.clientNewsRaised, events.SkipIf("unknown_news", isUnknownClientNews))
	a.subscribeToDeals()
	onDeals(a, nil, paymentFact, events.SkipIf("unknown_news", isUnknownPaymentNews))
	events.Subscribe(rt.Bus, a.calendarEventChanged)
	a.subscribeToChanges()
	a.startWebhooks(rt)

	a.carriers = map[contracts.Channel]*service.Job{contracts.ChannelInApp: rt.Every("streams", streamInterval, a.wakeStreams)}
	for channel := range a.providers {
		a.carriers[channel] = rt.Every("deliver-"+strings.ToLower(string(channel)), pollInterval, a.deliverer(channel))
	}
	for i := range fanOutWorkers {
		a.fanOut = append(a.fanOut, rt.Every(fmt.Sprint("fan-out-", i+1), pollInterval, a.fanOutStep))
	}
	a.retractor = rt.Every("retract", pollInterval, a.retractStep)
	rt.Every("overdue-deals", pollInterval, a.settleOverdue)
	rt.Every("retention", 10*time.Minute, a.purge)
	return a, nil
}

// Configured reports whether this installation has the channel.
func (a *App) Configured(channel contracts.Channel) bool { return a.carriers[channel] != nil }
