package chessboard_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"

	"pin.example/libs/contracts"
	st "pin.example/libs/platform/servicetest"
)

const priceList = "Корпус;Секция;Номер;Этаж;Площадь;Цена;Статус\n" +
	"1;1;К1;2;40,5;9000000;свободна\n" +
	"1;2;К1;2;50;11000000;бронь\n" +
	"2;1;7;3;60;;продано\n"

type counts struct{ Created, Updated, Unchanged, Missing int }

func (d desk) upload(file string, query ...string) st.Response {
	return d.manager.Post(d.project+"/imports?"+strings.Join(query, "&"), []byte(file))
}

func (d desk) imported(file string, query ...string) (c counts) {
	d.upload(file, query...).Into(&c)
	return c
}

func (d desk) refused(file string) string {
	return d.upload(file).WantProblem(http.StatusUnprocessableEntity, "CHESSBOARD_IMPORT_REFUSED").Errors[0].Message
}

func (d desk) published() int { return len(st.Published[contracts.PropertyObjectUpserted](d.Service)) }

func TestImportingAgainChangesNothingAndPublishesNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	require.Equal(t, counts{Created: 3}, d.imported(priceList))
	before := d.units("")
	require.Equal(t, []any{"Free", "Booked", "Sold"}, column(before, "status"))
	require.Equal(t, []any{9e8, 11e8, nil}, column(before, "priceKopecks"))

	require.Equal(t, counts{Unchanged: 3}, d.imported(priceList))
	require.Equal(t, counts{Unchanged: 3}, d.imported(strings.ToLower(strings.ReplaceAll(priceList, "\n1;", "\nКорпус 1;"))))
	windows, err := charmap.Windows1251.NewEncoder().String(priceList)
	require.NoError(t, err)
	require.Equal(t, counts{Unchanged: 3}, d.imported(windows, "charset=windows-1251"))
	require.Subset(t, d.manager.With("Content-Type", "text/csv; charset=windows-1251").Post(d.project+"/imports", []byte(windows)).JSON(), st.JSON{"unchanged": 3.0})

	require.Equal(t, before, d.units(""))
	require.Equal(t, 3, d.published())
}

func TestDryRunShowsWhatWouldChange(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.imported(priceList)
	before := d.units("")
	next := strings.NewReplacer("9000000", "9500000", "2;1;7;", "3;1;8;").Replace(priceList)

	var outcome struct {
		counts
		Repriced              int
		Changes, MissingUnits []st.JSON
	}
	d.upload(next, "dryRun=true").Into(&outcome)
	require.Equal(t, counts{Created: 1, Updated: 1, Unchanged: 1, Missing: 1}, outcome.counts)
	require.Equal(t, 1, outcome.Repriced)
	require.Subset(t, outcome.Changes[0], st.JSON{
		"action": "Update", "id": before[0]["id"], "row": 2.0, "fields": []any{st.JSON{"field": "priceKopecks", "from": 9e8, "to": 9.5e8}},
	})
	require.Subset(t, outcome.Changes[1], st.JSON{"action": "Create", "id": nil, "building": "3", "number": "8"})
	require.Equal(t, before[2:], outcome.MissingUnits)
	require.Equal(t, before, d.units(""))
	require.Equal(t, []int{3, 2}, []int{d.published(), d.Count(`SELECT count(*) FROM buildings`)})

	require.Equal(t, outcome.counts, d.imported(next))
	require.Equal(t, 5, d.published())
}

func TestFileWithErrorsChangesNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	answer := d.upload(priceList + "2;1;8;3;60;1;ждёт, ДДУ\n")
	answer.WantProblem(http.StatusUnprocessableEntity, "CHESSBOARD_IMPORT_REFUSED")
	var refusal struct{ Errors []st.JSON }
	require.NoError(t, json.Unmarshal(answer.Body, &refusal))
	require.Len(t, refusal.Errors, 1)
	require.Subset(t, refusal.Errors[0], st.JSON{"row": 5.0, "column": "Статус", "value": "ждёт, ДДУ", "location": `row 5, column "Статус"`})

	require.Contains(t, d.refused(priceList+"2;1;8;3;;1;бронь\n"), "a new one needs an area")
	require.Contains(t, d.refused(priceList+"1;1;к1;3;60;1;бронь\n"), "row 2 is the same unit")
	require.Contains(t, d.refused("ID;Этаж;Площадь\nx;1;30\nx;2;30\n"), "row 2 has the same id")
	require.Contains(t, d.refused(priceList+"2;1;8;3;60;1;\n"), "a new unit needs a status")
	require.Contains(t, d.refused(""), "empty")
	d.upload("<feed>"+strings.Repeat("<a>", 40)).WantProblem(http.StatusRequestEntityTooLarge, "CHESSBOARD_FILE_TOO_LARGE")
	d.upload(priceList, "status=x").WantProblem(http.StatusUnprocessableEntity, "VALIDATION_FAILED")
	require.Empty(t, d.units(""))
	require.Zero(t, d.published())

	require.Equal(t, counts{Created: 6}, d.imported(priceList+"2;1;8;3;60;1;ждёт, ДДУ\n2;1;9;3;60;1;у юриста\n2;1;10;3;60;1;\n",
		url.Values{"status": {"ждёт, ДДУ=Reserved", "у юриста=Withdrawn", "=OnSale"}}.Encode()))
}

