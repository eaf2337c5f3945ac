package app

import (
	"context"
	"time"

	"github.com/google/uuid"

	"pin.example/libs/contracts"
	"pin.example/libs/platform/events"
	"pin.example/libs/platform/page"
	"pin.example/libs/platform/postgres"
	"pin.example/services/chessboard/internal/domain"
)

// fact is all that chessboard keeps of an event from crm.
type fact struct {
	unitID, dealID, bookingID uuid.UUID
	at                        time.Time
	// unsells marks the one fact that can bring a unit back under its project's promotions.
	unsells bool
}

// Each statement reads the facts from f (unit_id, deal_id, booking_id, at).
const (
	bookingStarted = `INSERT INTO bookings AS b (property_object_id, id, deal_id, started_at)
		SELECT DISTINCT ON (unit_id, booking_id) unit_id, booking_id, deal_id, at FROM f
		ON CONFLICT (property_object_id, id) DO UPDATE SET started_at = excluded.started_at WHERE b.started_at IS NULL`
	bookingEnded = `INSERT INTO bookings AS b (property_object_id, id, deal_id, ended_at)
		SELECT DISTINCT ON (unit_id, booking_id) unit_id, booking_id, deal_id, at FROM f
		ON CONFLICT (property_object_id, id) DO UPDATE SET ended_at = excluded.ended_at WHERE b.ended_at IS NULL`
	dealCancelled = `INSERT INTO deal_endings (property_object_id, deal_id, completed, ended_at)
		SELECT unit_id, deal_id, false, at FROM f ON CONFLICT DO NOTHING`
	dealCompleted = `INSERT INTO deal_endings (property_object_id, deal_id, completed, ended_at)
		SELECT unit_id, deal_id, true, at FROM f ON CONFLICT DO NOTHING`
	// A termination turns a completion into a cancellation. A trigger drops one that comes later.
	dealTerminated = `, noted AS (INSERT INTO terminations (property_object_id, deal_id) SELECT unit_id, deal_id FROM f ON CONFLICT DO NOTHING),
		undone AS (DELETE FROM deal_endings e USING f WHERE e.property_object_id = f.unit_id AND e.deal_id = f.deal_id AND e.completed) ` + dealCancelled
)

func (a *App) subscribeToCRM() {
	a.bus.ConsumePromptly() // Until a booking arrives, others see its flat as free.
	a.bus.PublishPromptly() // Until a snapshot arrives, crm books at the old price.
	subscribe(a, bookingStarted, func(e contracts.BookingCreated) fact {
		return fact{unitID: e.PropertyObjectID, dealID: e.DealID, bookingID: e.BookingID, at: e.CreatedAt}
	})
	subscribe(a, bookingEnded, func(e contracts.BookingCancelled) fact {
		return fact{unitID: e.PropertyObjectID, dealID: e.DealID, bookingID: e.BookingID, at: e.CancelledAt}
	})
	subscribe(a, dealCancelled, func(e contracts.DealCancelled) fact {
		return fact{unitID: e.PropertyObjectID, dealID: e.DealID, at: e.CancelledAt}
	})
	subscribe(a, dealCompleted, func(e contracts.DealCompleted) fact {
		return fact{unitID: e.PropertyObjectID, dealID: e.DealID, at: e.CompletedAt}
	})
	subscribe(a, dealTerminated, func(e contracts.DealTerminated) fact {
		return fact{unitID: e.PropertyObjectID, dealID: e.DealID, at: e.TerminatedAt, unsells: true}
	})
}

// subscribe stores each event's fact and derives its unit's hold again. The unit is locked first:
// otherwise two topics' handlers could each miss the other's fact.
func subscribe[E contracts.Event](a *App, store string, factOf func(E) fact) {
	store = `WITH f (unit_id, deal_id, booking_id, at) AS (SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::timestamptz[])) ` + store
	events.SubscribeBatch(a.bus, func(ctx context.Context, tx *postgres.Tx, messages []events.Message[E]) error {
		facts, ids, causes := make([]fact, len(messages)), make([]uuid.UUID, len(messages)), map[uuid.UUID]context.Context{}
		for i, m := range messages {
			facts[i] = factOf(m.Event)
			ids[i], causes[facts[i].unitID] = facts[i].unitID, m.Context()
		}
		var units []domain.Unit
		tx.PlanOnce()
		if facts[0].unsells {
			tx.Queue(`SELECT FROM projects WHERE id IN (SELECT project_id FROM property_objects WHERE id = ANY($1)) ORDER BY id FOR NO KEY UPDATE`, postgres.Array(ids))
		}
		lockUnitsLater(tx, &units, ids)
		tx.Queue(store, postgres.Array(ids),
			postgres.Column(facts, func(f fact) uuid.UUID { return f.dealID }),
			postgres.Column(facts, func(f fact) uuid.UUID { return f.bookingID }),
			postgres.Column(facts, func(f fact) time.Time { return f.at }))
		holds, err := deriveHolds(tx, ids)
		if err != nil {
			return err
		}
		if len(units) < len(causes) {
			if units, err = a.revive(ctx, tx, ids); err != nil {
				return err
			}
			if holds, err = deriveHolds(tx, ids); err != nil {
				return err
			}
		}
		for i, m := range messages {
			if _, known := holds[ids[i]]; !known {
				m.Skip("unknown_unit")
			}
		}
		return a.setHolds(tx, units, holds, causes)
	})
}

