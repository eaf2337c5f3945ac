package dev

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"

	"pin.example/cmd/pin/gateway"
	"pin.example/libs/contracts"
	"pin.example/libs/platform/apiclient"
	"pin.example/libs/platform/backoff"
)

const day = 24 * time.Hour

// partner is the agent of a second agency, who appears only in the past year's deals.
var partner = gateway.User{
	UserID: uuid.MustParse("10000000-0000-4000-8000-000000000007"), Role: contracts.RoleAgent,
	CompanyID: uuid.MustParse("a0000000-0000-4000-8000-000000000002"), Name: "Demo Partner Agent", Email: "partner@pin.example",
}

// year plays the past year's sales through the APIs, and moves the services' clock to each step.
// So every service has that history as if it had run all year.
type year struct {
	*seeder
	random *rand.Rand
	start  time.Time
	steps  []timed
	posts  int
	// lastSold is the flat of the latest deal that was completed for good.
	lastSold string
}

type seller struct {
	apiclient.Client
	earns bool
	// lastDay is the last day of the year on which the seller meets a new client.
	lastDay float64
}

type timed struct {
	at   time.Time
	take func()
}

// pastYear sells most of the flats that the projects list as sold elsewhere, and loses some clients on the way.
func (s *seeder) pastYear(clock *clock, park, river string) {
	y := &year{seeder: s, random: rand.New(rand.NewPCG(3, 65)), start: clock.yearAgo()}
	partnerAgent, err := gateway.SignIn(s.ctx, apiclient.Client{Origin: s.agent.Origin}, partner)
	s.err = cmp.Or(s.err, err)
	s.put(s.employee, "/companies/"+partner.CompanyID.String(), object{"name": "Harbour Homes"})
	s.put(s.manager, "/booking-policy", object{"termMinutes": 14 * 24 * 60, "reminderMinutes": 24 * 60, "maxExtensions": 1, "investorsMayBook": true})
	s.put(s.manager, "/booking-policy/managers/"+river, object{"managerUserId": gateway.DemoHead.UserID})
	s.put(s.manager, "/payments/settings", paymentSettings)

	flats := slices.Concat(s.flats[park], s.flats[river])
	y.random.Shuffle(len(flats), func(i, j int) { flats[i], flats[j] = flats[j], flats[i] })
	// The demo agent starts no deal that would still be open, since sales gives that agent one at each step.
	agent, manager := seller{s.agent, true, 310}, seller{s.manager, false, 345}
	sellers := []seller{agent, manager, {partnerAgent, true, 345}, agent, {s.head, false, 345}, manager}
	const sales, losses = 44, 24
	var won, lost int
	for _, f := range flats {
		switch {
		case f.availability == contracts.AvailabilitySoldElsewhere && won < sales:
			s.put(s.manager, "/property-objects/"+f.id+"/availability", object{"availability": contracts.AvailabilityOnSale})
			y.win(y.apply(won+lost, sellers[won%len(sellers)], f.id, float64(won)/sales), won == 13)
			won++
		case f.availability == contracts.AvailabilityOnSale && lost < losses:
			y.lose(y.apply(won+lost, sellers[y.random.IntN(len(sellers))], f.id, float64(lost)/losses))
			lost++
		}
	}
	for quarter := range 4 {
		y.at(y.start.Add(time.Duration(70+90*quarter)*day), func() {
			for _, project := range []string{park, river} {
				y.post(s.manager, "/projects/"+project+"/repricings", object{"filter": object{}, "changeBasisPoints": 150 + 50*quarter, "roundToKopecks": 10_000 * 100}, nil)
			}
		})
	}
	for i := range 14 {
		month, deals := time.Date(y.start.Year(), y.start.Month()+time.Month(i+1), 1, 0, 0, 0, 0, time.UTC), 3+i/6
		s.put(s.head, "/reports/plans/"+month.Format("2006-01"), object{"deals": deals, "revenueKopecks": deals * 13_000_000_00})
	}
	y.play(clock)
}

func (y *year) at(t time.Time, take func()) { y.steps = append(y.steps, timed{t, take}) }

func (y *year) play(clock *clock) {
	slices.SortStableFunc(y.steps, func(a, b timed) int { return a.at.Compare(b.at) })
	for _, step := range y.steps {
		if step.at.After(y.start.Add(365 * day)) {
			break
		}
		if step.at.Month() != clock.now().Month() {
			y.catchUp()
		}
		clock.set(step.at)
		step.take()
	}
	y.catchUp()
	clock.toPresent()
	for _, who := range []apiclient.Client{y.agent, y.manager, y.head} {
		y.step(who, "/notifications/read-all", nil)
	}
}

// catchUp keeps a month's sales in that month's stock, which chessboard dates when it hears of them.
func (y *year) catchUp() {
	y.await(func() bool {
		var unit struct{ Status contracts.UnitStatus }
		if y.lastSold != "" {
			y.send(y.manager, http.MethodGet, "/property-objects/"+y.lastSold, nil, &unit)
		}
		return y.lastSold == "" || unit.Status == contracts.StatusSold
	})
}

