package app

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"pin.example/libs/platform/erasure"
	"pin.example/libs/platform/lease"
	"pin.example/libs/platform/postgres"
	"pin.example/libs/platform/service"
	"pin.example/services/notifications/internal/domain"
	"pin.example/services/notifications/internal/provider"
)

const (
	// webhookConcurrency is how many calls a replica makes to one webhook at once.
	webhookConcurrency = 4
	// priorities joins a webhook to those of its priorities that may go now, the most urgent first.
	priorities = `webhooks, generate_series(?::int, CASE WHEN webhooks.paused THEN ?::int ELSE ?::int END) AS wanted`
	// dueNow is one short range of the index of deliveries that wait.
	dueNow = `FROM webhook_deliveries WHERE webhook_id = webhooks.id AND priority = wanted AND next_attempt_at <= ?`
)

// webhookSender runs a worker for each webhook that has something due. Workers share no slot, and hold
// no connection during a call, so a slow endpoint delays only itself.
type webhookSender struct {
	job    *service.Job
	client provider.Guarded

	mu sync.Mutex
	// life ends with the replica. A worker outlives the step of the job that starts it.
	life context.Context
	// again has an entry for each webhook whose worker runs: true if it must look once more before it ends.
	again   map[uuid.UUID]bool
	workers sync.WaitGroup
}

func (a *App) startWebhooks(rt *service.Runtime) {
	s := &a.webhooks
	s.client, s.again = provider.NewGuarded(domain.Reach(a.settings.WebhookNetworks).Admits), map[uuid.UUID]bool{}
	life, end := context.WithCancel(context.Background())
	s.life = life
	s.job = rt.Every("company-webhooks", pollInterval, a.findDueWebhooks)
	rt.Go(func(ctx context.Context) {
		<-ctx.Done()
		s.mu.Lock()
		end()
		s.mu.Unlock()
		s.workers.Wait()
	})
}

func (a *App) findDueWebhooks(ctx context.Context) (more bool, err error) {
	var due []domain.Webhook
	// Outside a transaction JIT is on, and the planner takes each series for 1,000 rows: it would compile this each time.
	err = a.db.TxWith(ctx, byIndex, func(tx *postgres.Tx) error {
		return tx.Raw(`SELECT DISTINCT webhooks.id FROM `+priorities+`, LATERAL (SELECT `+dueNow+` ORDER BY next_attempt_at LIMIT 1) AS first`,
			domain.PriorityTest, domain.PriorityTest, domain.PriorityBulk, a.db.Now()).Scan(&due).Error
	})
	s := &a.webhooks
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range due {
		_, runs := s.again[w.ID]
		s.again[w.ID] = runs
		if !runs && s.life.Err() == nil {
			s.workers.Go(func() { a.serveWebhook(s.life, w.ID) })
		}
	}
	return false, err
}

// webhookCall is one attempt. Attempt fills in how it went.
type webhookCall struct {
	webhookID uuid.UUID
	post      provider.Post
	domain.Call
}

// serveWebhook works until nothing is due. After an error, the job's next round starts it again.
func (a *App) serveWebhook(life context.Context, id uuid.UUID) {
	worker := lease.Worker[*webhookCall]{
		DB: a.db, Policy: a.policy, Setup: byIndex, Attempt: a.callWebhook, Record: a.recordCall,
		Claim: func(_ context.Context, tx *postgres.Tx) ([]*webhookCall, bool, error) { return a.claimCalls(tx, id) },
	}
	s := &a.webhooks
	for more := true; more; {
		// All workers count as one caller, which leaves connections for requests and consumers.
		ctx, cancel := context.WithTimeout(postgres.For(life, s), time.Minute)
		found, err := worker.Step(ctx)
		cancel()
		if err != nil && life.Err() == nil {
			a.log.Warn("a webhook's worker failed", zap.Stringer("webhookId", id), zap.Error(err))
		}
		s.mu.Lock()
		more, s.again[id] = (found || s.again[id]) && err == nil && life.Err() == nil, false
		if !more {
			delete(s.again, id)
		}
		s.mu.Unlock()
	}
}

