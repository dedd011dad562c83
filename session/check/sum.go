package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/paging"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func sumCheck() *Check {
	return &Check{
		Kind: "number", Patience: glancePatience, Page: onChange(judgeSums),
		Doc: "A line, a subtotal or a total does not add up, however its tax and discounts are counted. Major.",
	}
}

var (
	saysSubtotal = lazyregexp.New(`(?i)^(sub[ -]?total|zwischensumme|sous-total|subtotale|小计|小計)($|[ :(])`)
	saysTotal    = lazyregexp.New(`(?i)^((grand|order|invoice) total|total( due| amount)?|gesamt(summe|betrag)?|summe|totale|合计|合計|总计):?$`)
	saysQuantity = lazyregexp.New(`(?i)^(qty|quantity|units|hours|menge|anzahl|quantité|cantidad|数量)\.?$`)
	saysPrice    = lazyregexp.New(`(?i)^(unit price|price|rate|unit cost|einzelpreis|prix unitaire|precio|单价)$`)
	saysAmount   = lazyregexp.New(`(?i)^(amount|(line |sub ?)?total|betrag|gesamt|montant|importe|金额)$`)
)

// amountOf reads a text that is one sum of money. Its slack is how far rounding may have moved it.
func amountOf(text string) (value, slack float64, ok bool) {
	for _, notation := range []page.Notation{page.DecimalPoint, page.DecimalComma} {
		if n, ok := page.ParseNumber(strings.NewReplacer("- ", "-", "+ ", "").Replace(text), notation); ok &&
			!n.Rounded && n.Decimals < 3 && n.Unit() != "%" {
			return n.Value, math.Pow10(-n.Decimals) * 0.51, true
		}
	}
	return 0, 0, false
}

// amountsIn reads a column in which each cell is a number.
func amountsIn(list page.List, column int) (values []float64, slack float64) {
	for _, cell := range list.Cells(column) {
		value, each, ok := amountOf(cell)
		if !ok {
			return nil, 0
		}
		values, slack = append(values, value), max(slack, each)
	}
	return values, slack
}

// awaitsSending reports whether a sum may be for values that have since been edited, and that the page has yet to be told of.
func (c change) awaitsSending() bool {
	isEdited := func(s Step) bool {
		return (s.Action.Kind == page.Type || s.Action.Kind == page.Select || s.Action.Kind == page.Key) && s.Operated.Row != "" &&
			s.Page.Document == c.Page.Document && s.Before.Text == s.Page.Text
	}
	isSent := func(field page.Control) bool { return field.Editable() && field.Row != "" && field.Submits != "" }
	hasActed := slices.ContainsFunc(c.steps(), func(s Step) bool {
		return !s.Loaded && s.Action.Kind != page.Wait && s.Page.Document == c.Page.Document
	})
	return slices.ContainsFunc(c.steps(), isEdited) || hasActed && slices.ContainsFunc(c.Page.Controls, isSent)
}

func judgeSums(p *Pass, c change) {
	if c.awaitsSending() {
		return
	}
	for _, list := range c.now.Lists {
		judgeLines(p, list)
	}
	values := valuesOf(c.now)
	isSubtotal := func(v page.Value) bool { return saysSubtotal.MatchString(v.Label) }
	if first := slices.IndexFunc(values, isSubtotal); first >= 0 &&
		all(values[first+1:], func(v page.Value) bool { return !isSubtotal(v) || v.Text == values[first].Text }) {
		judgeSubtotal(p, c.now, values[first])
		judgeTotal(p, values, values[first])
	}
}

// judgeLines needs the headings to name all three, and no further number that could be a discount or a tax.
func judgeLines(p *Pass, list page.List) {
	find := func(says *lazyregexp.Regexp) int {
		return slices.IndexFunc(list.Columns, func(c page.Column) bool { return says.MatchString(c.Name) })
	}
	quantity, price, amount := find(saysQuantity), find(saysPrice), find(saysAmount)
	if min(quantity, price, amount) < 0 || len(list.Records) == 0 {
		return
	}
	for i := min(quantity, price) + 1; i < len(list.Columns); i++ {
		if i != quantity && i != price && i != amount && slices.ContainsFunc(list.Cells(i), hasDigit) && i < amount {
			return
		}
	}
	quantities, _ := amountsIn(list, quantity)
	prices, slack := amountsIn(list, price)
	amounts, rounding := amountsIn(list, amount)
	if quantities == nil || prices == nil || amounts == nil {
		return
	}
	var wrong []int
	for i := range amounts {
		if math.Abs(math.Abs(quantities[i]*prices[i])-math.Abs(amounts[i])) > slack*math.Abs(quantities[i])+rounding {
			wrong = append(wrong, i)
		}
	}
	// Where each line is off by the same factor, that is a tax or a currency.
	isScaled := func(i int) bool {
		return math.Abs(amounts[i]/quantities[i]/prices[i]-amounts[0]/quantities[0]/prices[0]) < 0.01
	}
	switch {
	case len(wrong) == 0:
		p.Uphold(screenOf(p.Page.URL), "lines")
	case len(wrong) < len(amounts) || !all(wrong, isScaled):
		cells := list.Records[wrong[0]].Cells
		p.reportList(list, "line", Report{
			Title: fmt.Sprintf("%s × %s comes to %s", cells[quantity], cells[price], cells[amount]), Severity: journal.Major,
			Evidence: fmt.Sprintf("Expected: %.2f.\nGot: %s", quantities[wrong[0]]*prices[wrong[0]], rowsOf(list)[wrong[0]]),
			Symptom:  &journal.Symptom{Kind: journal.Shows, Selector: list.Selector, Text: cells[amount]},
		})
	}
}