func TestUnitsMatchOnTheExternalIDElseOnTheirPlace(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	id := d.add("5")
	const header = "ID;Корпус;Секция;Номер;Этаж;Площадь\n"

	require.Equal(t, counts{Updated: 1, Created: 1}, d.imported(header+"a;1;1;5;2;40,5\nb;1;2;5;2;41\n"))
	require.Equal(t, "a", d.unit(id)["externalId"])
	require.Subset(t, d.upload(header+"b;1;1;5;2;41\na;1;2;5;2;40,5\n").JSON(), st.JSON{"updated": 2.0, "repriced": 0.0}, "two units swap places")
	require.Equal(t, "2", d.unit(id)["section"])

	require.Contains(t, d.refused("Номер;Цена\n5;100\n"), "several units with this number")
	require.Equal(t, counts{Updated: 1, Missing: 1}, d.imported("Секция;Номер;Цена\n2;5;100\n"))
	require.Subset(t, d.unit(id), st.JSON{"priceKopecks": 100e2, "area": 40.5, "rooms": 1.0, "externalId": "a"})

	require.Equal(t, counts{Created: 1, Missing: 2}, d.imported("Корпус;Секция;Номер;Тип;Этаж;Площадь\n1;2;5;машиноместо;-1;13\n"), "parking 5 is not flat 5")
	d.add("5", st.JSON{"building": "2"})
	require.Contains(t, d.refused("Секция;Номер;Цена\n2;5;100\n"), "several buildings")
	require.Equal(t, counts{Updated: 1, Missing: 3}, d.imported("Номер;Цена\n5;100\n", "building=2"))
}

func TestListsThatDifferByAStreetNumberAreOfDifferentBuildings(t *testing.T) {
	t.Parallel()
	service := newDesk(t).Service
	const table = "\nНомер;Этаж;Площадь\n1;2;40\n"
	for _, form := range []string{"ул. Ленина, %d" + table, "Прайс, Ленина %d" + table, "Номер;Этаж;Площадь;Адрес\n1;2;40;ул. Ленина, %d, кв. 1\n"} {
		d, five, seven := deskAt(service), fmt.Sprintf(form, 5), fmt.Sprintf(form, 7)
		require.Equal(t, counts{Created: 1}, d.imported(five))
		require.Equal(t, counts{Unchanged: 1}, d.imported(five))
		var refusal struct {
			Questions []struct{ Option, Prefix string }
		}
		require.NoError(t, json.Unmarshal(d.upload(seven).Want(http.StatusUnprocessableEntity).Body, &refusal))
		q := refusal.Questions[0]
		require.Equal(t, counts{Created: 1, Missing: 1}, d.imported(seven, url.Values{q.Option: {q.Prefix + "building"}}.Encode()))
		for _, file := range []string{five, seven} {
			require.Equal(t, counts{Unchanged: 1, Missing: 1}, d.imported(file), "the answer is needed once")
		}
	}

	d := deskAt(service)
	require.Equal(t, counts{Created: 1}, d.imported("ул. Ленина, 5, корпус 1"+table))
	require.Equal(t, counts{Created: 1, Missing: 1}, d.imported("ул. Ленина, 7, корпус 1"+table))

	d = deskAt(service)
	d.imported(table)
	for _, title := range []string{"ул. Ленина, 5", "ул. Ленина, 5, корпус 1"} {
		require.Equal(t, counts{Unchanged: 1}, d.imported(title+table), "building 1 may well have this address")
	}
}

func TestImportSetsAvailabilityAndNeverTouchesAHold(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	id := d.add("К1", st.JSON{"availability": "Withdrawn"})
	buyer := d.deal(id)
	d.Deliver(buyer.book())

	d.imported("Номер;Цена\nК1;1\n")
	require.Equal(t, "Withdrawn", d.unit(id)["availability"], "a file without statuses leaves availability as it is")
	d.imported(priceList)
	require.Subset(t, d.unit(id), st.JSON{"availability": "OnSale", "status": "Booked"})
	require.Equal(t, []st.JSON{buyer.holding("Booked")}, d.holds())

	before := d.units("")
	require.Equal(t, counts{Missing: 3}, d.imported("<feed><feed_version>2</feed_version></feed>"), "a missing flat is not a sold flat")
	require.Equal(t, before, d.units(""))
}

// longList spans several of the batches in which units are saved.
func longList(price int) string {
	var file strings.Builder
	file.WriteString("Номер;Этаж;Площадь;Цена\n")
	for n := range 1100 {
		fmt.Fprintf(&file, "%d;1;30;%d\n", n, price)
	}
	return file.String()
}

