package insight

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
)

// column is the numbers of a table's column or a chart's series.
type column struct {
	name     string
	entries  []entry
	notation page.Notation
}

type entry struct {
	label, text string
	row         int
	// isLabelled is set if the page gives the label.
	isLabelled bool
	page.Number
}

func words(list string) *lazyregexp.Regexp {
	return lazyregexp.New(`(?i)(^|[^\pL])(` + list + `)($|[^\pL])`)
}

var (
	// identifier matches the heading of numbers that name things instead of measuring them.
	identifier = words(`id|ids|#|№|no|nr|num|number|ref|reference|code|zip|postcode|` +
		`postal|phone|tel|mobile|fax|extn?|year|date|day|month|week|rank|position|` +
		`version|build|sku|isbn|ean|pin|port|pid|uid|status|serial|key|index|line|room|floor|lat|latitude|lon|lng|longitude|priority`)
	// record is the heading of a column that identifies what it names.
	record   = lazyregexp.New(`(?i)^(order|invoice|ticket|issue|account|customer|user|item|product|case|job|run|step)$`)
	additive = words(`sales|sold|revenue|income|profit|amount|total|subtotal|` +
		`orders|qty|quantity|count|units|cost|costs|spend|spent|expenses|` +
		`visits|views|clicks|downloads|signups|sessions|requests|errors`)
	notAdditive = words(`avg|average|mean|median|price|rate|ratio|per|unit|` +
		`cumulative|running|balance|ytd|to date|share|margin|growth|change|max|min`)
	totalRow = lazyregexp.New(`(?i)^((grand |sub-?)?totals?|sum|overall|average|avg|mean|` +
		`median|all|gesamt|summe|totale?|totaal|итого|合計|合计)( ?\(.*\))?:?$|^(sub)?total | total:?$`)
	blank = lazyregexp.New(`(?i)^(|[-–—]+|n/?a|null|none)$`)
	// assorted matches the headings of a table in which each row measures something else.
	assorted = lazyregexp.New(`(?i)^(metric|measure|kpi|indicator|statistic|stat|property|setting|parameter|attribute|key|value|line item)s?$`)
)

// columnsOf returns the columns on which arithmetic means something, and
// whether the page gives totals of its own.
func columnsOf(dataset page.Dataset, lang string) (columns []column, totalled bool) {
	isTable := dataset.Source == page.FromTable
	isAssorted := strings.Join(dataset.Columns, "") == "" ||
		slices.ContainsFunc(dataset.Columns[:min(2, len(dataset.Columns))], assorted.MatchString)
	if isTable && isAssorted && direction(cellsOf(dataset.Rows, 0)) == 0 {
		return nil, false
	}
	rows := dataset.Rows
	isTotal := func(row []string) bool { return slices.ContainsFunc(row[:min(2, len(row))], totalRow.MatchString) }
	for len(rows) > 0 && isTotal(rows[len(rows)-1]) {
		rows, totalled = rows[:len(rows)-1], true
	}
	first := 0
	if len(rows) > 0 && isTotal(rows[0]) {
		rows, first, totalled = rows[1:], 1, true
	}
	// Subtotals mean that the rows are not all of one kind.
	if slices.ContainsFunc(rows, isTotal) {
		return nil, true
	}
	labels := labelsOf(dataset)[first:]
	for i := 1; i < len(dataset.Columns); i++ {
		c, ok := readColumn(dataset, rows, labels, i, lang)
		if !ok || isTable && c.identifies() {
			continue
		}
		if isTable && c.endsInItsSum() {
			c.entries, totalled = c.entries[:len(c.entries)-1], true
		}
		columns = append(columns, c)
	}
	return columns, totalled || len(dataset.Footer) > 0
}

func cellsOf(rows [][]string, i int) []string {
	cells := make([]string, len(rows))
	for r, row := range rows {
		cells[r] = row[i]
	}
	return cells
}

// labelsOf names each row by the first column or, where that only counts, by
// the second if it tells the rows apart.
func labelsOf(dataset page.Dataset) []string {
	rows, labels := dataset.Rows, Labels(dataset)
	if dataset.Source != page.FromTable || len(rows) == 0 || len(rows[0]) <= 2 || isNumber(rows[0][1]) ||
		strings.Trim(strings.Join(cellsOf(rows, 0), ""), "0123456789.#") != "" || direction(labels) != 0 {
		return labels
	}
	if names := cellsOf(rows, 1); !slices.Contains(names, "") && len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
		return names
	}
	return labels
}

