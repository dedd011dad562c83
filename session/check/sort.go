package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/paging"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

func sortCheck() *Check {
	return &Check{
		Kind: "sort", Patience: glancePatience, Remembers: true, Page: onChange(judgeSorts), Probes: onContent(proposeSorts),
		Doc: "A list is not in the order that a heading or a choice such as \"Price: low to high\" claims, " +
			"under any sensible reading of its values. Minor.",
	}
}

// sortClaim is the app's word that a list is sorted by one of some columns.
type sortClaim struct {
	list    page.List
	columns []int
	by      string
	// direction is 0 where either will do.
	direction int
	// isWeak is set where the app may mean another order, so that only the order of the text counts against it.
	isWeak bool
	// isLoose is set where the column only follows what is sorted by, so that only the very reverse counts against it.
	isLoose bool
	// spansPages is set if the list is two pages joined.
	spansPages bool
}

func judgeSorts(p *Pass, c change) {
	for _, claim := range slices.Concat(claimsOfHeadings(c), claimsOfChoices(p.Page, c.now), claimsOfMenus(c), claimsOverPages(c)) {
		claim.judge(p, c.now.Lang)
	}
	for _, list := range c.now.Lists {
		earlier, _ := counterpart(list, c.before)
		kept := slices.DeleteFunc(rowsOf(earlier), notAmong(rowsOf(list)))
		column := c.pressedHeading(earlier)
		judgeReversal(p, c, list, earlier)
		isReordered := len(kept) == len(list.Records) && len(kept) > 2 && !slices.Equal(kept, rowsOf(list))
		if column >= 0 && isReordered && len(kept) < len(earlier.Records) &&
			!paging.HasMore(p.Page) && !paging.HasMore(c.Before) && list.Omitted == 0 {
			isLost := notAmong(titlesOf(list))
			lost := slices.DeleteFunc(titlesOf(earlier), func(title string) bool { return !isLost(title) })
			p.reportList(list, "loses", Report{
				Title:    fmt.Sprintf("Sorting by %s loses rows", earlier.Columns[column].Name),
				Evidence: fmt.Sprintf("Expected: the same %d rows.\nGot: %d, without %s", len(earlier.Records), len(kept), listed(lost)),
				Symptom:  symptomOf(earlier, list),
			})
		}
	}
}

// judgeReversal is for a second press of a heading, which the app has taken for another order than the first.
func judgeReversal(p *Pass, c change, list, earlier page.List) {
	column, n := c.pressedHeading(earlier), len(c.history)
	if column < 0 || n < 2 || !slices.Equal(rowsOf(list), rowsOf(earlier)) ||
		!c.asksAnew() || c.history[n-1].Operated.Locator != c.Operated.Locator { // each column may have a toggle of that name
		return
	}
	first, _ := counterpart(list, c.history[n-2].Shown())
	o := orderingOf(list.Cells(column), c.now.Lang)
	if o.distinct() < 3 || slices.Equal(rowsOf(first), rowsOf(list)) || min(len(o.breaks(ascending)), len(o.breaks(descending))) > 0 {
		return
	}
	p.reportList(list, lettersOf(list.Columns[column].Name), Report{
		Title:    fmt.Sprintf("Sorting by %s again does not reverse the order", list.Columns[column].Name),
		Evidence: "Expected: the reverse order.\nGot, both times: " + listed(o.cells),
		Symptom:  &journal.Symptom{Kind: journal.OutOfOrder, Selector: list.Selector, Text: o.cells[0] + "\n" + o.cells[len(o.cells)-1]},
	})
}

// asksAnew reports whether the action has changed the address, or asked the server for something else than the one before it.
func (c change) asksAnew() bool {
	return c.Before != nil && urlshape.Page(c.Before.URL) != urlshape.Page(c.Page.URL) ||
		len(c.Reads) > 0 && len(c.history) > 0 && !slices.Equal(c.Reads, c.history[len(c.history)-1].Reads)
}

