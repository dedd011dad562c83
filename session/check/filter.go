package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/paging"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

func filterCheck() *Check {
	return &Check{
		Kind: "filter", Patience: glancePatience, Remembers: true, Page: onChange(judgeFilter), Probes: onContent(proposeFilters),
		Doc: "A filter for a value shows rows with another, loses a row that has it, is forgotten by the next page or a sort, " +
			"or cannot be taken back. Minor.",
	}
}

func hasValue(record page.Record, value string) bool {
	return slices.ContainsFunc(record.Cells, func(cell string) bool { return page.Compare(cell, value) >= page.SameButCount })
}

// leadsWith reports whether a row has the value before any other of the filter's. A later one may be in another field.
func leadsWith(record page.Record, value string, others []string) bool {
	at := slices.IndexFunc(record.Cells, func(cell string) bool { return hasValue(page.Record{Cells: []string{cell}}, value) })
	return at >= 0 && otherValueOf(page.Record{Cells: record.Cells[:at]}, value, others) == ""
}

var isThreshold = lazyregexp.New(`(?i)\b(min|max|least|most|from|up to|under|over|above|below|level|severity)|\d`)

func judgeFilter(p *Pass, c change) {
	judgeAfterFilter(p, c)
	judgeTags(p, c)
	value, others := c.choiceOf()
	if value == "" || isThreshold.MatchString(c.Operated.Name) && c.Operated.Type == "select" {
		return
	}
	isOther := func(r page.Record) bool { return otherValueOf(r, value, others) != "" }
	for _, earlier := range c.before.Lists {
		list, found := counterpart(earlier, c.now)
		// The filter is about this list only if nearly each row shows one of its values.
		valued := slices.DeleteFunc(slices.Clone(earlier.Records), func(r page.Record) bool { return !hasValue(r, value) && !isOther(r) })
		if _, isSole := counterpart(earlier, c.before); !isSole ||
			len(valued) < 3 && !paging.HasMore(c.Before) || len(valued)*10 < len(earlier.Records)*9 {
			continue
		}
		if slices.Equal(rowsOf(list), rowsOf(earlier)) && (slices.ContainsFunc(c.before.Lists, c.hasChanged) || c.hasHidden(others)) {
			continue // it is about that other list, or about cards that were not read as one
		}
		// A chip may add its value to those that are chosen, or only scroll to it.
		isChip := c.Action.Kind == page.Click && c.Operated.Role != "tab" && !c.picksOption()
		wasShown := slices.ContainsFunc(valued, func(r page.Record) bool { return hasValue(r, value) }) && slices.ContainsFunc(valued, isOther)
		if isChip && (!wasShown || slices.Equal(rowsOf(list), rowsOf(earlier)) && !c.asksAnew() || !c.stayed() && !found || !c.followsAll()) {
			continue
		}
		wrong := slices.DeleteFunc(slices.Clone(list.Records), func(r page.Record) bool { return !isOther(r) })
		for n := len(c.history) - len(recipe(c.steps())); n > 0 && c.history[n].turnsOn(); n-- { // those pages were under the same filters
			first, _ := counterpart(earlier, c.history[n-1].Shown())
			valued = append(valued, first.Records...)
		}
		lost := slices.DeleteFunc(valued, func(r page.Record) bool { return !leadsWith(r, value, others) || isAmongRows(p.Page, r.Title) })
		switch {
		// A row may have more values than it shows, so a few with another prove nothing.
		case found && len(wrong)*2 > len(list.Records) && len(wrong) > 1 && !slices.ContainsFunc(c.now.Lists, c.isNewList):
			p.reportList(list, "other", Report{
				Title:    fmt.Sprintf("Filtering by %q shows %s, which is %q", value, wrong[0].Title, otherValueOf(wrong[0], value, others)),
				Evidence: fmt.Sprintf("Expected: only rows with %q.\nGot: %s", value, listed(rowsOf(page.List{Records: wrong}))),
				Symptom:  &journal.Symptom{Kind: journal.Shows, Selector: list.Selector, Text: wrong[0].Title},
			})
		case len(lost) > 0 && len(list.Records) < len(earlier.Records) && (!paging.HasMore(p.Page) || showsNone(p.Page, earlier, list, c)):
			p.reportList(list, "lost", Report{
				Title:    fmt.Sprintf("Filtering by %q loses %s", value, lost[0].Title),
				Evidence: fmt.Sprintf("Expected: %s\nGot: %s", listed(rowsOf(page.List{Records: lost})), listed(titlesOf(list))),
				Symptom:  &journal.Symptom{Kind: journal.Lacks, Text: lost[0].Title},
			})
		case found && len(wrong)+len(lost) == 0:
			p.Uphold(screenOf(p.Page.URL), list.Shape)
		}
	}
}

