package app

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"pin.example/libs/contracts"
	"pin.example/libs/platform/auth"
	"pin.example/libs/platform/erasure"
	"pin.example/libs/platform/idempotency"
	"pin.example/libs/platform/postgres"
	"pin.example/services/crm/internal/domain"
)

// change is a deal under its unit's lock, or a new one.
type change struct {
	tx   *postgres.Tx
	unit domain.Unit
	deal *domain.Deal
	act  domain.Act
	// stored and held are the deal as it was read or last saved.
	stored *dealRows
	held   bool

	// These come with the deal of a request. The first saves a search for whom to hand the unit to.
	nobodyWaits          bool
	saleIsDevelopers     bool
	leadName, externalID *string
}

// changeOf takes a deal as it was read, before any step.
func changeOf(tx *postgres.Tx, unit domain.Unit, deal *domain.Deal) *change {
	return &change{tx: tx, unit: unit, deal: deal, stored: rowsOf(deal), held: deal.BookingID != nil}
}

// reader queues what a step needs to know about the deal with this id. It may be nil.
type reader func(tx *postgres.Tx, id uuid.UUID)

// changeDeal takes a step on a deal of the caller's, in two round trips unless it is in a bundle. The first has
// the locks, the deal, and what read queues. The second has the writes, the answer's names and COMMIT.
// A repeat under the same Idempotency-Key takes no step, and answers with the deal as it is.
func (a *App) changeDeal(ctx context.Context, caller auth.Caller, id uuid.UUID, read reader, step func(*change) error) (DealView, error) {
	var answer func() DealView
	repeated, err := idempotency.Once(ctx, a.db, func(tx *postgres.Tx) error {
		answer = nil
		c, err := lockDeal(tx, caller, id, read)
		if err != nil {
			return err
		}
		wasOpen := c.deal.ClosedAt == nil
		if err := a.take(ctx, c, read, step); err != nil {
			return err
		}
		if c.deal.BuyerErased && c.deal.ClosedAt != nil {
			dropContacts(tx, c.deal.LeadID)
			return a.dropPapers(ctx, tx, "deals.lead_id = ? AND "+buyerErased, c.deal.LeadID)
		}
		if wasOpen && c.deal.BundleID == nil { // Otherwise the view needs more than what was read.
			answer = viewLater(c, caller)
		}
		return nil
	})
	switch {
	case err != nil:
		return DealView{}, err
	case repeated || answer == nil:
		return a.Deal(ctx, caller, id)
	}
	return answer(), nil
}

// take takes a step on a deal that has been read, and saves it. If that changes the deal's stage, it
// reads and does the same for each other deal of its bundle, so the refusal of one undoes them all.
func (a *App) take(ctx context.Context, c *change, read reader, step func(*change) error) error {
	before := c.deal.Stage()
	if err := step(c); err != nil {
		return err
	}
	if err := a.save(ctx, c); err != nil || c.deal.Stage() == before {
		return err
	}
	mates, err := c.mates(before.Status)
	if err != nil {
		return err
	}
	for _, mate := range mates {
		if read != nil {
			read(c.tx, mate.deal.ID)
			if err := c.tx.Flush(); err != nil {
				return err
			}
		}
		if err := step(mate); err != nil {
			return mate.deal.InBundle(mate.unit, err)
		}
		if err := a.save(ctx, mate); err != nil {
			return err
		}
	}
	return nil
}

