package check

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func detailCheck() *Check {
	return &Check{
		Kind: "number", Patience: glancePatience, Remembers: true, Page: onChange(judgeDetail),
		Doc: "A record's page shows another amount of money than its row in the list does, under the same label. Major.",
	}
}

func judgeDetail(p *Pass, c change) {
	for list, i := range c.openedRows() {
		record := list.Records[i]
		if !c.Loaded || !slices.ContainsFunc(c.now.Headings, func(text string) bool { return page.Compare(text, record.Title) >= page.Holds }) {
			continue
		}
		for column, cell := range record.Cells {
			label := list.Columns[column].Name
			if money := moneyAmong(c.now.Values); label == "" && len(money) == 1 &&
				utf8.RuneCountInString(strings.Map(keepCurrency, rowsOf(list)[i])) == 1 {
				label = money[0].Label // a card's one sum has no label
			}
			at := slices.IndexFunc(c.now.Values, func(v page.Value) bool { return page.Compare(v.Label, label) >= page.SameWords })
			listed, slack, isAmount := amountOf(cell)
			if at < 0 || !isAmount || !hasCurrency(cell) || strings.Map(keepCurrency, c.now.Values[at].Text) != strings.Map(keepCurrency, cell) {
				continue
			}
			isSame := func(number string) bool {
				value, rounding, _ := amountOf(number)
				return math.Abs(math.Abs(value)-math.Abs(listed)) <= max(slack, rounding)
			}
			if slices.ContainsFunc(page.NumbersIn(p.Page.Text), isSame) {
				p.Uphold(screenOf(p.Page.URL), label)
			} else if _, _, isAmount := amountOf(c.now.Values[at].Text); isAmount {
				p.Report(Report{
					Cause: []string{screenOf(p.Page.URL), label}, Severity: journal.Major,
					Title:    fmt.Sprintf("The %s of %s is %s in the list and %s on its page", label, record.Title, cell, c.now.Values[at].Text),
					Evidence: fmt.Sprintf("Expected: %s, as on %s\nGot: %s", cell, c.Before.URL, c.now.Values[at].Text),
					Symptom:  &journal.Symptom{Kind: journal.Shows, Text: c.now.Values[at].Text},
				})
			}
		}
	}
}

func keepCurrency(r rune) rune {
	if unicode.Is(unicode.Sc, r) {
		return r
	}
	return -1
}

func moneyAmong(values []page.Value) []page.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v page.Value) bool { return !hasCurrency(v.Text) })
}
