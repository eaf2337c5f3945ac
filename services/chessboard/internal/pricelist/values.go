package pricelist

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pin.example/libs/platform/problem"
	"pin.example/services/chessboard/internal/domain"
)

// cell is a tidy value.
type cell struct {
	text string
	// typed marks a number from a workbook, whose point is always decimal.
	typed bool
	// date marks a number that a workbook shows as a date.
	date bool
	// scale and perMetre multiply a price, if they are not 0.
	scale, perMetre float64
}

// record is a unit's cells by field.
type record [fieldCount]cell

var (
	noValue   = []string{"-", "–", "—", "н/д", "n/a", "na", "null", "нет"}
	onRequest = regexp.MustCompile(`^(цена |стоимость |price )?(по запросу|договорная|on request|upon request)$`)
)

// sortOut moves the values that plainly belong to another field than their column's: "1К" under
// Тип, "кладовая" under Комнат, "продано" under Цена.
func (o Options) sortOut(found *record) {
	if text := found[Kind].text; text != "" && isLayout(found[Kind]) {
		if _, mapped := o.kinds[ownWords(text)]; !mapped {
			found[Kind].text = cmp.Or(layoutRooms(text, markedLayout, describedLayout), text)
			found[Kind], found[Rooms] = cell{text: "квартира"}, cmp.Or(found[Rooms], found[Kind])
		}
	}
	if text := found[Rooms].text; text != "" && !startsWithDigit(text) && !statesRooms(text) {
		if kind, known := meaning(text, o.kinds, kindWords); known && kind != "" {
			found[Kind], found[Rooms] = cmp.Or(found[Kind], found[Rooms]), cell{}
		}
	}
	if text := found[Price].text; text != "" && !startsWithDigit(text) {
		if status, known := meaning(text, o.statuses, statusWords); known {
			// Two statuses that disagree leave the word where it is refused.
			if stated, _ := meaning(found[Status].text, o.statuses, statusWords); found[Status].text == "" || stated == status {
				found[Status], found[Price] = found[Price], cell{}
			}
		}
	}
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

func (r *reader) parse(row *Row, field Field, c cell) {
	text := domain.Fold(c.text)
	var known bool
	var err error
	switch {
	case strings.ContainsRune(text, utf8.RuneError) && r.list.Format == CSV:
		r.errs.Ask(row.Note(field, c.text), faultEncoding, askCharset)
	case strings.ContainsRune(text, utf8.RuneError) && r.list.Format.IsFeed():
		err = faultXMLEncoding
	case strings.ContainsRune(text, utf8.RuneError):
		err = faultBroken("XLSX", "the text has lost letters")
	case c.date || dateText.MatchString(text):
		err = faultDate
	case field == Kind:
		if row.Kind, known = meaning(c.text, r.options.kinds, kindWords); !known {
			r.errs.Ask(row.Note(field, c.text), faultKind(short(c.text)), askKind(short(c.text)))
		}
	case field == Status:
		if row.Availability, known = meaning(c.text, r.options.statuses, statusWords); !known {
			r.errs.Ask(row.Note(field, c.text), faultStatus(short(c.text)), askStatus(short(c.text)))
		}
	case field == PricePerMetre && row.Area == 0 && !slices.Contains(noValue, text):
		// The price itself may be right, so the error is the area's.
		r.errs.Add(row, Area, "", faultNoArea)
	default:
		err = row.set(field, text, c)
	}
	if cause, failed := errors.AsType[problem.Cause](err); failed {
		r.errs.Add(row, field, c.text, cause)
	}
}

// set takes a cell and its folded text. Fields come in their order, so the area is known before a price.
func (r *Row) set(field Field, text string, c cell) (err error) {
	if slices.Contains([]Field{Floor, Rooms, Area, Price, PricePerMetre}, field) && slices.Contains(noValue, text) {
		return nil
	}
	switch field {
	case ExternalID:
		if c.text != "0" { // Feeds write 0 for an id that they lack.
			r.ExternalID, err = name(c.text)
		}
	case Building:
		r.Building, err = name(c.text)
	case Section:
		r.Section, err = name(c.text)
	case Number:
		r.Number, err = name(c.text)
	case Floor:
		r.Floor, err = floor(text)
		r.HasFloor = true
	case Rooms:
		r.Rooms, err = rooms(text)
		r.hasRooms = true
	case Area:
		r.Area, err = area(text, c)
	case Price, PricePerMetre:
		if field == PricePerMetre {
			c.perMetre = r.Area
		}
		if r.onRequest = !startsWithDigit(text) && onRequest.MatchString(text); !r.onRequest {
			r.PriceKopecks, err = price(text, c)
		}
	default:
	}
	return err
}

func name(text string) (string, error) {
	if utf8.RuneCountInString(text) > domain.MaxName {
		return "", faultLongName
	}
	return text, nil
}

var (
	floorValue = regexp.MustCompile(`^(?:этаж )?([-+]?\d{1,3})(?:[.,]0+)?(?:-?й)?(?: ?(?:этаж|эт\.?))?(?: ?(?:/|из) ?\d{1,3})?$`)
	// roomsValue is a count with marks on either side: 2, Е2, 2к+, 1-но комнатная, 3 bedrooms.
	roomsValue = regexp.MustCompile(`^(?:(?:квартира|апартаменты?|евро|euro|[еeкk])[- ]?)*(\d{1,2})(?:[.,]0+)?\+?(?:[- ]?(?:[уе]?х|x|н[оа]|ти|ми))?` +
		`(?:[-. ]*(?:к|k|е|e|с|s|ккв|кк|кв|евро|euro|ком|комн|комнат[а-я]*|квартир[аы]|апартаменты?|rooms?|bed(?:room)?s?|br)\.?| ?\(евро\))*\+?(?: и более)?$`)
	roomsInWords = regexp.MustCompile(`^(?:евро ?)?(?:(одн[оу])|(дву)|(тре)|(четыре)|(пяти)|(шести))х? ?(?:комн[а-я]*|шк[аи])(?: квартир[аы])?$`)
	studio       = regexp.MustCompile(`^((квартир[аы]|апартаменты?|евро|смарт) ?)?(студи[яи]|студ|ст|с|са|studios?|st)( апартаменты?)?$`)

	freePlans = []string{freePlan, "свободная", "своб планировка", "св планировка", "сп", "open plan", "free plan"}
)

const freePlan = "свободная планировка"

func floor(text string) (int, error) {
	if match := floorValue.FindStringSubmatch(strings.Replace(text, "−", "-", 1)); match != nil {
		if n, _ := strconv.Atoi(match[1]); n >= domain.MinFloor && n <= domain.MaxFloor {
			return n, nil
		}
	}
	return 0, faultFloor
}

func rooms(text string) (*int, error) {
	if match := roomsValue.FindStringSubmatch(text); match != nil {
		if n, _ := strconv.Atoi(match[1]); n <= domain.MaxRooms {
			return &n, nil
		}
	}
	text = words(text)
	if match := roomsInWords.FindStringSubmatch(text); match != nil {
		return new(1 + slices.IndexFunc(match[1:], func(word string) bool { return word != "" })), nil
	}
	switch {
	case studio.MatchString(text):
		return new(0), nil
	case slices.Contains(freePlans, text):
		return nil, nil
	}
	return nil, faultRooms
}

// notOnlyRooms also fits a flat's number, a building or a layout's code.
var notOnlyRooms = regexp.MustCompile(`^((квартира|апартаменты?|[кk])[- ]?)?[\d.,+]+$|^(с|свободная)$`)

// statesRooms reports whether the text is a count of rooms under any heading.
func statesRooms(text string) bool {
	text = domain.Fold(text)
	_, err := rooms(text)
	return err == nil && !notOnlyRooms.MatchString(text)
}
