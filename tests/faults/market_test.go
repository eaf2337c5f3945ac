//go:build faults

package faults

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"pin.example/cmd/pin/gateway"
	"pin.example/libs/contracts"
	st "pin.example/libs/platform/servicetest"
	"pin.example/tests/faults/check"
	"pin.example/tests/stack"
)

// people is how many agents there are, and how many investors.
const people = 16

// workloadSettings make the services' timers fit a run, and let webhooks reach the test's own receiver.
var workloadSettings = map[string]string{
	"PIN_CRM_EXPIRY_INTERVAL": "1s", "PIN_CALENDAR_REMINDER_INTERVAL": "1s", "PIN_WEBHOOKS_ALLOWED_NETWORKS": "127.0.0.1/32",
	"PIN_DELIVERY_FIRST_DELAY": "500ms", "PIN_DELIVERY_MAX_DELAY": "2s", "PIN_DELIVERY_TIMEOUT": "2s",
}

// mix has each kind of work with its share of a client's turns. The cheap kinds have most.
var mix = []struct {
	share int
	work  func(*client)
}{
	{180, (*client).favorite}, {56, (*client).deal}, {40, (*client).publish}, {2, (*client).resell},
	{6, (*client).lapse}, {5, (*client).merge}, {4, (*client).upload}, {4, (*client).plan}, {2, (*client).importPrices}, {1, (*client).leave},
}

// market is the people and things that the clients work with, all made before the first fault.
type market struct {
	*cluster
	history journal[check.Operation]

	manager     stack.Person
	investors   []stack.Person
	agents      []agent
	flats       []uuid.UUID
	posts       []post
	subscribers map[uuid.UUID][]uuid.UUID

	shortTerms
	imports
	files    journal[file]
	reads    journal[check.Read]
	webhooks map[uuid.UUID]*journal[check.Call]
	// leavers has the users who have asked to be erased.
	leavers sync.Map
}

type agent struct {
	stack.Person
	lead uuid.UUID
}

type post struct {
	author stack.Person
	id     uuid.UUID
}

func openMarket(c *cluster) *market {
	m := &market{cluster: c, subscribers: map[uuid.UUID][]uuid.UUID{}, webhooks: map[uuid.UUID]*journal[check.Call]{}}
	m.manager, m.hasty = c.New(contracts.RoleDeveloperManager), c.New(contracts.RoleDeveloperManager)
	m.list(m.manager, 2*(contested+*operations/operationsByFlat))
	m.list(m.hasty, shortTermFlats)

	category := m.manager.Get("/categories").Items()[0]["id"]
	for i := range people {
		seller, investor := c.New(contracts.RoleAgent), uuid.New()
		m.agents = append(m.agents, agent{seller, seller.Post("/leads", st.JSON{"name": "Buyer", "phone": "+79120000000"}).ID()})
		m.investors = append(m.investors, c.SignIn(gateway.User{UserID: investor, Role: contracts.RoleInvestor, Name: personal(investor)}))
		if i%2 == 0 {
			continue
		}
		draft := st.JSON{"title": "News", "categoryId": category, "blocks": []st.JSON{{"type": "paragraph", "text": "Text."}}}
		m.posts = append(m.posts, post{seller, seller.Post("/posts", draft).ID()})
		for _, reader := range m.investors[i-1:] {
			reader.Put("/notifications/subscriptions/"+seller.UserID.String(), nil).OK()
			m.subscribers[seller.UserID] = append(m.subscribers[seller.UserID], reader.UserID)
		}
	}
	m.openImports()
	m.openWebhook(m.hasty)
	m.openWebhook(c.SignIn(gateway.User{Role: contracts.RoleAgencyManager, CompanyID: m.agents[0].CompanyID}))
	c.Settle()
	m.flats = m.flatsOf(m.manager)
	m.openShortTerms()
	return m
}

// list gives a developer a project with so many flats.
func (m *market) list(manager stack.Person, flats int) {
	priceList := []byte(priceListHeader)
	for number := range flats {
		priceList = fmt.Appendf(priceList, "1;2;%d;50;10000000\n", number+1)
	}
	manager.Post("/projects/"+manager.Post("/projects", st.JSON{"name": "Faults"}).ID().String()+"/imports", priceList).OK()
}

func (m *market) flatsOf(manager stack.Person) (flats []uuid.UUID) {
	require.NoError(m.t, m.DB(contracts.CRM).Raw(`SELECT id FROM units WHERE tenant_id = ? ORDER BY id`, manager.CompanyID).Scan(&flats).Error)
	return flats
}

func (m *market) newClient(seed uint64, i int) *client {
	return &client{market: m, random: rand.New(rand.NewPCG(seed, 100+uint64(i))), replica: i}
}

// trade goes on until there is enough, and the first bookings have come to the end of their term.
func (m *market) trade(seed uint64, enough func() bool) {
	var turns []func(*client)
	for _, kind := range mix {
		turns = append(turns, slices.Repeat([]func(*client){kind.work}, kind.share)...)
	}
	var all sync.WaitGroup
	for i := range *clients {
		c := m.newClient(seed, i)
		all.Go(func() {
			c.doEachKind()
			for !enough() || time.Now().Before(m.firstExpiry) && !m.t.Failed() {
				pick(c.random, turns)(c)
			}
			if i < 2 { // On a slow machine the first round's imports can all time out in one queue.
				c.doEachKind()
			}
		})
	}
	all.Wait()
}

// doEachKind gives a short run the rare kinds too.
func (c *client) doEachKind() {
	for _, k := range c.random.Perm(len(mix)) {
		mix[k].work(c)
	}
}

// drain waits until the platform has nothing left to do, and no timer will give it more.
func (m *market) drain() {
	m.newClient(0, 0).closeShortTerms()
	m.awaitCaughtUp()
	st.Eventually(m.t, "all reminders are sent", func() bool { return m.Count(contracts.Calendar, `SELECT count(remind_at) FROM events`) == 0 })
	st.Eventually(m.t, "all webhooks are called", func() bool {
		return m.Count(contracts.Notifications, `SELECT count(next_attempt_at) FROM webhook_deliveries`) == 0
	})
	m.Settle()
}

// publish republishes one of a few posts, so that many clients write to one key.
func (c *client) publish() {
	p := pick(c.random, c.posts)
	c.do(change("publish", p.id), p.author, contracts.News, http.MethodPost, "/posts/"+p.id.String()+"/publish", nil, nil)
}
