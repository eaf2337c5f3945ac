package pricelist

import (
	"fmt"
	"strings"

	"pin.example/libs/contracts"
	"pin.example/libs/platform/problem"
	"pin.example/services/chessboard/internal/domain"
)

// Faults of a whole file.
var (
	faultEmpty       = problem.Fault("CHESSBOARD_FILE_EMPTY", "the file is empty")
	faultOldWorkbook = problem.Fault("CHESSBOARD_OLD_WORKBOOK", "this is an old .xls file, or a workbook with a password; save it as .xlsx without one")
	faultEncoding    = problem.Fault("CHESSBOARD_WRONG_ENCODING",
		"the text is not in the encoding that was assumed; for a CSV from Russian Excel set charset to windows-1251")
	faultXMLEncoding = problem.Fault("CHESSBOARD_WRONG_XML_ENCODING",
		`the text is not in the encoding that the feed declares; save it as UTF-8, or start it with <?xml version="1.0" encoding="windows-1251"?>`)
	faultGrid = problem.Fault("CHESSBOARD_SHEET_IS_A_GRID",
		`the sheet is drawn as a grid, with units side by side; a list with one row for each unit is needed, under a header like "Корпус, № квартиры, Этаж, Площадь, Цена"`)
	faultNoKey = problem.Fault("CHESSBOARD_NO_NUMBER_COLUMN",
		`no column identifies a flat: add one with its number or id, or name one, as in column "Код=number"`)
	faultNoHeader = problem.Fault("CHESSBOARD_NO_HEADER", `none of the first %d rows is a header, like "Корпус, № квартиры, Этаж, Площадь, Цена"; `+
		`name unusual headings, as in column "Код=number". The formats are XLSX, CSV and the Yandex, CIAN, Domclick, Profitbase and Avito feeds`, maxTitleRows).
		WithParam("limit", maxTitleRows)

	askCharset = Ask{Option: "charset", Choices: []string{"windows-1251", "koi8-r", "ibm866", "x-mac-cyrillic", "utf-16le", "utf-8"}}
)

func faultBroken(format, reason string) problem.Cause {
	return problem.Fault("CHESSBOARD_FILE_BROKEN", "the file is not sound %s: %s", format, reason).WithParam("format", format).WithParam("reason", reason)
}

func faultUnknownFeed(root string) problem.Cause {
	return problem.Fault("CHESSBOARD_UNKNOWN_FEED",
		"<%s> starts no known feed: Yandex and Profitbase have <realty-feed>, CIAN <feed>, Domclick <complexes> and Avito <Ads>", root).WithParam("element", root)
}

func faultNoOffers(path string) problem.Cause {
	return problem.Fault("CHESSBOARD_UNKNOWN_FEED_LAYOUT", "this looks like a unit, but the format has its units at %s", path).WithParam("path", path)
}

func faultNoComplex(name string, named []string) problem.Cause {
	return problem.Fault("CHESSBOARD_NO_SUCH_COMPLEX", "the file has no complex %q; it names %q", name, named).WithParam("name", name)
}

// Faults of columns and headings.

func faultRivals(field Field, names []string) problem.Cause {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return problem.Fault("CHESSBOARD_WHICH_COLUMN", "both %s can be the %s; say which it is, as in column %q",
		strings.Join(quoted, " and "), field, names[0]+"="+field.String()).WithParam("field", field.String()).WithParam("columns", names)
}

func faultLooksLike(field Field, name string) problem.Cause {
	return problem.Fault("CHESSBOARD_COLUMN_LOOKS_LIKE", "this column looks like the %s; say whether it is, with column %q or %q",
		field, name+"="+field.String(), name+"=ignore").WithParam("field", field.String())
}

func faultHeading(text string) problem.Cause {
	return problem.Fault("CHESSBOARD_UNCLEAR_HEADING", "%q may say something about the units below it; say what, as in heading %q, or %q",
		text, text+"=building", text+"=ignore").WithParam("text", text)
}

func askHeading(text string) Ask {
	return Ask{Option: "heading", Prefix: text + "=", Open: true, Choices: append(append(
		[]string{"building", "section", "ignore"}, contracts.UnitFlat.Values()...), contracts.AvailabilityOnSale.Values()...)}
}