// hasHidden reports whether several lines that name one of the values have gone from the page. One alone may be a caption.
func (c change) hasHidden(values []string) bool {
	isGone, gone := notAmong(strings.Split(c.Page.Text, "\n")), 0
	for line := range strings.SplitSeq(c.Before.Text, "\n") {
		if isGone(line) && slices.ContainsFunc(values, func(value string) bool { return strings.Contains(line, withoutCount(value)) }) {
			gone++
		}
	}
	return gone > 1
}

// followsAll reports whether no chip of the action's group is chosen yet, as far as the steps before it show.
func (c change) followsAll() bool {
	chips := chipsAround(c.Operated, c.Before)
	for _, step := range slices.Backward(c.history) {
		switch {
		case meansAll.MatchString(step.Operated.Name) || step.Action.Kind == page.Navigate || step.First:
			return true
		case slices.ContainsFunc(chips, func(chip page.Control) bool { return withoutCount(chip.Name) == withoutCount(step.Operated.Name) }):
			return false
		}
	}
	return false
}

// showsNone reports whether a list has become empty, and has not just lost the looks of one.
func showsNone(shown *page.Page, earlier, list page.List, c change) bool {
	return len(list.Records) == 0 && (list.Shape != "" || !slices.ContainsFunc(c.now.Lists, c.isNewList)) &&
		!slices.ContainsFunc(titlesOf(earlier), shownOn(shown))
}

func (c change) hasChanged(earlier page.List) bool {
	return !slices.ContainsFunc(c.now.Lists, func(list page.List) bool { return slices.Equal(rowsOf(list), rowsOf(earlier)) })
}

// isNewList is for an action that has brought up another list, which it may have been about.
func (c change) isNewList(list page.List) bool {
	return !slices.ContainsFunc(c.before.Lists, func(earlier page.List) bool { return earlier.Shape == list.Shape })
}

var beforeEcho = lazyregexp.New(`(["'«„‘“:]|\b(for|matching|match)) ?$`)

// isAmongRows reports whether the page shows a text other than as the echo of a search.
func isAmongRows(shown *page.Page, text string) bool {
	parts := strings.Split(page.FoldPhrase(shown.Text), page.FoldPhrase(strings.TrimSuffix(text, "…")))
	return shown.IsLong() || !all(parts[:len(parts)-1], beforeEcho.MatchString)
}

// proposeFilters chooses a few values that rows show from each row of chips and each list of choices.
func proposeFilters(p *Pass, content *page.Content) []plan.Probe {
	probes := slices.Concat(proposeChoices(p, content), proposeTags(p, content))
	for _, control := range p.Page.Controls {
		if control.Role != "combobox" && control.Role != "option" && isUsable(control) && meansAll.MatchString(control.Name) {
			probes = append(probes, proposeChips(p, control, content)...)
		}
	}
	return probes
}

func proposeChips(p *Pass, whole page.Control, content *page.Content) []plan.Probe {
	const mostChips = 5
	list, _ := listAfter(whole, content)
	chips := page.Where(chipsAround(whole, p.Page), func(chip page.Control) bool {
		return isUsable(chip) && slices.ContainsFunc(list.Records, func(r page.Record) bool { return hasValue(r, withoutCount(chip.Name)) })
	})
	if len(chips) == 0 || !p.showsWhole(list) {
		return nil
	}
	key := fmt.Sprint(p.keyOf(list), withoutCount(chips[0].Name))
	return []plan.Probe{{Key: key, Why: "to see what the filter keeps", Run: func(d plan.Driver) error {
		var step page.Step
		var err error
		if !whole.Checked {
			step, err = doAll(d, click(whole))
		}
		hasTurned := false
		for _, chip := range chips[:min(len(chips), mostChips)] {
			if err == nil && !step.Failed {
				step, err = doAll(d, click(chip))
			}
			if err == nil && !hasTurned {
				hasTurned = isUsable(paging.Of(step.Page).Next)
				step, err = turnOn(d, step)
			}
			if err == nil {
				step, err = doAll(d, click(whole))
			}
		}
		return err
	}}}
}

// otherValueOf gives the choice that a record shows in place of the chosen one, or "".
func otherValueOf(r page.Record, value string, others []string) string {
	if i := slices.IndexFunc(others, func(other string) bool { return hasValue(r, other) }); i >= 0 && !hasValue(r, value) {
		return others[i]
	}
	return ""
}
