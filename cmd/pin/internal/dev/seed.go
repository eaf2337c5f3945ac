package dev

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"pin.example/cmd/pin/gateway"
	"pin.example/libs/contracts"
	"pin.example/libs/platform/apiclient"
	"pin.example/libs/platform/backoff"
	"pin.example/libs/platform/problem"
)

type object = map[string]any

// seeder loads the demo data through the APIs. After the first failure its methods do nothing.
// An interrupted load can be run again: it repeats the same requests under the same keys. The keys
// are counted, so a new request goes after those that a release makes.
type seeder struct {
	ctx      context.Context
	requests int
	err      error
	// flats are by project, and the ids of files by name.
	flats map[string][]flat
	files map[string]string

	investor, agent, manager, head, employee apiclient.Client
}

// seed loads the demo data unless it is there. Naming the agency is the last step, and so the sign of that.
func seed(ctx context.Context, client apiclient.Client, clock *clock, out io.Writer) error {
	agency := "/companies/" + gateway.DemoAgency.String()
	if client.Call(ctx, http.MethodGet, agency, nil, nil) == nil {
		return clock.endLoad()
	}
	fmt.Fprintln(out, "Loading demo data…")
	as := map[gateway.User]apiclient.Client{}
	for _, user := range gateway.DemoUsers() {
		var err error
		if as[user], err = gateway.SignIn(ctx, client, user); err != nil {
			return err
		}
	}
	in := func(role contracts.Role) apiclient.Client { return as[gateway.DemoUser(role)] }
	s := &seeder{
		ctx: ctx, investor: in(contracts.RoleInvestor), agent: in(contracts.RoleAgent),
		manager: in(contracts.RoleDeveloperManager), head: as[gateway.DemoHead], employee: in(contracts.RolePinEmployee),
		flats: map[string][]flat{}, files: map[string]string{},
	}
	s.put(s.manager, "/companies/"+gateway.DemoDeveloper.String(), object{"name": "Northline Development"})
	s.requireHead(false) // An interrupted load may have switched it on.
	if err := clock.beginLoad(); err != nil {
		return err
	}
	park, river, free := s.catalogue()
	s.pastYear(clock, park, river)
	if s.err == nil {
		s.sales(free)
		s.news()
		s.window(park, river, free)
		booked := s.bundle(park, free[50])
		s.request(free[52])
		s.payments()
		s.termination(free[54])
		s.calendar(booked)
		s.awaitPictures()
		s.clients(park)
	}
	s.requireHead(true)
	s.put(s.employee, agency, object{"name": "Keystone Realty"})
	if s.err != nil {
		return s.err
	}
	return clock.endLoad()
}

func (s *seeder) put(who apiclient.Client, path string, body any) {
	s.send(who, http.MethodPut, path, body, nil)
}

// create returns the id of what a POST made.
func (s *seeder) create(who apiclient.Client, path string, body any) string {
	var created struct{ ID string }
	s.requests++
	s.send(who.WithHeader("Idempotency-Key", fmt.Sprint("demo-data-", s.requests)), http.MethodPost, path, body, &created)
	return created.ID
}

// step moves something on.
func (s *seeder) step(who apiclient.Client, path string, body any) {
	s.passConflict(func() { s.send(who, http.MethodPost, path, body, nil) })
}

// passConflict forgets a conflict of these requests, which means that an interrupted load has come
// further already. An earlier error stays.
func (s *seeder) passConflict(requests func()) {
	if s.err != nil {
		return
	}
	requests()
	if p, ok := errors.AsType[*problem.Problem](s.err); ok && p.Status == http.StatusConflict {
		s.err = nil
	}
}

// send waits for a unit, a deal or a user that has not reached a service's replica yet.
func (s *seeder) send(who apiclient.Client, method, path string, body, out any) {
	for deadline := time.Now().Add(time.Minute); s.err == nil; backoff.Sleep(s.ctx, 50*time.Millisecond) {
		err := who.Call(s.ctx, method, path, body, out)
		if !isProblem(err, "CRM_PROPERTY_OBJECT_NOT_FOUND", "CRM_PROJECT_NOT_FOUND", "FAVORITES_PROPERTY_OBJECT_NOT_FOUND", "CALENDAR_DEAL_NOT_FOUND", "CALENDAR_ATTENDEE_NOT_ALLOWED") || time.Now().After(deadline) {
			s.err = err
			return
		}
	}
}

func isProblem(err error, codes ...string) bool {
	p, ok := errors.AsType[*problem.Problem](err)
	return ok && slices.Contains(codes, p.Code)
}
