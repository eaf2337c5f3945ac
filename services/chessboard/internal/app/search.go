package app

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"pin.example/libs/contracts"
	"pin.example/libs/platform/page"
	"pin.example/libs/platform/postgres"
	"pin.example/libs/platform/problem"
	"pin.example/services/chessboard/internal/domain"
)

// A search reads search_entries one cell at a time, and only the start of each, so its cost follows the
// number of cells and not of units. Two things do cost more: bounds that very few units meet, which read an
// index through, and chosen projects in an order other than by price, whose units are sorted.
// These settings leave the planner the index that gives the order asked.
const searchPlan = `SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off;
	SET LOCAL enable_sort = off; SET LOCAL enable_incremental_sort = off`

var errOtherSort = problem.Field("query.cursor", "the cursor is of another sort")

// cell is the units that share a status, a kind, a number of rooms, and whether their price is shown.
// The function enter_in_search packs it.
type cell int16

// freeFlatCells is above the cells of free flats, and no other is below it.
const freeFlatCells = 128

func (c cell) status() string { return contracts.StatusFree.Values()[c>>9] }
func (c cell) kind() string   { return contracts.UnitFlat.Values()[c>>7&3] }
func (c cell) priced() bool   { return c&1 == 0 }

// rooms is -1 for a free plan, and for a unit without rooms.
func (c cell) rooms() int16 { return int16(c>>1&63) - 1 }

// Search is a question to the catalogue of all projects. An empty field does not narrow it.
type Search struct {
	Filter
	ProjectIDs                   []uuid.UUID
	TenantID                     uuid.UUID
	MinMetrePrice, MaxMetrePrice *int64
	Finishes                     []string
	CompletedBy                  domain.Quarter
	// Sort is a key of sortColumns, with a minus for the highest first.
	Sort string
}

var sortColumns = map[string]string{"price": "price", "pricePerMetre": "metre_price", "area": "area"}

// Found is a page of the catalogue, with the projects of its units.
type Found struct {
	page.List[FoundUnit]
	Counts
	Projects []ShownProject
}

// hit is a unit's place in the order of a search. Units without a price follow all others in an order by price.
type hit struct {
	Sort string    `json:"s" gorm:"-"`
	Last bool      `json:"l" gorm:"-"`
	Key  int64     `json:"k"`
	ID   uuid.UUID `json:"i"`

	ProjectID uuid.UUID `json:"-"`
}

// Search gives every caller the same answer: what the public may see.
func (a *App) Search(ctx context.Context, s Search, q page.Query) (found Found, err error) {
	after, err := page.After[hit](q)
	if err != nil {
		return found, err
	}
	if after != nil && after.Sort != s.Sort {
		return found, errOtherSort
	}
	var run searchRun
	var hits page.List[hit]
	if err := a.db.TxWith(ctx, searchPlan, func(tx *postgres.Tx) error {
		run = searchRun{Search: s}
		if err := run.prepare(tx); err != nil {
			return err
		}
		all, err := run.hits(tx, after, q.Limit+1)
		if err == nil {
			hits, err = page.Cut(all, q, func(h hit) hit { return h })
		}
		return err
	}); err != nil {
		return found, err
	}

	// The three parts of the answer take most of the time, and none needs another.
	parts, ctx := errgroup.WithContext(ctx)
	read := func(part func(*postgres.Tx) error) {
		parts.Go(func() error { return a.db.TxWith(ctx, searchPlan, part) })
	}
	read(func(tx *postgres.Tx) error {
		units, err := unitsByID(tx.DB, page.Map(hits, func(h hit) uuid.UUID { return h.ID }).Items)
		// A project may have changed since the entries were read.
		found.Items, found.NextCursor = hide(units, (*FoundUnit).unit, nil), hits.NextCursor
		return err
	})
	read(func(tx *postgres.Tx) (err error) {
		found.Projects, err = publicProjects(tx.DB, page.Map(hits, func(h hit) uuid.UUID { return h.ProjectID }).Items)
		return err
	})
	read(func(tx *postgres.Tx) error {
		tallies, err := run.tally(tx)
		found.Counts = run.counts(tallies)
		return err
	})
	err = parts.Wait()
	return found, err
}

type searchRun struct {
	Search
	// cells are those that have units and may have matches.
	cells []cell
	// inProjects means that only ProjectIDs count, even if there are none.
	inProjects bool
	// where narrows a cell, with args.
	where string
	args  []any
}

func (r *searchRun) prepare(tx *postgres.Tx) error {
	if r.inProjects = r.ProjectIDs != nil || r.TenantID != uuid.Nil || r.BuildingID != uuid.Nil; r.inProjects {
		projects := tx.Table("projects").Scopes(among("id", r.ProjectIDs))
		if r.TenantID != uuid.Nil {
			projects = projects.Where("tenant_id = ?", r.TenantID)
		}
		if r.BuildingID != uuid.Nil {
			projects = projects.Where("id = (SELECT project_id FROM buildings WHERE id = ?)", r.BuildingID)
			r.narrow("building_id = ?", r.BuildingID)
		}
		var ids []uuid.UUID
		if err := projects.Pluck("id", &ids).Error; err != nil {
			return err
		}
		r.ProjectIDs = ids
	}
	bound(r, "price", r.MinPrice, r.MaxPrice)
	bound(r, "metre_price", r.MinMetrePrice, r.MaxMetrePrice)
	bound(r, "area", hundredths(r.MinArea, math.Ceil), hundredths(r.MaxArea, math.Floor))
	bound(r, "floor", r.MinFloor, r.MaxFloor)
	if len(r.Finishes) > 0 {
		r.narrow("finish = ANY(?)", postgres.Column(r.Finishes, func(name string) int { return slices.Index(contracts.FinishNone.Values(), name) }))
	}
	if year, quarter := r.CompletedBy.Parts(); year != 0 {
		r.narrow("completion <= ?", 10*year+quarter)
	}

	var c int16
	needsPrice := r.MinPrice != nil || r.MaxPrice != nil || r.MinMetrePrice != nil || r.MaxMetrePrice != nil
	return tx.EachRow(`WITH RECURSIVE c (cell) AS (SELECT -1::int2
			UNION ALL SELECT (SELECT e.cell FROM search_entries e WHERE e.cell > c.cell ORDER BY e.cell LIMIT 1) FROM c WHERE c.cell IS NOT NULL)
		SELECT cell FROM c WHERE cell >= 0`, nil, []any{&c}, func() error {
		if cell(c).priced() || !needsPrice {
			r.cells = append(r.cells, cell(c))
		}
		return nil
	})
}