// pressedHeading gives the column of a list, as it was before the step, whose heading the step has clicked, or -1.
func (s Step) pressedHeading(list page.List) int {
	return slices.IndexFunc(list.Columns, func(c page.Column) bool {
		return s.Action.Kind == page.Click && slices.Contains(c.Controls, s.Operated.ID)
	})
}

// claimsOverPages joins a page to the one before, if that was in an order which the app had been asked for.
func claimsOverPages(c change) (claims []sortClaim) {
	if !c.turnsOn() || len(c.history) < 2 {
		return nil
	}
	asked := change{Step: c.history[len(c.history)-1], now: c.before, history: c.history[:len(c.history)-1]}
	asked.before = asked.history[len(asked.history)-1].Shown()
	for _, claim := range slices.Concat(claimsOfHeadings(asked), claimsOfChoices(c.Before, c.before), claimsOfMenus(asked)) {
		next, found := counterpart(claim.list, c.now)
		o := orderingOf(claim.list.Cells(claim.columns[0]), c.now.Lang)
		isNew := notAmong(rowsOf(claim.list))
		// Rows of one title, such as their owner, may be in order only among themselves.
		isOfOthers := claim.isWeak && !o.isQuantity && len(slices.Compact(titlesOf(claim.list))) == 1 &&
			len(slices.Compact(slices.Concat(titlesOf(claim.list), titlesOf(next)))) > 1
		if !found || o.distinct() < 4 || len(next.Columns) != len(claim.list.Columns) || isOfOthers || claim.isLoose {
			continue
		}
		for _, direction := range []int{ascending, descending} {
			// A short page has few breaks, but may repeat a row that is not pinned.
			breaks := len(orderingOf(next.Cells(claim.columns[0]), c.now.Lang).breaks(direction))
			isForgotten := breaks > 2 || breaks > 0 && slices.ContainsFunc(rowsOf(next), func(row string) bool {
				return slices.Index(rowsOf(claim.list), row) > 2
			})
			if len(o.breaks(direction)) == 0 && (isForgotten || o.isQuantity && all(rowsOf(next), isNew)) {
				next.Records = slices.Concat(claim.list.Records, next.Records)
				claims = append(claims,
					sortClaim{list: next, columns: claim.columns, by: claim.by + ", over two pages,", direction: direction, spansPages: true})
			}
		}
	}
	return claims
}

// keyNumber is how a heading says which of several keys it is.
var keyNumber = lazyregexp.New(`^\d `)

func nameOf(column page.Column) string { return keyNumber.ReplaceAllString(column.Name, "") }

func claimsOfHeadings(c change) (claims []sortClaim) {
	for _, list := range c.now.Lists {
		sorted := slices.DeleteFunc(slices.Clone(list.Columns), func(column page.Column) bool { return column.Sort == "" })
		earlier, wasThere := counterpart(list, c.before)
		for i, column := range list.Columns {
			claim := sortClaim{list: list, columns: []int{i}, by: nameOf(column)}
			wasPressed := wasThere && c.pressedHeading(earlier) == i
			switch {
			case len(sorted) == 1 && column.Sort != "":
				claim.direction = map[string]int{"ascending": ascending, "descending": descending}[column.Sort]
			case !wasPressed || len(list.Records) != len(earlier.Records) || slices.Equal(rowsOf(list), rowsOf(earlier)) && !c.asksAnew():
				continue
			// The app marks its keys, and the heading's own link has made another column one.
			case column.Sort == "" && earlier.Columns[i].Sort == "" && len(sorted) > 0 && c.Operated.Name == column.Name &&
				c.Before.URL != c.Page.URL && c.Before.Document != c.Page.Document:
			case len(sorted) > 0: // it may have become a second key
				claim.isWeak = !strings.HasPrefix(column.Name, "1 ")
			default:
				claim.isWeak = c.mayHaveUnsorted()
			}
			claims = append(claims, claim)
		}
	}
	return claims
}

// mayHaveUnsorted reports whether the press of a heading may have put the list back into an order of its own, as a third often does.
func (c change) mayHaveUnsorted() bool {
	opened := c.history[len(c.history)-1]
	return opened.Action.Kind != page.Navigate && opened.stayed() || strings.Contains(opened.Page.URL, "?")
}