func TestSimultaneousImportsAndBookingsLoseNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	other := d
	other.manager = d.Replica().As(d.user)
	var outcomes [2]counts
	var running sync.WaitGroup
	running.Go(func() { outcomes[0] = d.imported(longList(100)) })
	running.Go(func() { outcomes[1] = other.imported(longList(100)) })
	running.Wait()
	require.ElementsMatch(t, []counts{{Created: 1100}, {Unchanged: 1100}}, outcomes[:])

	var bookings []st.Record
	for _, unit := range d.units("") {
		bookings = append(bookings, d.Record(d.deal(uuid.MustParse(unit["id"].(string))).book()))
	}
	running.Go(func() { outcomes[0] = other.imported(longList(200)) })
	d.DeliverRecords(bookings...)
	running.Wait()
	require.Equal(t, counts{Updated: 1100}, outcomes[0])
	require.Len(t, d.units("status=Booked&minPriceKopecks=20000"), len(bookings))
	require.Equal(t, 2*1100+len(bookings), d.published())
}

func TestStalledUploadHoldsNoSlotAndNoLock(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "PIN_IMPORT_CONCURRENCY=1")
	body, sender := io.Pipe()
	defer sender.Close()
	slow := make(chan st.Response, 1)
	go func() { slow <- d.manager.Post(d.project+"/imports", body) }()
	// No socket buffers this much, so the service is reading the upload once the write returns.
	_, err := io.WriteString(sender, priceList+strings.Repeat(strings.Repeat(" ", 1<<19)+"\n", 32))
	require.NoError(t, err)

	require.Equal(t, counts{Created: 3}, deskAt(d.Service).imported(priceList))
	d.add("9")

	require.NoError(t, sender.Close())
	require.Subset(t, (<-slow).JSON(), st.JSON{"created": 3.0, "missing": 1.0})
}

func TestImportsPastTheBoundWaitAndAreThenTurnedAway(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "PIN_IMPORT_CONCURRENCY=1", "PIN_IMPORT_WAIT=200ms")
	locker := d.DB.Begin()
	defer locker.Rollback()
	require.NoError(t, locker.Exec(`SELECT FROM projects FOR UPDATE`).Error)
	slow := make(chan st.Response, 1)
	go func() { slow <- d.upload(priceList) }()
	st.Eventually(t, "the first import waits for its project", func() bool {
		return d.Count(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) > 0
	})
	d.upload("").WantProblem(http.StatusServiceUnavailable, "CHESSBOARD_IMPORTS_BUSY")

	require.NoError(t, locker.Rollback().Error)
	(<-slow).OK()
	require.Equal(t, counts{Unchanged: 3}, d.imported(priceList))
}

func TestAnImportEndsAtItsTimeoutAndChangesNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "PIN_IMPORT_TIMEOUT=1s")
	locker := d.DB.Begin()
	defer locker.Rollback()
	require.NoError(t, locker.Exec(`SELECT FROM projects FOR UPDATE`).Error)
	d.upload(priceList).Want(http.StatusServiceUnavailable)
	st.Eventually(t, "the log names the limit", func() bool {
		lines := d.Logs.FilterMessage("request timed out").All()
		return len(lines) == 1 && lines[0].ContextMap()["limit"] == time.Second
	})
	require.NoError(t, locker.Rollback().Error)
	require.Zero(t, d.Count(`SELECT count(*) FROM property_objects`))
}

func TestExportImportsBackUnchangedAndHoldsNoFormula(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	texts := []string{"=1+1", "+7", "-", "@SUM(A1)", "007", "1.10", "a_x0041_<b>", "Итого"}
	for _, text := range texts {
		d.add(text, st.JSON{"building": text, "section": text, "externalId": text, "priceKopecks": 99_999_999_999_999})
	}
	d.add("1", st.JSON{"kind": "Parking", "section": nil, "floor": -1, "rooms": nil, "priceKopecks": nil, "area": 1.25, "availability": "Withdrawn"})
	d.add("1", st.JSON{"kind": "Commercial", "floor": 0, "rooms": 0, "availability": "SoldElsewhere"})
	d.add("1", st.JSON{"kind": "Storage", "availability": "Reserved"})
	d.Deliver(d.deal(d.add("1")).book())

	export := d.manager.Get(d.project + "/export").OK().Body
	require.Equal(t, counts{Unchanged: 12}, d.imported(string(export)))

	copied := deskAt(d.Service)
	require.Equal(t, counts{Created: 12}, copied.imported(string(export)))
	original, copies := d.units(""), copied.units("")
	for _, field := range []string{"externalId", "kind", "building", "section", "floor", "number", "rooms", "area", "priceKopecks", "availability"} {
		require.Equal(t, column(original, field), column(copies, field), field)
	}

	file, err := excelize.OpenReader(bytes.NewReader(export))
	require.NoError(t, err)
	for i, text := range texts {
		cell := fmt.Sprint("D", i+2)
		value, err := file.GetCellValue(file.GetSheetName(0), cell)
		require.NoError(t, err)
		formula, err := file.GetCellFormula(file.GetSheetName(0), cell)
		require.NoError(t, err)
		require.Equal(t, []string{text, ""}, []string{value, formula})
	}
}