func (r *searchRun) narrow(condition string, arg any) {
	r.where, r.args = r.where+" AND "+condition, append(r.args, arg)
}

func bound[T any](r *searchRun, column string, least, most *T) {
	if least != nil {
		r.narrow(column+" >= ?", *least)
	}
	if most != nil {
		r.narrow(column+" <= ?", *most)
	}
}

// hundredths first drops the error of a binary fraction, by which 40.7 is not 4070 of them.
func hundredths(area *float64, round func(float64) float64) *int {
	if area == nil {
		return nil
	}
	return new(int(round(math.Round(*area*1e6) / 1e4)))
}

// misses tells which of the three lists of values leave a cell out.
func (r *searchRun) misses(c cell) (status, kind, rooms bool) {
	return len(r.Statuses) > 0 && !slices.Contains(r.Statuses, c.status()), len(r.Kinds) > 0 && !slices.Contains(r.Kinds, c.kind()),
		len(r.Rooms) > 0 && (c.rooms() < 0 || !slices.Contains(r.Rooms, c.rooms()))
}

// cellsMissing returns the cells that exactly so many lists leave out.
func (r *searchRun) cellsMissing(lists int) []cell {
	return slices.DeleteFunc(slices.Clone(r.cells), func(c cell) bool {
		n := 0
		status, kind, rooms := r.misses(c)
		for _, missed := range []bool{status, kind, rooms} {
			if missed {
				n++
			}
		}
		return n != lists
	})
}

func cellArray(cells []cell) any {
	return postgres.Column(cells, func(c cell) int16 { return int16(c) })
}

func (r *searchRun) hits(tx *postgres.Tx, after *hit, limit int) (hits []hit, err error) {
	for _, last := range []bool{false, true} {
		cells := slices.DeleteFunc(r.cellsMissing(0), func(c cell) bool { return last == (c.priced() || strings.HasSuffix(r.Sort, "area")) })
		if len(cells) == 0 || len(hits) == limit || after != nil && after.Last && !last {
			continue
		}
		if after != nil && after.Last != last {
			after = nil
		}
		more, err := r.merge(tx, cells, after, limit-len(hits))
		if err != nil {
			return nil, err
		}
		for _, h := range more {
			h.Sort, h.Last = r.Sort, last
			hits = append(hits, h)
		}
	}
	return hits, nil
}

// merge takes the first of each cell, and then the first of those.
func (r *searchRun) merge(tx *postgres.Tx, cells []cell, after *hit, limit int) (hits []hit, err error) {
	name, descending := strings.CutPrefix(r.Sort, "-")
	key, direction, beyond, upTo, end := sortColumns[name], "", " > ", " <= ", int64(math.MaxInt64)
	if descending {
		direction, beyond, upTo, end = " DESC", " < ", " >= ", 0
	}
	order := " ORDER BY key" + direction + ", id" + direction
	first := order + " LIMIT " + strconv.Itoa(limit)
	from, fromArgs := "unnest(?::int2[]) AS c (cell)", []any{cellArray(cells)}
	inCell, args := "FROM search_entries e WHERE e.cell = c.cell", []any{}
	if after != nil {
		inCell, args = inCell+" AND ("+key+", e.id)"+beyond+"(?::bigint, ?)", append(args, after.Key, after.ID)
	}
	switch {
	case r.inProjects:
		from, fromArgs = from+", unnest(?::uuid[]) AS p (id)", append(fromArgs, postgres.Array(r.ProjectIDs))
		inCell += " AND project_id = p.id"
	case r.where != "":
		// A cell's matches may lie deep in it. If the cells' first entries fill a page, no cell is read past that page's end.
		pageEnd := "SELECT key FROM " + from + ", LATERAL (SELECT " + key + " AS key, id, price, metre_price, area, floor, finish, completion " +
			inCell + order + " LIMIT " + strconv.Itoa(2*limit) + ") e WHERE true" + r.where + order + " LIMIT 1 OFFSET " + strconv.Itoa(limit-1)
		inCell, args = inCell+" AND "+key+upTo+"coalesce(("+pageEnd+"), ?::bigint)", slices.Concat(args, fromArgs, args, r.args, []any{end})
	}
	inCell = "SELECT " + key + " AS key, e.id " + inCell + r.where
	if r.inProjects && key != "price" {
		inCell += " OFFSET 0" // Sorting a project's units costs less than picking them out of all.
	}
	err = tx.Raw("SELECT h.key, h.id, (SELECT project_id FROM search_entries WHERE id = h.id) FROM (SELECT h.key, h.id FROM "+from+
		", LATERAL (SELECT e.key, e.id FROM ("+inCell+") e"+first+") h) h"+first, slices.Concat(fromArgs, args, r.args)...).Scan(&hits).Error
	return hits, err
}
