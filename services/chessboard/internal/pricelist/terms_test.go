package pricelist_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pin.example/services/chessboard/internal/pricelist"
)

func TestTitleThatChangesWhatPricesMeanIsAskedAbout(t *testing.T) {
	t.Parallel()
	const header, row = "Номер;Площадь;Цена\n", "1;40;200000\n"
	rows := [][]any{{"Номер", "Площадь", "Цена"}, {1, 40, 200000}}
	flat := func(price string) []string { return units(t, header+"1;40;"+price+"\n", pricelist.Hints{}) }
	for _, c := range []struct {
		choice string
		want   []string
		texts  []string
	}{
		{"pricePerMetre", flat("8000000"), []string{"Цены за м²", "Стоимость указана за 1 кв. м", "Prices per sq m"}},
		{"ignore", flat(""), []string{"Цены в долларах США", "Прайс в евро", "Цены ($)", "Цены в у.е. с оплатой в рублях"}},
		{"skip", nil, []string{"Аренда", "Помещения в аренду", "Цены в месяц", "For rent"}},
	} {
		for _, text := range c.texts {
			for _, file := range []string{text + "\n" + header + row, header + text + "\n" + row, workbook(t, sheet{name: text, rows: rows})} {
				q := question(t, file)
				require.Equal(t, text, q.Value)
				require.ElementsMatch(t, c.want, units(t, file, answer(q, c.choice)), text)
			}
		}
	}
	for _, title := range []string{
		"ЖК Евро", "Квартиры в евро-формате", "Цены в рублях по курсу USD", "Цена за м² от 150 000 руб.", "Продажа и аренда",
		"Помещения с арендаторами", "Ипотека от 20 000 руб. в месяц",
	} {
		require.Equal(t, flat("200000"), units(t, title+"\n"+header+row, pricelist.Hints{}), title)
	}
}

func TestPricePerMetreWithoutAnAreaBlamesTheArea(t *testing.T) {
	t.Parallel()
	hints := answer(question(t, "Цены за м²\nНомер;Площадь;Цена\n1;40;200000\n"), "pricePerMetre")
	for file, column := range map[string]string{
		"Номер;Цена\n1;200000\n2;-\n":           "area",
		"Номер;Площадь;Цена\n1;;200000\n2;;-\n": "Площадь",
	} {
		_, err := read(t, strings.NewReader(file), hints)
		var errs *pricelist.Errors
		require.ErrorAs(t, err, &errs)
		require.Len(t, errs.List, 1)
		require.Equal(t, "CHESSBOARD_BAD_AREA", errs.List[0].Code)
		require.Equal(t, column, errs.List[0].Column)
		require.Empty(t, errs.List[0].Value)
	}
}
