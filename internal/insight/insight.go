// Package insight computes what can safely be said of the data that a page
// showed. Where a number has two readings, or arithmetic on it would mean
// nothing, it says nothing.
package insight

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
)

// Insight is what was computed of one column or series, as plain text.
type Insight struct {
	// Subject is empty for a chart's only series, if that has no name.
	Subject string
	Text    string
	// Trend draws a series over time in block characters, or is empty.
	Trend string
	// Change is the sentence of Text that gives Growth, the relative change
	// from the first to the last in time. It is empty without one.
	Change string
	Growth float64
}

// Of computes the extremes, change, total and shares of a table or chart, each
// where it has a meaning. lang is the page's language.
func Of(dataset page.Dataset, lang string) []Insight {
	columns, totalled := columnsOf(dataset, lang)
	var insights []Insight
	for _, c := range columns {
		insight := Insight{Subject: c.name}
		sentences := []string{c.extremes()}
		if timeline := c.inTimeOrder(dataset); !isWhole(dataset) && timeline != nil && dataset.Omitted == 0 {
			sentences = slices.Insert(sentences, 0, c.change(timeline, &insight))
		}
		if isWhole(dataset) && dataset.Omitted == 0 {
			sentences = []string{cmp.Or(c.shares(), c.extremes())}
		} else if !totalled && c.addsUp(dataset) {
			sentences = append(sentences, c.total(dataset))
		}
		if dataset.Omitted > 0 {
			sentences = append(sentences, fmt.Sprintf("This covers only the %d rows that were read.", len(dataset.Rows)))
		}
		insight.Text = strings.Join(sentences, " ")
		insights = append(insights, insight)
	}
	if len(columns) == 2 && dataset.OneScale {
		if text := lead(columns[0], columns[1]); text != "" {
			insights = append(insights, Insight{Text: text})
		}
	}
	return insights
}

// SeriesName is the heading of column i, or a name for a chart's series that has none.
func SeriesName(dataset page.Dataset, i int) string {
	if dataset.Columns[i] == "" && i > 0 && dataset.Source != page.FromTable && len(dataset.Columns) > 2 {
		return "Series " + string(rune('A'+i-1))
	}
	return dataset.Columns[i]
}

// Value is one of a dataset's values as a reader should see it.
func Value(dataset page.Dataset, text string) string {
	if q, ok := libraryNumber(text); ok && dataset.IsFromLibrary() {
		return write(q.Value, q, page.DecimalPoint)
	}
	return text
}

var fraction = lazyregexp.New(`^([1-9]\d*|0) ?/ ?([1-9]\d*)$`)

// Share gives a figure such as 160/200 as a percentage. It is empty for any
// other, and for one that may be a date.
func Share(figure page.Figure) string {
	match := fraction.FindStringSubmatch(figure.Value)
	if match == nil {
		return ""
	}
	parts, ok := page.ParseNumbers(match[1:], page.DecimalPoint)
	if !ok || parts[0].Value > parts[1].Value || parts[0].Value <= 12 && parts[1].Value != 100 ||
		parts[1].Value <= 31 || page.IsYear(parts[1].Value) && parts[1].Value != 2000 ||
		words("pressure|bp").MatchString(figure.Label) {
		return ""
	}
	return percent(parts[0].Value/parts[1].Value, page.DecimalPoint)
}

func byValue(a, b entry) int { return cmp.Compare(a.Value, b.Value) }

func (c column) extremes() string {
	low, high := slices.MinFunc(c.entries, byValue), slices.MaxFunc(c.entries, byValue)
	if low.Value == high.Value {
		return fmt.Sprintf("Always %s.", low.text)
	}
	return fmt.Sprintf("Highest %s (%s), lowest %s (%s).", high.text, c.holders(high), low.text, c.holders(low))
}

// holders names the rows that have an entry's value.
func (c column) holders(of entry) string {
	var labels []string
	for _, e := range c.entries {
		if e.Value == of.Value {
			labels = append(labels, e.label)
		}
	}
	// A position on a numeric axis would read as another value.
	if q, ok := page.ParseNumber(labels[0], page.DecimalPoint); ok && !page.IsYear(q.Value) {
		labels[0] = "at " + labels[0]
	}
	if len(labels) > 2 {
		return fmt.Sprintf("%s and %d others", labels[0], len(labels)-1)
	}
	return strings.Join(labels, " and ")
}

