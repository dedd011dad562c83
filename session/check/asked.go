package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/paging"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// Shown answers the questions that a person asks of a page's lists. A check stays silent
// in doubt; an Answer says that it is in doubt, since the person waits for a yes.
type Shown struct {
	Page    *page.Page
	Content *page.Content
}

// Answer is neither Yes nor No where the page leaves room for both.
type Answer struct {
	Yes, No bool
	// Evidence is part of a sentence, with the values that were read.
	Evidence string
}

// isCalled lets "prices" name the column "Price", and "Price" the column "Price (€) ▲".
func isCalled(label, name string) bool {
	label, _, _ = strings.Cut(label, " (")
	return page.Compare(label, name) >= page.SameWords || slices.Contains(Plurals(page.Fold(label)), page.Fold(name))
}

// Plurals are the ways in which English may spell several of a thing.
func Plurals(noun string) []string {
	return []string{noun + "s", noun + "es", strings.TrimSuffix(noun, "y") + "ies"}
}

func columnCalled(list page.List, name string) int {
	return slices.IndexFunc(list.Columns, func(c page.Column) bool {
		return isCalled(nameOf(c), name) || page.Compare(c.Name, name) >= page.SameWords
	})
}

// Headings gives, for each table with a column of that name, the control that sorts by it.
func (s Shown) Headings(name string) (headings []page.Control) {
	for _, list := range s.Content.Lists {
		if i := columnCalled(list, name); i >= 0 {
			if named := page.Named(s.Page.ControlsOf(list.Columns[i].Controls), nameOf(list.Columns[i]), page.SameWords); len(named) > 0 {
				headings = append(headings, named[0])
			} else if heading, found := headingOf(list.Columns[i], s.Page); found {
				headings = append(headings, heading)
			}
		}
	}
	return headings
}

// Opens reports whether a control opens the record that it stands in.
func (s Shown) Opens(control page.Control) bool {
	for _, list := range s.Content.Lists {
		for _, record := range list.Records {
			if slices.Contains(record.Controls, control.ID) {
				return opensItsRow(control, record, list, s.Page) &&
					(saysOpen.MatchString(control.Name+" "+control.Icon) || page.Compare(control.Name, record.Title) >= page.Starts)
			}
		}
	}
	return false
}

// InOrder answers for each list that has such a column. direction is "ascending", "descending" or, for either, empty.
func (s Shown) InOrder(name, direction string) (answers []Answer) {
	for _, list := range s.Content.Lists {
		if i := columnCalled(list, name); i >= 0 {
			answers = append(answers, s.inOrder(list.Cells(i), direction))
		}
	}
	if answers != nil {
		return answers
	}
	// Cards have no headings, but a price or a date shows what it is.
	for _, list := range s.Content.Lists {
		if claim, isMade := claimOf(name+" ascending", list); isMade && !list.HasHeadings() {
			for _, column := range claim.columns {
				answers = append(answers, s.inOrder(list.Cells(column), direction))
			}
		}
	}
	return answers
}

func (s Shown) inOrder(cells []string, direction string) Answer {
	// Among fewer values, chance may put the last words in order, and those that repeat may be ranks.
	const telling = 7
	o := orderingOf(cells, s.Content.Lang)
	way := ascending
	if direction == "descending" || direction == "" && len(o.breaks(descending)) < len(o.breaks(ascending)) {
		way = descending
	}
	breaks, values, isFew := o.breaks(way), "the values are "+listed(o.cells), !o.isQuantity && o.distinct() < telling
	whole := ordering{cells: o.cells, compare: o.compare[:min(len(o.compare), wholeTextReadings)]}
	switch {
	case o.distinct() < 2:
		return Answer{Evidence: "the list has no two values that differ"}
	case len(o.compare) == 0:
		return Answer{Evidence: values + ", which cannot be compared"}
	case len(breaks) == 0 && isFew && len(whole.breaks(way)) > 0:
		return Answer{Evidence: values + ", which are in order only by a part of their words"}
	case len(breaks) == 0:
		return Answer{Yes: true, Evidence: values}
	case isFew && o.distinct() < len(o.cells) && len(slices.Compact(slices.Clone(o.cells))) == o.distinct() && len(o.breaks(-way)) > 0:
		return Answer{Evidence: values + ", which may be ranks, such as High and Low"}
	}
	return Answer{No: true, Evidence: fmt.Sprintf("%s stands before %s; %s", o.cells[breaks[0]], o.cells[breaks[0]+1], values)}
}

// wholeTextReadings is how many of an ordering's first comparisons take all of a cell's text.
const wholeTextReadings = 3