func (a *App) claimCalls(tx *postgres.Tx, webhookID uuid.UUID) (calls []*webhookCall, found bool, err error) {
	var webhooks []domain.Webhook
	var due []domain.WebhookDelivery
	readLater(tx, &webhooks, `SELECT `+webhookColumns+` FROM webhooks WHERE id = ?`, webhookID)
	err = tx.Raw(`SELECT `+webhookDeliveryColumns+` FROM `+priorities+`, LATERAL (SELECT `+webhookDeliveryColumns+` `+dueNow+`
			ORDER BY next_attempt_at LIMIT ? FOR NO KEY UPDATE SKIP LOCKED) AS webhook_deliveries WHERE webhooks.id = ? LIMIT ?`,
		domain.PriorityTest, domain.PriorityTest, domain.PriorityBulk, tx.Now(), webhookConcurrency, webhookID, webhookConcurrency).Scan(&due).Error
	if err != nil || len(due) == 0 {
		return nil, false, err
	}
	keys := pluck(webhooks[0].LiveSecrets(tx.Now()), func(s domain.Secret) []byte { return s.Key })
	for _, d := range due {
		if d.Calling = d.Begin(a.policy, tx.Now()); d.Calling {
			calls = append(calls, &webhookCall{webhookID, provider.Post{ID: d.ID, URL: webhooks[0].URL, Keys: keys, Body: []byte(d.Body)}, domain.Call{Attempt: d.Attempts}})
		}
		saveDeliveryLater(tx, d)
	}
	return calls, true, nil
}

func (a *App) callWebhook(ctx context.Context, call *webhookCall) (failure *lease.Failure) {
	began, outcome := time.Now(), "accepted"
	call.Status, failure = a.webhooks.client.Send(ctx, call.post)
	call.Took = time.Since(began)
	if failure != nil {
		outcome = "failed"
	}
	a.metrics.webhookAttempts.WithLabelValues(outcome).Inc()
	return failure
}

func (a *App) recordCall(ctx context.Context, tx *postgres.Tx, call *webhookCall, failure *lease.Failure) error {
	if failure != nil { // The managers may have to be told.
		if err := erasure.Hold(tx); err != nil {
			return err
		}
	}
	var webhooks []domain.Webhook
	var deliveries []domain.WebhookDelivery
	readLater(tx, &webhooks, `SELECT `+webhookColumns+` FROM webhooks WHERE id = ? FOR NO KEY UPDATE`, call.webhookID)
	readLater(tx, &deliveries, `SELECT `+webhookDeliveryColumns+` FROM webhook_deliveries WHERE id = ? FOR NO KEY UPDATE`, call.post.ID)
	if err := tx.Flush(); err != nil || len(deliveries) == 0 {
		return err
	}
	w, d := webhooks[0], deliveries[0]
	if !d.Record(a.policy, call.Call, failure, tx.Now()) {
		return nil
	}
	saveDeliveryLater(tx, d)
	if w.URL != call.post.URL { // The answer says nothing about the new endpoint.
		return nil
	}
	trouble := w.Note(d, tx.Now())
	tx.Queue(`UPDATE webhooks SET (paused, failing_since, warned_at) = ($2, $3, $4) WHERE id = $1 AND (paused, failing_since, warned_at) IS DISTINCT FROM ($2, $3, $4)`,
		w.ID, w.Paused, w.FailingSince, w.WarnedAt)
	if trouble == nil {
		return nil
	}
	staff, err := loadPeople(tx.DB, nil, w.CompanyID)
	if err != nil {
		return err
	}
	return a.tell(ctx, tx, *trouble, staff.WebhookManagers()...)
}

func saveDeliveryLater(tx *postgres.Tx, d domain.WebhookDelivery) {
	tx.Queue(`UPDATE webhook_deliveries SET attempts = ?, next_attempt_at = ?, last_error_code = ?, calling = ?, last_attempt_at = ?, response_status = ?, duration_ms = ?
		WHERE id = ?`, d.Attempts, d.NextAttemptAt, d.LastErrorCode, d.Calling, d.LastAttemptAt, d.ResponseStatus, d.DurationMs, d.ID)
}