// inTimeOrder returns the entries oldest first, or nil if they are no series in time.
func (c column) inTimeOrder(dataset page.Dataset) []entry {
	// Dated rows with words in them, such as orders, are events and not one thing over time.
	if slices.ContainsFunc(dataset.Rows[0][1:], func(cell string) bool {
		return dataset.Source == page.FromTable && !blank.MatchString(cell) && !isNumber(cell)
	}) {
		return nil
	}
	var labels []string
	for _, e := range c.entries {
		// An axis may label only some of its points.
		if dataset.Source != page.FromSVG || e.isLabelled {
			labels = append(labels, e.label)
		}
	}
	timeline := slices.Clone(c.entries)
	switch direction(labels) {
	case 0:
		return nil
	case -1:
		slices.Reverse(timeline)
	}
	return timeline
}

func (c column) change(timeline []entry, insight *Insight) string {
	const longestTrend = 60
	first, last := timeline[0], timeline[len(timeline)-1]
	low, high := slices.MinFunc(timeline, byValue).Value, slices.MaxFunc(timeline, byValue).Value
	if blocks := []rune("▁▂▃▄▅▆▇█"); high > low && len(timeline) > 2 && len(timeline) <= longestTrend {
		for _, e := range timeline {
			insight.Trend += string(blocks[int(math.Round((e.Value-low)/(high-low)*float64(len(blocks)-1)))])
		}
	}
	span := fmt.Sprintf("from %s (%s) to %s (%s).", first.text, first.label, last.text, last.label)
	difference, verb := last.Value-first.Value, "Up"
	switch {
	case difference == 0:
		return "Unchanged " + span
	case difference < 0:
		verb = "Down"
	}
	// A change in percent of a percentage, a temperature or a loss would mislead.
	if unit := first.Unit(); first.Value <= 0 || last.Value < 0 || unit == "%" || strings.HasPrefix(unit, "°") {
		return verb + " " + span
	}
	insight.Growth = difference / first.Value
	if first.Rounded || last.Rounded {
		verb += " about"
	}
	insight.Change = fmt.Sprintf("%s %s, %s", verb, percent(math.Abs(insight.Growth), c.notation), span)
	return insight.Change
}

// addsUp goes by the name, since prices and rates look like amounts.
func (c column) addsUp(dataset page.Dataset) bool {
	name := c.name
	if dataset.Source != page.FromTable {
		// A chart called "Total users" usually draws a running total.
		name += " " + dataset.Title
		if words("total").MatchString(name) || !slices.Contains([]string{"bar", "column", "horizontalbar"}, dataset.Form) {
			return false
		}
	}
	return additive.MatchString(name) && !notAdditive.MatchString(name) && c.entries[0].Unit() != "%" && dataset.Omitted == 0
}

func (c column) total(dataset page.Dataset) string {
	noun := "values"
	if dataset.Source == page.FromTable {
		noun = "rows"
	}
	total := sum(c.entries)
	text := fmt.Sprintf("The %d %s shown add up to %s", len(c.entries), noun, c.write(total))
	if low, high := slices.MinFunc(c.entries, byValue), slices.MaxFunc(c.entries, byValue); low.Value >= 0 && low.Value < high.Value {
		text += fmt.Sprintf(", of which the highest is %s", percent(high.Value/total, c.notation))
	}
	return text + "."
}

func (c column) shares() string {
	const listed = 6
	total := sum(c.entries)
	if total <= 0 || slices.MinFunc(c.entries, byValue).Value < 0 {
		return ""
	}
	entries := slices.Clone(c.entries)
	slices.SortStableFunc(entries, func(a, b entry) int { return byValue(b, a) })
	var parts []string
	for _, e := range entries[:min(len(entries), listed)] {
		parts = append(parts, e.label+" "+percent(e.Value/total, c.notation))
	}
	if len(entries) > listed {
		parts = append(parts, "the rest "+percent(sum(entries[listed:])/total, c.notation))
	}
	return fmt.Sprintf("Shares of the total of %s: %s.", c.write(total), strings.Join(parts, ", "))
}

// lead compares two series point by point.
func lead(a, b column) string {
	if len(a.entries) < 3 || !slices.EqualFunc(a.entries, b.entries, func(x, y entry) bool { return x.row == y.row }) {
		return ""
	}
	var ahead, behind int
	for i, e := range a.entries {
		switch byValue(e, b.entries[i]) {
		case 1:
			ahead++
		case -1:
			behind++
		}
	}
	if behind > ahead {
		a, b, ahead = b, a, behind
	}
	if ahead == 0 {
		return ""
	}
	return fmt.Sprintf("%s is above %s at %d of %d points.", a.name, b.name, ahead, len(a.entries))
}
