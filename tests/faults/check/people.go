package check

import (
	"strings"

	"github.com/google/uuid"

	"pin.example/libs/contracts"
)

// keptVersions is how many versions news keeps of a post: its first, and its latest.
const keptVersions = 100

func posts(j *judge) {
	want, last := Counts{}, map[uuid.UUID]int{}
	for _, e := range events[contracts.PostPublished](j) {
		last[e.PostID] = max(last[e.PostID], e.VersionNumber)
	}
	for _, e := range events[contracts.PostPublished](j) {
		if e.VersionNumber == 1 || e.VersionNumber > last[e.PostID]-(keptVersions-1) {
			want.add(e.PostID, e.VersionNumber)
		}
	}
	j.expect("post version", want)
}

// history requires each action once in its user's history, and once on the lead card. A guest's become the user's with
// a merge. Those of an erased user are gone, though they may have been passed on before.
func history(j *judge) {
	users := map[uuid.UUID]uuid.UUID{}
	for _, e := range events[contracts.FavoritesMerged](j) {
		users[e.AnonymousID] = e.UserID
	}
	stored, cards, passed, toPass := Counts{}, Counts{}, Counts{}, Counts{}
	for _, e := range events[contracts.ActionRecorded](j) {
		passed.add(e.ActionID, e.UserID)
	}
	action := func(id uuid.UUID, user, guest *uuid.UUID) {
		owner, known := users[contracts.Value(guest)]
		if user != nil {
			owner, known = *user, true
		}
		switch name := Name(id, owner); {
		case !known:
			stored.add(id)
		case j.erased[owner]:
			toPass[name] = min(1, passed[name])
		default:
			stored[name], cards[name], toPass[name] = 1, 1, 1
		}
	}
	// These stay in the buyer's own history.
	ofDeal := func(id, deal uuid.UUID) {
		if buyer, isUser := j.buyers[deal]; isUser && !j.erased[buyer] {
			stored.add(id, buyer)
		}
	}
	for _, r := range j.Records {
		switch e := r.Event.(type) {
		case contracts.FavoriteAdded:
			action(r.MessageID, e.UserID, e.AnonymousID)
		case contracts.FavoriteRemoved:
			action(r.MessageID, e.UserID, e.AnonymousID)
		case contracts.FavoritesMerged:
			action(r.MessageID, &e.UserID, nil)
		case contracts.PostPublished:
			action(r.MessageID, &e.AuthorUserID, nil)
		case contracts.DealUpserted:
			if e.Version == 1 {
				ofDeal(r.MessageID, e.DealID)
			}
		case contracts.DealTerminated:
			ofDeal(r.MessageID, e.DealID)
		}
	}
	j.expect("history", stored)
	j.expect("lead card", cards)
	j.compare("action passed on", passed, toPass)
}

// favorites requires each owner to end with what they saved and did not remove, as their merge leaves it.
// A client saves nothing after a merge, except for a user who is erased.
func favorites(j *judge) {
	removed, owned := keys[contracts.FavoriteRemoved](j), map[uuid.UUID]map[uuid.UUID]uuid.UUID{}
	for _, e := range events[contracts.FavoriteAdded](j) {
		owner := contracts.Value(e.UserID)
		if e.UserID == nil {
			owner = *e.AnonymousID
		}
		if owned[owner] == nil {
			owned[owner] = map[uuid.UUID]uuid.UUID{}
		}
		if !removed[e.FavoriteID] {
			owned[owner][e.PropertyObjectID] = e.FavoriteID
		}
	}
	for _, e := range events[contracts.FavoritesMerged](j) {
		account, guest := owned[e.UserID], owned[e.AnonymousID]
		var moved, dropped int
		if e.Mode == contracts.ModeDeviceWins || account == nil {
			account, dropped = map[uuid.UUID]uuid.UUID{}, len(account)
		}
		for unit, favorite := range guest {
			if _, has := account[unit]; !has && e.Mode != contracts.ModeAccountWins {
				account[unit] = favorite
				moved++
			}
		}
		got, want := Name(e.MovedCount, e.GuestDroppedCount, e.AccountDroppedCount), Name(moved, len(guest)-moved, dropped)
		if got != want && !j.erased[e.UserID] {
			j.report(Diverged, "the merge of %s counts %s as moved and dropped, expected %s", e.AnonymousID, got, want)
		}
		owned[e.UserID], owned[e.AnonymousID] = account, nil
	}
	want := Counts{}
	for owner, saved := range owned {
		for unit, favorite := range saved {
			if !j.erased[owner] {
				want.add(favorite, owner, unit)
			}
		}
	}
	j.expect("favorite", want)
}

// erasure requires that no table holds a text of an erased user's, and that their bookings have ended.
// The rules for each sort of row expect none of theirs either.
func erasure(j *judge) {
	for name := range j.Rows["personal"] {
		if user, place, _ := strings.Cut(name, " "); j.erased[uuid.MustParse(user)] {
			j.report(NotErased, "user %s is still in %s", user, place)
		}
	}
	ended := j.endings()
	for _, e := range events[contracts.BookingCreated](j) {
		if j.erased[j.buyers[e.DealID]] && ended[e.BookingID].IsZero() {
			j.report(NotErased, "user %s still holds booking %s", j.buyers[e.DealID], e.BookingID)
		}
	}
}

// uploads requires each read of a file to give the bytes that were sent. The rule changes counts the files.
func uploads(j *judge) {
	for _, r := range j.Reads {
		if r.Got != r.Sent {
			j.report(Lost, "file %s does not read back as it was sent", r.File)
		}
	}
}
