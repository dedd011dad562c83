package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/peruse/peruse/internal/paging"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func totalCheck() *Check {
	return &Check{
		Kind: "number", Patience: glancePatience, Remembers: true, Page: onChange(judgeTotals),
		Doc: "A total leaves out the quantities or a line, or does not follow when a line changes. Major.",
	}
}

// judgeTotals needs a fault to be of a known shape, since the list need not be what the total is about.
func judgeTotals(p *Pass, c change) {
	if c.awaitsSending() {
		return
	}
	values := valuesOf(c.now)
	allSums := make([]lineSums, len(c.now.Lists))
	for i, list := range c.now.Lists {
		allSums[i] = lineSumsOf(list)
		judgeFooter(p, list)
	}
	for i, list := range c.now.Lists {
		sums := allSums[i]
		if len(sums.ways) == 0 || sums.isPartial || len(list.Records) == 0 || list.Omitted > 0 ||
			paging.HasMore(p.Page) || canPickFrom(list, p.Page) {
			continue
		}
		for _, value := range values {
			amount, _, isAmount := amountOf(value.Text)
			if !isAmount || !hasCurrency(value.Text) ||
				slices.ContainsFunc(list.Records, func(r page.Record) bool { return slices.Contains(r.Cells, value.Label) }) {
				continue
			}
			isTotal := saysTotal.MatchString(value.Label) || saysSubtotal.MatchString(value.Label)
			cause, why, way := "total", "", 0
			if saysSubtotal.MatchString(value.Label) {
				cause = "subtotal"
			}
			switch lost := sums.lineLeftOut(amount, values); {
			case sums.wayTo(amount) >= 0:
				if isTotal {
					p.Uphold(screenOf(p.Page.URL), cause)
				}
			case slices.ContainsFunc(allSums, func(other lineSums) bool { return other.wayTo(amount) >= 0 }):
			case isTotal && sums.prices != nil && math.Abs(sumOf(sums.prices)-amount) <= sums.slack:
				why = "leaves out the quantities"
			case isTotal && lost >= 0 && !hasStates(list) && !isCatalogue(list, p.Page):
				why = "leaves out " + list.Records[lost].Title
			default:
				way = c.wayBefore(list, value)
				if way >= 0 && way < len(sums.ways) {
					why = "no longer adds up"
				}
			}
			if why != "" {
				p.reportList(list, cause, Report{
					Title: fmt.Sprintf("%s %s %s", value.Label, value.Text, why), Severity: journal.Major,
					Evidence: fmt.Sprintf("Expected: %.2f, from %s\nGot: %s", sumOf(sums.ways[way]), listed(rowsOf(list)), value.Text),
					Symptom:  &journal.Symptom{Kind: journal.Shows, Text: value.Text},
				})
				return
			}
		}
	}
}

// judgeFooter is for a total below a column that holds no money. That may also be a mean or a count of
// different things, so it must lack exactly one line, and that must be too large to fit by chance.
func judgeFooter(p *Pass, list page.List) {
	const aboveChance = 10
	if len(list.Footer) != 1 || !slices.ContainsFunc(list.Footer[0], saysTotal.MatchString) ||
		list.Omitted > 0 || paging.HasMore(p.Page) || canPickFrom(list, p.Page) || hasStates(list) {
		return
	}
	for column, text := range list.Footer[0] {
		total, _, isAmount := amountOf(text)
		lines, slack := amountsIn(list, column)
		if !isAmount || hasCurrency(text) || lines == nil || slices.Contains(lines, total) {
			continue
		}
		sums := lineSums{ways: [][]float64{lines}, slack: slack * float64(len(lines)+1)}
		if lost := sums.lineLeftOut(total, nil); lost >= 0 && lines[lost] > aboveChance*sums.slack {
			p.reportList(list, "total of "+list.Columns[column].Name, Report{
				Title: fmt.Sprintf("The total of %s, %s, leaves out %s", list.Columns[column].Name, text, list.Records[lost].Title), Severity: journal.Major,
				Evidence: fmt.Sprintf("Expected: %.12g, from %s\nGot: %s", sumOf(lines), listed(rowsOf(list)), text),
				Symptom:  &journal.Symptom{Kind: journal.Shows, Text: text},
			})
			return
		}
	}
}

// isCatalogue reports whether a list has things to put in a cart, of which a total may be about any few.
func isCatalogue(list page.List, shown *page.Page) bool {
	return slices.ContainsFunc(list.Records, func(r page.Record) bool {
		return slices.ContainsFunc(shown.ControlsOf(r.Controls), addsToCart)
	})
}

// hasStates reports whether one line differs from all others in a word, such as "Cancelled", that may keep it out of a total.
func hasStates(list page.List) bool {
	for column := range list.Columns {
		cells := list.Cells(column)
		if !slices.ContainsFunc(cells, hasDigit) && !areDistinct(cells) && len(slices.Compact(cells)) > 1 {
			return true
		}
	}
	return false
}

// wayBefore gives the way in which a value was the sum of a list before one of its lines was changed, or -1.
// Any other sum that has come or changed, such as a fee for small orders, may be why it is not now.
func (c change) wayBefore(list page.List, value page.Value) int {
	earlier, found := counterpart(list, c.before)
	was, now := valuesOf(c.before), valuesOf(c.now)
	i := slices.IndexFunc(was, func(v page.Value) bool { return v.Label == value.Label })
	if !found || i < 0 || !c.stayed() || len(was) != len(now) || !holdsControl(earlier, c.Operated) || c.has(page.Event.IsHeld) ||
		len(earlier.Records) < 2 || len(earlier.Columns) != len(list.Columns) || slices.Equal(rowsOf(earlier), rowsOf(list)) {
		return -1
	}
	sums := lineSumsOf(earlier)
	amount, _, _ := amountOf(was[i].Text)
	for n, other := range now {
		before, _, _ := amountOf(was[n].Text)
		if n != i && other.Text != was[n].Text && hasCurrency(other.Text) && sums.wayTo(before) < 0 && value.Text != was[i].Text {
			return -1
		}
	}
	return sums.wayTo(amount)
}