func hasCurrency(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
}

func (claim sortClaim) judge(p *Pass, lang string) {
	var fault *Report
	for _, column := range claim.columns {
		o := orderingOf(claim.list.Cells(column), lang)
		if len(o.compare) == 0 || o.distinct() < 3 {
			return
		}
		direction := cmp.Or(claim.direction, o.directionAsText())
		if direction == 0 && len(o.breaks(descending)) < len(o.breaks(ascending)) {
			direction = descending
		}
		direction = cmp.Or(direction, ascending)
		breaks, isReversed := o.breaks(direction), len(o.breaks(-direction)) == 0
		asText := o.directionAsText() != 0 && !isReversed
		switch excuse := o.excuse(breaks, claim.list, column); {
		case len(breaks) == 0 || isReversed && claim.direction == 0:
			p.Uphold(screenOf(p.Page.URL), claim.list.Shape)
			return
		case !asText && claim.isWeak, claim.isLoose && !isReversed:
			return
		case !asText && excuse != "" && (!isReversed || !o.isQuantity):
			p.Drop("the order by "+claim.by, excuse)
			return
		}
		first, second := o.cells[breaks[0]], o.cells[breaks[0]+1]
		fault = cmp.Or(fault, &Report{
			Title: fmt.Sprintf("Sorting by %s puts %s before %s", claim.by, first, second),
			Evidence: fmt.Sprintf("Expected: %s order.\nGot: %s%s", map[int]string{ascending: "ascending", descending: "descending"}[direction],
				listed(o.cells), map[bool]string{true: "\nThat is the order of their text."}[asText]),
			Symptom: &journal.Symptom{Kind: journal.OutOfOrder, Selector: claim.list.Selector, Text: first + "\n" + second},
		})
	}
	if claim.spansPages {
		fault.Symptom = nil // its two sides never show at once
	}
	subject := strings.TrimSpace(saysRising.ReplaceAllString(saysFalling.ReplaceAllString(claim.by, ""), ""))
	if claim.isLoose { // "Most" and "Least" are one fault
		subject = lastWord(subject)
	}
	p.reportList(claim.list, lettersOf(subject), *fault)
}

// proposeSorts presses a list's first heading twice and the others once, those of numbers or dates last, and turns the page.
func proposeSorts(p *Pass, content *page.Content) (probes []plan.Probe) {
	const mostColumns = 6
	for _, list := range content.Lists {
		var presses []page.Action
		for i, column := range list.Columns {
			heading, found := headingOf(column, p.Page)
			switch {
			case !found || len(list.Records) < 3 || len(presses) > mostColumns:
			case orderingOf(list.Cells(i), content.Lang).isQuantity:
				presses = append(presses, click(heading))
			case orderingOf(list.Cells(i), content.Lang).distinct() > 2:
				presses = slices.Insert(presses, 0, click(heading))
			}
		}
		if len(presses) == 0 || !p.showsWhole(list) {
			continue
		}
		probes = append(probes, plan.Probe{Key: p.keyOf(list), Why: "to see that the headings sort", Run: func(d plan.Driver) error {
			step, err := doAll(d, presses[0])
			for _, press := range presses {
				if err == nil { // one heading that has gone does not end it
					step, err = doAll(d, press)
				}
			}
			if err == nil {
				_, err = turnOn(d, step)
			}
			return err
		}})
	}
	return probes
}

// headingOf gives the control by which a column may be sorted.
func headingOf(column page.Column, shown *page.Page) (page.Control, bool) {
	for _, c := range shown.ControlsOf(column.Controls) {
		if column.Name != "" && isUsable(c) && c.Type != "checkbox" && c.Role != page.RoleItem && !c.Editable() {
			return c, true
		}
	}
	return page.Control{}, false
}

// notAmong gives a test that stays quick for thousands of rows.
func notAmong(rows []string) func(string) bool {
	sorted := slices.Sorted(slices.Values(rows))
	return func(row string) bool {
		_, found := slices.BinarySearch(sorted, row)
		return !found
	}
}