func (y *year) await(done func() bool) {
	for deadline := time.Now().Add(time.Minute); y.err == nil && !done(); backoff.Sleep(y.ctx, 10*time.Millisecond) {
		if time.Now().After(deadline) {
			y.err = errors.New("a change did not reach the other services within a minute")
		}
	}
}

// post has keys of its own, which leaves the seeder's count as a release has it. It waits while crm's
// copy of a flat still says that it is sold.
func (y *year) post(who apiclient.Client, path string, body, out any) {
	y.posts++
	y.await(func() bool {
		y.send(who.WithHeader("Idempotency-Key", fmt.Sprint("demo-year-", y.posts)), http.MethodPost, path, body, out)
		if !isProblem(y.err, "CRM_PROPERTY_OBJECT_SOLD") {
			return true
		}
		y.err = nil
		return false
	})
}

// story is one deal. Its fields are filled as its steps are taken.
type story struct {
	number       int
	seller       seller
	flat         string
	time         time.Time
	ID           string
	PriceKopecks int64
}

func (d *story) path(rest string) string { return "/deals/" + d.ID + rest }

// then plans the story's next step, so many days after its last.
func (y *year) then(d *story, least, most int, take func(today string)) {
	d.time = d.time.Add(time.Duration(least+y.random.IntN(most-least+1))*day + time.Duration(y.random.IntN(40))*time.Minute)
	today := d.time.Format(time.DateOnly)
	y.at(d.time, func() { take(today) })
}

// apply starts a story at a part of the year, from 0 to 1. Business grows as the year goes.
func (y *year) apply(number int, by seller, flat string, part float64) *story {
	d := &story{number: number + 1, seller: by, flat: flat, time: y.start.Add(time.Duration(math.Pow(part, 0.85)*by.lastDay)*day + 8*time.Hour)}
	source := []string{"Website", "Website", "Website", "Listing portal", "Listing portal", "Billboard", "Recommendation"}[y.random.IntN(7)]
	y.then(d, 2, 14, func(string) {
		var lead struct{ ID string }
		y.post(by.Client, "/leads", object{"name": fmt.Sprint("Demo Client ", d.number), "phone": fmt.Sprintf("+7 900 000-10-%02d", d.number), "source": source}, &lead)
		y.post(by.Client, "/deals", object{"propertyObjectId": flat, "leadId": lead.ID}, d)
	})
	return d
}

func (y *year) book(d *story) {
	y.then(d, 1, 6, func(string) { y.post(d.seller.Client, d.path("/book"), nil, d) })
}

func (y *year) lose(d *story) {
	reason := "Chose another project"
	if y.random.IntN(5) < 2 {
		y.book(d)
		reason = "The bank declined the mortgage"
	}
	y.then(d, 3, 9, func(string) { y.post(d.seller.Client, d.path("/cancel"), object{"reason": reason}, nil) })
}

func (y *year) win(d *story, undone bool) {
	y.book(d)
	pay := func(kind, today string, kopecks int64) {
		y.post(y.manager, d.path(kind), object{"amountKopecks": kopecks, "madeOn": today, "reference": fmt.Sprint("Payment order ", 1000+y.posts)}, nil)
	}
	y.then(d, 2, 8, func(today string) {
		y.passConflict(func() {
			y.post(y.manager, d.path("/sell"), nil, nil)
			signed, _ := time.Parse(time.DateOnly, today)
			y.put(y.manager, d.path("/contract/details"), object{"number": fmt.Sprintf("ND-%03d", d.number), "signedOn": today})
			y.put(y.manager, d.path("/schedule"), object{"instalments": []object{
				{"dueOn": today, "amountKopecks": d.PriceKopecks / 5}, {"dueOn": signed.Add(21 * day).Format(time.DateOnly), "amountKopecks": d.PriceKopecks - d.PriceKopecks/5},
			}})
		})
		pay("/payments", today, d.PriceKopecks/5)
	})
	y.then(d, 9, 20, func(today string) {
		pay("/payments", today, d.PriceKopecks-d.PriceKopecks/5)
		y.post(y.manager, d.path("/complete"), nil, nil)
		if !undone {
			y.lastSold = d.flat
		}
	})
	switch {
	case undone:
		y.then(d, 30, 40, func(today string) {
			y.post(y.manager, d.path("/terminate"), object{"reason": "Ended by agreement"}, nil)
			pay("/refunds", today, d.PriceKopecks)
		})
	case d.seller.earns:
		y.then(d, 10, 25, func(string) { y.payCommission(d) })
	}
}

func (y *year) payCommission(d *story) {
	var accruals []string
	y.await(func() bool {
		accruals = y.ids(y.manager, "/rewards/accruals?dealId="+d.ID)
		return len(accruals) > 0
	})
	for _, id := range accruals {
		y.post(y.manager, "/rewards/accruals/"+id+"/receive-money", nil, nil)
		y.post(y.manager, "/rewards/accruals/"+id+"/pay", nil, nil)
	}
}