// Held is a unit that a deal holds.
type Held struct {
	ID         uuid.UUID
	Hold       contracts.Hold
	HoldDealID *uuid.UUID
}

// derived is what the facts say of a locked unit, with the project that its snapshot needs.
type derived struct {
	Held
	project domain.Project
}

// deriveHolds finds each unit sold if a deal completed and was not terminated, and booked if some booking
// and its deal are both unended. Two bookings look open only while the end of the earlier one is still on its way.
func deriveHolds(tx *postgres.Tx, ids []uuid.UUID) (map[uuid.UUID]derived, error) {
	var d derived
	holds := make(map[uuid.UUID]derived, len(ids))
	return holds, tx.EachRow(`SELECT u.id, coalesce(h.hold, 'None'), h.deal_id, p.tenant_id, p.name
		FROM property_objects u
		CROSS JOIN LATERAL (SELECT tenant_id, name FROM projects WHERE id = u.project_id LIMIT 1) p
		LEFT JOIN LATERAL (
			SELECT 'Sold' AS hold, deal_id, completed, ended_at AS at FROM deal_endings WHERE property_object_id = u.id AND completed
			UNION ALL
			SELECT 'Booked', deal_id, false, started_at FROM bookings b WHERE property_object_id = u.id AND ended_at IS NULL
				AND NOT EXISTS (SELECT FROM deal_endings e WHERE e.property_object_id = u.id AND e.deal_id = b.deal_id)
			ORDER BY completed DESC, at DESC, deal_id LIMIT 1
		) h ON true WHERE u.id = ANY($1)`, []any{postgres.Array(ids)},
		[]any{postgres.UUID(&d.ID), (*string)(&d.Hold), &d.HoldDealID, postgres.UUID(&d.project.TenantID), &d.project.Name},
		func() error {
			holds[d.ID] = d
			return nil
		})
}

// setHolds writes the holds that have changed. A unit's snapshot continues the trace in causes.
func (a *App) setHolds(tx *postgres.Tx, units []domain.Unit, holds map[uuid.UUID]derived, causes map[uuid.UUID]context.Context) error {
	var changed, versioned []domain.Unit
	for _, u := range units {
		d, wasSold := holds[u.ID], u.Hold == contracts.HoldSold
		newVersion, differs := u.SetHold(d.Hold, d.HoldDealID, tx.Now())
		if newVersion && wasSold { // A whole save gives it its promoted price in the same version.
			if err := a.saveUnits(causes[u.ID], tx, domain.SourceCRM, u); err != nil {
				return err
			}
			continue
		}
		if newVersion && u.Sold() {
			tx.Queue(`DELETE FROM promoted_prices WHERE id = $1`, u.ID)
		}
		if differs {
			changed = append(changed, u)
		}
		if newVersion {
			if err := a.bus.Publish(causes[u.ID], tx, unitSnapshot(u, d.project)); err != nil {
				return err
			}
			versioned = append(versioned, u)
		}
	}
	writeHolds(tx, changed)
	writeHistory(tx, domain.SourceCRM, versioned)
	return nil
}

// writeHolds is one statement, since the search's trigger costs more for each statement than for each row.
func writeHolds(tx *postgres.Tx, units []domain.Unit) {
	if len(units) == 0 {
		return
	}
	tx.Queue(`UPDATE property_objects SET (hold, hold_deal_id, status, version, updated_at) = (
			SELECT ($2::text[])[i], ($3::uuid[])[i], ($4::text[])[i], ($5::bigint[])[i], ($6::timestamptz[])[i] FROM array_position($1::uuid[], id) AS i)
		WHERE id = ANY($1::uuid[])`,
		postgres.Column(units, unitID),
		postgres.Column(units, func(u domain.Unit) string { return string(u.Hold) }),
		postgres.Column(units, func(u domain.Unit) *uuid.UUID { return u.HoldDealID }),
		postgres.Column(units, func(u domain.Unit) string { return string(u.Status()) }),
		postgres.Column(units, func(u domain.Unit) int64 { return u.Version }),
		postgres.Column(units, func(u domain.Unit) time.Time { return u.UpdatedAt }))
}

// Holds lists the units that deals hold, by id.
func (a *App) Holds(ctx context.Context, q page.Query) (page.List[Held], error) {
	return page.Ascending(a.db.Query(ctx).Model(&domain.Unit{}).Where("hold <> 'None'"), q, "id", func(h Held) uuid.UUID { return h.ID })
}
