package audit

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"pin.example/libs/contracts"
	"pin.example/libs/platform/apiclient"
	"pin.example/libs/platform/page"
)

// unknownDeal is the status of a deal that crm does not have, as after a restore.
const unknownDeal = "Unknown"

// explain asks crm what became of the deals by which chessboard holds the units, which tells what event it lacks.
func explain(ctx context.Context, client apiclient.Client, differences []difference) error {
	var ids []string
	for _, d := range differences {
		if d.Chessboard != nil {
			ids = append(ids, d.Chessboard.DealID.String())
		}
	}
	statuses := map[uuid.UUID]string{}
	for some := range slices.Chunk(ids, 100) {
		var deals page.List[struct {
			ID     uuid.UUID
			Status string
		}]
		if err := client.Call(ctx, http.MethodGet, "/ops/crm/deals?id="+strings.Join(some, ","), nil, &deals); err != nil {
			return err
		}
		for _, deal := range deals.Items {
			statuses[deal.ID] = deal.Status
		}
	}
	for i, d := range differences {
		if d.Chessboard != nil {
			differences[i].DealStatus = cmp.Or(statuses[d.Chessboard.DealID], unknownDeal)
		}
	}
	return nil
}

func (r report) advice() string {
	some := func(status string) bool {
		return slices.ContainsFunc(r.Differences, func(d difference) bool { return d.DealStatus == status })
	}
	advice := "look at chessboard's lag and dead letters"
	if some(string(contracts.DealStatusTerminated)) {
		advice += ", and at whether " + contracts.DealTerminated{}.Topic().Name() + " is granted"
	}
	if some(unknownDeal) {
		advice += `; no event will end a deal that is Unknown to crm: see "Restoring one service" in docs/upgrades.md`
	}
	return advice
}