// judgeSubtotal is content with any column of money on the page that adds up to it, alone or times a column of counts.
func judgeSubtotal(p *Pass, content *page.Content, subtotal page.Value) {
	want, _, ok := amountOf(subtotal.Text)
	var lines []page.List
	var sum float64
	for _, list := range content.Lists {
		isSummary := slices.ContainsFunc(list.Records, func(r page.Record) bool { return slices.ContainsFunc(r.Cells, saysSubtotal.MatchString) })
		if isSummary || !slices.ContainsFunc(rowsOf(list), hasCurrency) {
			continue
		}
		sums := lineSumsOf(list)
		// Some line may be "Free", or have an old price beside its new one.
		if len(sums.ways) == 0 || sums.isPartial || sums.wayTo(want) >= 0 {
			return
		}
		lines, sum = append(lines, list), sumOf(sums.ways[len(sums.ways)-1])
	}
	// Cards beside a subtotal may be a catalogue, so only a table's are surely its lines.
	if !ok || len(lines) != 1 || lines[0].Kind != page.Table || lines[0].Omitted > 0 ||
		paging.HasMore(p.Page) || canPickFrom(lines[0], p.Page) {
		return
	}
	p.reportList(lines[0], "subtotal", Report{
		Title: fmt.Sprintf("The subtotal is %s, and its lines add up to %.2f", subtotal.Text, sum), Severity: journal.Major,
		Evidence: fmt.Sprintf("Expected: %.2f, from %s\nGot: %s", sum, listed(rowsOf(lines[0])), subtotal.Text),
		Symptom:  &journal.Symptom{Kind: journal.Shows, Text: subtotal.Text},
	})
}

var saysFee = lazyregexp.New(`(?i)^(shipping|delivery|postage|versand(kosten)?|livraison|envío|运费)( (fee|cost|charge)s?)?$`)

// isFee reports whether a number is just that of a cost which no total may leave out, as it may a tax that prices include.
func isFee(number string, values []page.Value) bool {
	about := slices.DeleteFunc(slices.Clone(values), func(v page.Value) bool { return !slices.Contains(page.NumbersIn(v.Text), number) })
	return len(about) > 0 && all(about, func(v page.Value) bool {
		_, _, isAmount := amountOf(v.Text)
		return isAmount && saysFee.MatchString(v.Label) && !strings.ContainsAny(v.Text, "-−(")
	})
}

// judgeTotal reads the sums between the subtotal and the total from the page's text, whatever their markup.
func judgeTotal(p *Pass, values []page.Value, subtotal page.Value) {
	const mostParts = 7
	totals := slices.DeleteFunc(slices.Clone(values), func(v page.Value) bool { return !saysTotal.MatchString(v.Label) })
	if len(totals) == 0 {
		return
	}
	total, text := totals[len(totals)-1], page.FoldPhrase(p.Page.Text)
	from, to := strings.LastIndex(text, page.FoldPhrase(subtotal.Label)), strings.LastIndex(text, page.FoldPhrase(total.Text))
	want, slack, isTotal := amountOf(total.Text)
	base, _, isSubtotal := amountOf(subtotal.Text)
	if !isTotal || !isSubtotal || from < 0 || to < from {
		return
	}
	_, between, _ := strings.Cut(text[from:to], page.FoldPhrase(subtotal.Text))
	parts := page.NumbersIn(between)
	if len(parts) > mostParts {
		return
	}
	sums := []float64{base}
	for _, part := range parts {
		value, _ := page.FirstNumber(part) // it was found as one
		isRate := strings.Contains(between, part+"%") || strings.Contains(between, part+" %")
		for i, sum := range slices.Clone(sums) {
			switch {
			case isRate:
				sums = append(sums, sum*(1+value/100), sum*(1-value/100))
			case isFee(part, values):
				sums[i] += value
			default:
				sums = append(sums, sum+value, sum-value)
			}
		}
	}
	if slices.ContainsFunc(sums, func(sum float64) bool { return math.Abs(max(sum, 0)-want) <= slack*float64(len(parts)+2) }) {
		p.Uphold(screenOf(p.Page.URL), "total")
		return
	}
	p.reportList(page.List{}, "total", Report{
		Title: fmt.Sprintf("The total of %s does not follow from the subtotal of %s", total.Text, subtotal.Text), Severity: journal.Major,
		Evidence: fmt.Sprintf("Expected: %s with any of %s added or taken off.\nGot: %s", subtotal.Text, listed(parts), total.Text),
		Symptom:  &journal.Symptom{Kind: journal.Shows, Text: total.Text},
	})
}

// canPickFrom reports whether a sum may be about only the lines that are ticked.
func canPickFrom(list page.List, shown *page.Page) bool {
	return slices.ContainsFunc(list.Records, func(r page.Record) bool {
		return slices.ContainsFunc(shown.ControlsOf(r.Controls), func(c page.Control) bool { return c.Role == "checkbox" || c.Role == "radio" })
	})
}

// valuesOf adds the rows below a table that hold a label and a value.
func valuesOf(content *page.Content) []page.Value {
	values := slices.Clone(content.Values)
	for _, list := range content.Lists {
		for _, row := range list.Footer {
			if cells := slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" }); len(cells) == 2 {
				values = append(values, page.Value{Label: strings.TrimSuffix(cells[0], ":"), Text: cells[1]})
			}
		}
	}
	return values
}