// Faults of rows.
var (
	faultNoNumber  = problem.Fault("CHESSBOARD_NO_NUMBER", "the unit has neither a number nor an id")
	faultWideRow   = problem.Fault("CHESSBOARD_ROW_TOO_WIDE", "the row has more cells than the header; put a value that holds the separator in double quotes")
	faultOpenQuote = problem.Fault("CHESSBOARD_QUOTE_NOT_CLOSED", "a double quote is not closed, so the next rows fall into this cell")
	faultDate      = problem.Fault("CHESSBOARD_VALUE_IS_A_DATE",
		"this value has been turned into a date; in the spreadsheet, format its column as text or as a number, and enter the values again")
	faultLongName = problem.Fault("TOO_LONG", "longer than %d characters", domain.MaxName).WithParam("limit", domain.MaxName)
	faultFloor    = problem.Fault("CHESSBOARD_BAD_FLOOR", "expected one floor, as a whole number from %d to %d", domain.MinFloor, domain.MaxFloor).
			WithParam("min", domain.MinFloor).WithParam("max", domain.MaxFloor)
	faultRooms = problem.Fault("CHESSBOARD_BAD_ROOMS", "expected up to %d rooms, written like 2, 2к, 3-комн., студия or %s", domain.MaxRooms, freePlan).
			WithParam("max", domain.MaxRooms)
	faultArea = problem.Fault("CHESSBOARD_BAD_AREA", "expected square metres, above 0 and up to %d, written like 65,5", domain.MaxArea).
			WithParam("max", domain.MaxArea)
	faultNoArea = explained(faultArea, "a price per square metre needs the area in the same row")
	faultPrice  = problem.Fault("CHESSBOARD_BAD_PRICE", "expected roubles, from 0 to %d, written like 9 792 550,50", maxRoubles).
			WithParam("max", maxRoubles)
	faultScientific = problem.Fault("CHESSBOARD_PRICE_LOST_DIGITS",
		"a price in scientific notation has lost digits; in the spreadsheet, format the column as a number and save the file again")
	faultEmptyStatus = problem.Fault("CHESSBOARD_EMPTY_STATUS", `a new unit needs a status; fill it in, or say what an empty one means, as in status "=OnSale"`)
)

const maxRoubles = int64(domain.MaxPriceKopecks / 100)

func faultEitherWay(text string) problem.Cause {
	whole, rest := text[:len(text)-4], text[len(text)-3:]
	return problem.Fault("CHESSBOARD_AMBIGUOUS_NUMBER", "this can be thousands or a fraction; write %s%s or %s,%s0", whole, rest, whole, rest).
		WithParam("thousands", whole+rest).WithParam("fraction", whole+","+rest+"0")
}

func faultNewNeeds(field, phrase string) problem.Cause {
	return problem.Fault("CHESSBOARD_NEW_UNIT_NEEDS", "the project has no such unit yet, and a new one needs %s", phrase).WithParam("field", field)
}

func faultStatus(text string) problem.Cause {
	return problem.Fault("CHESSBOARD_UNKNOWN_STATUS",
		"unknown status; map it to OnSale, Reserved, SoldElsewhere or Withdrawn, as in status %q", text+"=Reserved").WithParam("text", text)
}

func askStatus(text string) Ask {
	return Ask{Option: "status", Prefix: text + "=", Choices: contracts.AvailabilityOnSale.Values()}
}

func faultKind(text string) problem.Cause {
	return problem.Fault("CHESSBOARD_UNKNOWN_KIND", "unknown kind of unit; map it, as in kind %q, or pass such units over with kind %q",
		text+"=Flat", text+"=skip").WithParam("text", text)
}

func askKind(text string) Ask {
	return Ask{Option: "kind", Prefix: text + "=", Choices: append(contracts.UnitFlat.Values(), "skip")}
}

// Warnings.

func warnUnreadPrice(name string, field Field) problem.Cause {
	return problem.Fault("CHESSBOARD_PRICE_COLUMN_UNREAD", "this column has prices and was not read; column %q would take the price from it",
		name+"="+field.String()).WithParam("field", field.String())
}

var (
	warnNote  = problem.Fault("CHESSBOARD_NOTE_UNREAD", "this text stands above some units and was taken for a note; the option heading can give it a meaning")
	warnSheet = problem.Fault("CHESSBOARD_SHEET_UNREAD", "this sheet has a table without a column that identifies a unit, and was not read")
)
