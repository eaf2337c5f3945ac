package api

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"pin.example/libs/platform/auth"
	"pin.example/libs/platform/httpapi"
	"pin.example/libs/platform/problem"
	"pin.example/services/chessboard/internal/app"
	"pin.example/services/chessboard/internal/pricelist"
)

const xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

type importQuery struct {
	httpapi.ByID
	DryRun   bool     `query:"dryRun" doc:"Only show what would change."`
	Charset  string   `query:"charset" maxLength:"40" doc:"The encoding of a CSV file that has no byte-order mark, such as windows-1251. By default that in Content-Type, else UTF-8."`
	Complex  string   `query:"complex" maxLength:"200" doc:"Import this complex alone."`
	Building string   `query:"building" maxLength:"100" doc:"The building of the rows that name none."`
	Columns  []string `query:"column,explode" maxItems:"100" doc:"HEADING=FIELD, where FIELD is externalId, complex, kind, building, section, floor, number, rooms, area, price, pricePerMetre, status, livingArea, kitchenArea, finish, view, attribute, plan, floorPlan, photo, completion, address, latitude, longitude, description, projectPhoto or ignore. #3 stands for the third column's heading."`
	Statuses []string `query:"status,explode" maxItems:"100" doc:"WORDS=AVAILABILITY, where AVAILABILITY is OnSale, Reserved, SoldElsewhere or Withdrawn."`
	Kinds    []string `query:"kind,explode" maxItems:"100" doc:"WORDS=KIND, where KIND is Flat, Commercial, Parking, Storage or skip."`
	Headings []string `query:"heading,explode" maxItems:"100" doc:"TEXT=MEANING for a title, a heading row or a sheet's name, where MEANING is building, section, ignore, skip, a kind, an availability or a building's name."`
	Houses   []string `query:"house,explode" maxItems:"100" doc:"ID=NAME for a building that a feed gives only an id."`
	Resale   bool     `query:"resale" doc:"Also take the flats that a feed offers second-hand."`

	Missing    string `query:"missing" enum:"Keep,Withdrawn" doc:"What becomes of the free units that the file lacks. By default they are kept."`
	MaxMissing int    `query:"maxMissing" minimum:"0" doc:"How many may be withdrawn. By default half of those on sale, and none by an empty file."`
}

var errUpload = problem.New(http.StatusBadRequest, "BAD_REQUEST", "the file did not arrive whole; nothing was changed")

// upload blames the client for a body that breaks off. A timeout or an excess keeps its own answer.
type upload struct{ io.Reader }

func (u upload) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	if err != nil && err != io.EOF && !tooLarge && !errors.Is(err, os.ErrDeadlineExceeded) {
		err = errUpload
	}
	return n, err
}

type workbook struct {
	ContentType        string `header:"Content-Type"`
	ContentDisposition string `header:"Content-Disposition"`
	Body               []byte
}

func importRoutes(api *httpapi.API, a *app.App) {
	binary := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}

	httpapi.Handle(api, httpapi.Route{
		Method: http.MethodPost, Path: "/projects/{id}/imports", ID: "import-price-list", Summary: "Import a price list",
		Description: "The body is the file itself: XLSX, CSV, or a Yandex, CIAN, Domclick, Profitbase or Avito feed. All of it is applied, or nothing, and a repeat changes nothing. " +
			"A retry under one Idempotency-Key gets the first answer, and leaves later edits alone. " +
			"At most 50 rows that are not empty may stand above a table's header, and its first 1,000 columns are read.",
		Access: managers, Idempotent: true, MaxBodyBytes: pricelist.MaxBytes, Timeout: a.ImportTimeout(),
		RequestBody: &huma.RequestBody{Content: map[string]*huma.MediaType{"application/octet-stream": binary}},
		Responses: map[string]*huma.Response{"422": {Description: "The file or a parameter has errors", Content: map[string]*huma.MediaType{
			"application/problem+json": {Schema: api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[importRefusal](), true, "")},
		}}},
	}, func(ctx context.Context, caller auth.Caller, in *importQuery) (*httpapi.Answer[importOutcome], error) {
		request := httpapi.Request(ctx)
		mediaType, parameters, _ := mime.ParseMediaType(request.Header.Get("Content-Type"))
		if mediaType == "multipart/form-data" {
			return nil, problem.New(http.StatusUnsupportedMediaType, "UNSUPPORTED_MEDIA_TYPE", "send the file itself as the body, not a form")
		}
		options, err := pricelist.Hints{
			Charset: cmp.Or(in.Charset, parameters["charset"]), Complex: in.Complex, Building: in.Building,
			Columns: in.Columns, Statuses: in.Statuses, Kinds: in.Kinds, Headings: in.Headings, Houses: in.Houses, Resale: in.Resale,
		}.Options()
		if err != nil {
			return nil, err
		}
		outcome, err := a.Import(ctx, caller, in.ID, upload{request.Body}, app.ImportRequest{
			Options: options, DryRun: in.DryRun, Keyed: request.Header.Get("Idempotency-Key") != "",
			WithdrawMissing: in.Missing == "Withdrawn", MaxMissing: given(ctx, "maxMissing", in.MaxMissing),
		})
		if err != nil {
			return nil, refusalOf(err)
		}
		return httpapi.Reply(outcomeOf(outcome, in.DryRun), nil)
	})

	httpapi.Handle(api, httpapi.Route{
		Method: http.MethodGet, Path: "/projects/{id}/export", ID: "export-price-list", Summary: "Download a project's units as XLSX",
		Description: "The file imports back unchanged.", Access: managers, Timeout: wholeProjectTimeout,
		Responses: map[string]*huma.Response{"200": {Description: "The workbook", Content: map[string]*huma.MediaType{xlsxType: binary}}},
	}, func(ctx context.Context, caller auth.Caller, in *httpapi.ByID) (*workbook, error) {
		file, err := a.Export(ctx, caller, in.ID)
		return &workbook{ContentType: xlsxType, ContentDisposition: `attachment; filename="price-list.xlsx"`, Body: file}, refusalOf(err)
	})
}