// lockDeal reads the deal in a statement after the one that waits for the units' locks, and so sees
// the last change to it.
func lockDeal(tx *postgres.Tx, caller auth.Caller, id uuid.UUID, read reader) (*change, error) {
	var (
		units []domain.Unit
		row   struct {
			domain.Deal
			Kind                          *contracts.UnitKind
			Section, LeadName, ExternalID *string
			NobodyWaits, SaleIsDevelopers bool
		}
	)
	erasure.RefuseLater(tx, caller.UserID)
	// Once the tables have grown, PostgreSQL would plan these two anew for thousands of calls. IS TRUE keeps it off the parties' indexes.
	tx.PlanOnce()
	readLater(tx, &units, `SELECT `+unitColumns+` FROM units
		WHERE id = ANY((SELECT `+bundledUnits+` FROM deals WHERE id = ? AND (?) IS TRUE)::uuid[]) ORDER BY id FOR NO KEY UPDATE`, id, partyTo(caller))
	readLater(tx, &row, `SELECT `+storedColumns+`, unit_details.kind, unit_details.section, own.external_id,
			coalesce(leads.name, (SELECT name FROM users WHERE id = leads.user_id)) AS lead_name,
			EXISTS (SELECT FROM erased_users WHERE user_id = coalesce(deals.buyer_user_id, leads.user_id)) AS buyer_erased,
			NOT EXISTS (SELECT FROM deals AS waiting WHERE property_object_id = deals.property_object_id AND queue_ticket IS NOT NULL) AS nobody_waits,
			(SELECT only_developer_cancels_sale FROM booking_rules WHERE tenant_id = deals.tenant_id) AS sale_is_developers
		FROM deals JOIN leads ON leads.id = deals.lead_id `+joinDetails+` LEFT JOIN unit_details ON unit_details.id = deals.property_object_id
		`+joinExternalID+` WHERE deals.id = ? AND (?) IS TRUE`, ownerOf(caller), id, partyTo(caller))
	tx.PlanAsUsual()
	if read != nil {
		read(tx, id)
	}
	err := tx.Flush()
	own := slices.IndexFunc(units, func(u domain.Unit) bool { return u.ID == row.PropertyObjectID })
	switch {
	case err != nil:
		return nil, err
	case row.ID == uuid.Nil:
		return nil, domain.ErrDealNotFound
	case own < 0:
		return nil, domain.ErrUnitNotFound
	}
	unit := units[own]
	unit.Kind, unit.Section = row.Kind, row.Section
	c := changeOf(tx, unit, &row.Deal)
	c.act, c.nobodyWaits, c.saleIsDevelopers = actOf(tx, caller), row.NobodyWaits, row.SaleIsDevelopers
	c.leadName, c.externalID = row.LeadName, row.ExternalID
	return c, nil
}

// save queues the writes and events of what has happened to a deal, if anything has. It hands a unit
// that the deal gave up to the first in its queue.
func (a *App) save(ctx context.Context, c *change) error {
	changes := c.deal.TakeChanges(c.unit)
	if len(changes.Entries) == 0 && len(changes.Events) == 0 {
		return nil
	}
	freed := c.held && c.deal.BookingID == nil
	c.stored, c.held = writeDeal(c.tx, c.unit, c.deal, c.stored), c.deal.BookingID != nil
	for _, entry := range changes.Entries {
		writeEntry(c.tx, entry)
	}
	if err := a.bus.Publish(ctx, c.tx, changes.Events...); err != nil || !freed || c.nobodyWaits {
		return err
	}
	return a.handOver(ctx, c.tx, c.unit)
}

// changeAll takes a step on each of a locked unit's deals. One that can change their stage is for changeWhere.
func (a *App) changeAll(ctx context.Context, tx *postgres.Tx, unit domain.Unit, deals []domain.Deal, step func(*domain.Deal) error) error {
	for i := range deals {
		if err := a.take(ctx, changeOf(tx, unit, &deals[i]), nil, func(c *change) error { return step(c.deal) }); err != nil {
			return err
		}
	}
	return nil
}

// lockWhere locks the units of the deals that scope picks, and of their bundles.
func lockWhere(tx *postgres.Tx, scope func(*gorm.DB) *gorm.DB) (units []domain.Unit, err error) {
	err = lockedUnits(tx.DB).Find(&units, "units.id IN (?)", scope(tx.Table("deals").Joins(joinDetails)).Select("unnest("+bundledUnits+")")).Error
	return units, err
}

// changeWhere takes a step on each deal that scope still picks after lockWhere. A step must change no other
// deal of that unit that scope picks.
func (a *App) changeWhere(ctx context.Context, tx *postgres.Tx, scope func(*gorm.DB) *gorm.DB, step func(*domain.Deal) error) error {
	units, err := lockWhere(tx, scope)
	for i := 0; i < len(units) && err == nil; i++ {
		var deals []domain.Deal
		if err = scope(wholeDeals(tx.DB)).Find(&deals, "deals.property_object_id = ?", units[i].ID).Error; err == nil {
			err = a.changeAll(ctx, tx, units[i], deals, step)
		}
	}
	return err
}