// AddsUp answers whether a total, given by its label or as an amount, is the sum of a column or, with none named, of the page's lines.
func (s Shown) AddsUp(total, column string) Answer {
	values := valuesOf(s.Content)
	at := s.totalAmong(values, total)
	said := page.Value{Label: "the sum to expect", Text: total}
	if at >= 0 {
		said = values[at]
	} else if footed := s.footOf(total, column); footed != "" {
		said = page.Value{Label: total, Text: footed}
	}
	want, slack, isAmount := amountOf(said.Text)
	if !isAmount {
		return Answer{Evidence: fmt.Sprintf("the page has no one amount called %q", total)}
	}
	claim := said.Label + " is " + said.Text
	if column != "" {
		return s.linesMake(want, claim, column)
	}
	if faults, _ := Try(sumCheck(), Given{Page: s.Page, Content: s.Content}); len(faults) > 0 { // it has its content, so it cannot fail
		return Answer{No: true, Evidence: faults[0].Title}
	}
	first := slices.IndexFunc(values[:max(at, 0)], func(v page.Value) bool { return saysSubtotal.MatchString(v.Label) })
	if first < 0 {
		answer := s.linesMake(want, claim, "")
		isOtherSum := func(v page.Value) bool { return hasCurrency(v.Text) && v.Text != said.Text && !s.isInLines(v.Text) }
		if i := slices.IndexFunc(values, isOtherSum); answer.No && i >= 0 {
			return Answer{Evidence: fmt.Sprintf("%s, but %s %s may be a part of it", answer.Evidence, values[i].Label, values[i].Text)}
		}
		return answer
	}
	base, _, _ := amountOf(values[first].Text)
	answer := s.linesMake(base, values[first].Label+" is "+values[first].Text, "")
	sums := []float64{base}
	for _, part := range values[first+1 : at] {
		if amount, _, isAmount := amountOf(part.Text); isAmount {
			answer.Evidence += fmt.Sprintf("; %s is %s", part.Label, part.Text)
			for i, sum := range slices.Clone(sums) {
				if sums[i] += amount; amount > 0 && !saysFee.MatchString(part.Label) { // a discount may have no sign
					sums = append(sums, sum-amount)
				}
			}
		}
	}
	answer.Evidence += "; " + claim
	if answer.Yes && !slices.ContainsFunc(sums, func(sum float64) bool { return math.Abs(sum-want) <= slack*float64(at-first+1) }) {
		return Answer{Evidence: answer.Evidence + ", so a part is left out or is already in the prices"}
	}
	return answer
}

// totalAmong gives the index of the value with that label, or -1 if there is none or they differ.
func (Shown) totalAmong(values []page.Value, label string) int {
	for _, fits := range []func(string) bool{
		func(other string) bool { return isCalled(other, label) },
		func(other string) bool { return saysTotal.MatchString(label) && saysTotal.MatchString(other) },
	} {
		isTotal := func(v page.Value) bool { return hasDigit(v.Text) && fits(v.Label) }
		if at := slices.IndexFunc(values, isTotal); at >= 0 {
			if slices.ContainsFunc(values, func(v page.Value) bool { return isTotal(v) && v.Text != values[at].Text }) {
				return -1
			}
			return at
		}
	}
	return -1
}

// footOf gives what stands below a column, in a row of totals with that label.
func (s Shown) footOf(label, column string) string {
	for _, list := range s.Content.Lists {
		for _, row := range list.Footer {
			if i := columnCalled(list, column); i >= 0 && slices.ContainsFunc(row, func(cell string) bool { return isCalled(cell, label) }) {
				return row[i]
			}
		}
	}
	return ""
}

func (s Shown) isInLines(text string) bool {
	return slices.ContainsFunc(s.Content.Lists, func(list page.List) bool {
		return slices.ContainsFunc(list.Records, func(r page.Record) bool { return slices.Contains(r.Cells, text) })
	})
}

// linesMake says no only of the one table that could be meant, and only if all of its lines show.
func (s Shown) linesMake(want float64, claim, column string) Answer {
	var answers []Answer
	for _, list := range s.Content.Lists {
		sums := lineSumsOf(list)
		if column != "" {
			sums = lineSums{}
			if i := columnCalled(list, column); i >= 0 {
				if amounts, slack := amountsIn(list, i); amounts != nil {
					sums = lineSums{ways: [][]float64{amounts}, slack: min(slack*float64(len(amounts)+1), 0.5)}
				}
			}
		} else if slices.ContainsFunc(list.Records, func(r page.Record) bool { return saysTotal.MatchString(r.Title) }) {
			continue // a summary, whose total would add up to itself
		}
		if len(sums.ways) == 0 {
			continue
		}
		way := sums.wayTo(want)
		lines := journal.Count(len(list.Records), "line")
		if way >= 0 && !leavesOutQuantities(list, column, sums.ways[way]) {
			return Answer{Yes: true, Evidence: fmt.Sprintf("%s, and so is the sum of %s", claim, lines)}
		}
		isWhole := !sums.isPartial && list.Omitted == 0 && !paging.HasMore(s.Page)
		answer := Answer{
			No:       isWhole && (column != "" || !canPickFrom(list, s.Page) && !isCatalogue(list, s.Page)),
			Evidence: fmt.Sprintf("%s, and the sum of %s is %.2f", claim, lines, sumOf(sums.ways[len(sums.ways)-1])),
		}
		if !answer.No {
			answer.Evidence += ", but it may be about other lines than these"
		}
		answers = append(answers, answer)
	}
	if len(answers) != 1 {
		return Answer{Evidence: fmt.Sprintf("%s, and %d lists have amounts that could be meant", claim, len(answers))}
	}
	return answers[0]
}

// leavesOutQuantities reports whether a way to add up the lines takes their prices alone, where some line has more than one of its thing.
func leavesOutQuantities(list page.List, column string, way []float64) bool {
	quantity := slices.IndexFunc(list.Columns, func(c page.Column) bool { return saysQuantity.MatchString(c.Name) })
	price := slices.IndexFunc(list.Columns, func(c page.Column) bool { return saysPrice.MatchString(c.Name) })
	if column != "" || quantity < 0 || price < 0 {
		return false
	}
	quantities, _ := amountsIn(list, quantity)
	prices, _ := amountsIn(list, price)
	return slices.Equal(way, prices) && slices.ContainsFunc(quantities, func(n float64) bool { return n != 1 })
}