func isNumber(text string) bool {
	_, byPoint := page.ParseNumber(text, page.DecimalPoint)
	_, byComma := page.ParseNumber(text, page.DecimalComma)
	return byPoint || byComma
}

func readColumn(dataset page.Dataset, rows [][]string, labels []string, i int, lang string) (column, bool) {
	c := column{name: SeriesName(dataset, i), notation: page.DecimalPoint}
	var texts []string
	for r, row := range rows {
		if !blank.MatchString(row[i]) {
			c.entries, texts = append(c.entries, entry{label: labels[r], text: row[i], row: r, isLabelled: row[0] != ""}), append(texts, row[i])
		}
	}
	if len(texts) < 2 {
		return c, false
	}
	if dataset.IsFromLibrary() {
		for j := range c.entries {
			e := &c.entries[j]
			var ok bool
			if e.Number, ok = libraryNumber(e.text); !ok {
				return c, false
			}
			e.text = write(e.Value, e.Number, page.DecimalPoint)
		}
		return c, true
	}
	var ok bool
	if c.notation, ok = page.NotationOf(texts, slices.Concat(rows...), lang); !ok {
		return c, false
	}
	quantities, _ := page.ParseNumbers(texts, c.notation)
	for j, q := range quantities {
		c.entries[j].Number = q
	}
	return c, true
}

// libraryNumber reads a chart's own value, which is written with about as many decimals as a chart shows.
func libraryNumber(text string) (page.Number, bool) {
	const largest = 1e18
	value, err := strconv.ParseFloat(text, 64)
	_, fraction, _ := strings.Cut(strconv.FormatFloat(value, 'f', -1, 64), ".")
	zeros := 0
	if math.Abs(value) < 1 {
		zeros = len(fraction) - len(strings.TrimLeft(fraction, "0"))
	}
	return page.Number{Value: value, Decimals: min(len(fraction), zeros+3)}, err == nil && math.Abs(value) < largest
}

// identifies reports whether a table's column holds ids, years or the like.
func (c column) identifies() bool {
	first := c.entries[0]
	if strings.ContainsFunc(first.Unit(), func(r rune) bool { return unicode.Is(unicode.Sc, r) }) || first.Unit() == "%" {
		return false
	}
	name := strings.NewReplacer("number of", "count", "no. of", "count", "# of", "count").Replace(strings.ToLower(c.name))
	if name == "" || identifier.MatchString(name) || record.MatchString(name) ||
		strings.HasSuffix(c.name, "Id") || strings.HasSuffix(c.name, "ID") {
		return true
	}
	if additive.MatchString(name) {
		return false
	}
	years, counts, codes := true, len(c.entries) > 2, true
	for i, e := range c.entries {
		bare := strings.Trim(e.text, "0123456789") == ""
		years = years && bare && page.IsYear(e.Value)
		counts = counts && bare && math.Abs(e.Value-first.Value) == float64(i)
		codes = codes && bare && len(e.text) >= 4 && len(e.text) == len(first.text)
	}
	return years || counts || codes
}

// endsInItsSum finds a total row whatever it is called.
func (c column) endsInItsSum() bool {
	last := len(c.entries) - 1
	parts := slices.DeleteFunc(slices.Clone(c.entries[:last]), func(e entry) bool { return e.Value == 0 })
	// Small counts add up by chance.
	return len(parts) >= 2 && math.Abs(c.entries[last].Value) >= 20 && math.Abs(sum(parts)-c.entries[last].Value) < 0.005
}

func sum(entries []entry) (total float64) {
	for _, e := range entries {
		total += e.Value
	}
	return total
}

// write gives a result as the column writes its own numbers.
func (c column) write(value float64) string {
	like, about := c.entries[0].Number, ""
	for _, e := range c.entries {
		like.Decimals = max(like.Decimals, e.Decimals)
		if e.Rounded {
			about = "about "
		}
	}
	return about + write(value, like, c.notation)
}
