package audit

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"pin.example/libs/contracts"
	"pin.example/libs/platform/page"
)

func held(unit byte, kind contracts.Hold, deal byte) heldUnit {
	return heldUnit{uuid.UUID{unit}, hold{kind, uuid.UUID{15: deal}}}
}

// serve answers each reading of the list with the next state, and then stays at the last. A page has two holds.
func serve(states ...[]heldUnit) http.HandlerFunc {
	var readings atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		from, _ := strconv.Atoi(r.URL.Query().Get("cursor"))
		if from == 0 {
			readings.Add(1)
		}
		list := page.List[heldUnit]{Items: states[min(int(readings.Load()), len(states))-1][from:]}
		if len(list.Items) > 2 {
			list.Items, list.NextCursor = list.Items[:2], new(strconv.Itoa(from+2))
		}
		_ = json.NewEncoder(w).Encode(list)
	}
}

func run(t *testing.T, crm, chessboard http.HandlerFunc, args ...string) (string, error) {
	t.Helper()
	mux := http.NewServeMux()
	mux.Handle("/api/v1/ops/crm/holds", crm)
	mux.Handle("/api/v1/ops/chessboard/holds", chessboard)
	mux.HandleFunc("/api/v1/ops/crm/deals", func(w http.ResponseWriter, r *http.Request) {
		items := []map[string]any{}
		for deal, status := range map[uuid.UUID]string{{15: 3}: "Cancelled", {15: 4}: "Completed", {15: 7}: "Terminated"} {
			if strings.Contains(r.URL.Query().Get("id"), deal.String()) {
				items = append(items, map[string]any{"id": deal, "status": status})
			}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"items": items})
	})
	return audit(t, mux, args...)
}

func audit(t *testing.T, mux *http.ServeMux, args ...string) (string, error) {
	t.Helper()
	server := httptest.NewServer(mux)
	defer server.Close()
	var out strings.Builder
	cmd := Command()
	cmd.SilenceUsage, cmd.SilenceErrors = true, true
	cmd.SetOut(&out)
	cmd.SetArgs(append(args, "--url", server.URL, "--token", "staff"))
	err := cmd.ExecuteContext(t.Context())
	return out.String(), err
}

func TestAuditListsEveryKindOfDifferenceAndFails(t *testing.T) {
	booked, sold := contracts.HoldBooked, contracts.HoldSold
	crm := []heldUnit{held(1, booked, 1), held(2, booked, 2), held(4, sold, 4), held(5, booked, 5), held(6, sold, 6)}
	chessboard := []heldUnit{held(1, booked, 1), held(3, booked, 3), held(4, booked, 4), held(5, booked, 9), held(6, sold, 6), held(7, sold, 7)}

	out, err := run(t, serve(crm), serve(chessboard), "--wait=1ms", "--json")
	require.ErrorContains(t, err, "disagree on 5 of 7")
	require.ErrorContains(t, err, "pin.crm.deal-terminated.v1 is granted")
	require.ErrorContains(t, err, "Restoring one service")
	var found report
	require.NoError(t, json.Unmarshal([]byte(out), &found))
	require.Equal(t, []difference{
		{uuid.UUID{2}, &crm[1].hold, nil, ""},
		{uuid.UUID{3}, nil, &chessboard[1].hold, "Cancelled"},
		{uuid.UUID{4}, &crm[2].hold, &chessboard[2].hold, "Completed"},
		{uuid.UUID{5}, &crm[3].hold, &chessboard[3].hold, "Unknown"},
		{uuid.UUID{7}, nil, &chessboard[5].hold, "Terminated"},
	}, found.Differences)

	out, err = run(t, serve(crm), serve(chessboard), "--wait=0")
	require.Error(t, err)
	require.Regexp(t, uuid.UUID{2}.String()+" +Booked by deal "+uuid.UUID{15: 2}.String()+" +not held", out)
	require.Regexp(t, "not held +Sold by deal "+uuid.UUID{15: 7}.String()+" +Terminated", out)
}

func TestAuditDoesNotReportEventsInFlight(t *testing.T) {
	first, second := held(1, contracts.HoldBooked, 1), held(2, contracts.HoldBooked, 2)
	out, err := run(t, serve([]heldUnit{first}, []heldUnit{first, second}), serve(nil, []heldUnit{first}), "--wait=1m")
	require.NoError(t, err)
	require.Contains(t, out, "No differences")
}

func TestAuditFailsWhenAServiceDoesNotAnswer(t *testing.T) {
	out, err := run(t, serve(nil), func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	require.ErrorContains(t, err, "/ops/chessboard/holds")
	require.Empty(t, out)
}
