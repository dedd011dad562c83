package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/paging"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func badgeCheck() *Check {
	return &Check{
		Kind: "number", Patience: glancePatience, Remembers: true, Page: onChange(judgeBadges),
		Doc: "The count on a tab or filter differs from the rows that it shows, while the other counts are right. Major.",
	}
}

func countOn(control page.Control) (n int, has bool) {
	match := trailingCount.FindStringSubmatch(control.Name)
	if match == nil {
		return 0, false
	}
	n, err := strconv.Atoi(match[1])
	return n, err == nil
}

// judgeChosenBadge is for a click on a count, where the one beside it was right about the list before.
func judgeChosenBadge(p *Pass, c change) {
	now := page.Where(p.Page.Controls, func(each page.Control) bool { return each.Name == c.Operated.Name && each.Role == c.Operated.Role })
	n, has := countOn(c.Operated)
	if !has || c.Action.Kind != page.Click || len(now) != 1 || !c.stayed() || paging.Number(c.Operated) > 0 && c.Operated.Role != "tab" {
		return
	}
	list, found := listAfter(now[0], c.now)
	earlier, _ := counterpart(list, c.before)
	got, had := rowsInAll(list, p.Page), rowsInAll(earlier, c.Before)
	var beside []int
	for _, other := range c.Before.Controls {
		if count, has := countOn(other); has && other.ID != c.Operated.ID && other.Role == c.Operated.Role && paging.IsBeside(other, c.Operated) {
			beside = append(beside, count)
		}
	}
	isOfAll := meansAll.MatchString(c.Operated.Name) && len(beside) > 1 && got > n
	// Counts that add up to that of "All" are of the same rows, if nothing else has narrowed those.
	isShare := len(beside) > 1 && len(chipsAround(c.Operated, c.Before)) > 0 && c.isUnfiltered() &&
		2*slices.Max(beside) == sumOf(beside)+n
	switch {
	case !found || got < 0 ||
		!isOfAll && !isShare && (!slices.Contains(beside, had) || had == 0 || slices.Equal(rowsOf(list), rowsOf(earlier))):
	case got == n:
		p.Uphold(screenOf(p.Page.URL), "badges")
	case got > n || isShare && got > 0 && !slices.Equal(rowsOf(list), rowsOf(earlier)): // another filter may hide rows, but adds none
		p.reportList(list, "badge", badgeReport(c.Operated, got, list))
	}
}

// isUnfiltered reports whether only the action's own tabs and the pager have been used since a plain address was opened.
func (c change) isUnfiltered() bool {
	for _, step := range slices.Backward(c.history) {
		if step.Action.Kind == page.Navigate || !step.stayed() {
			return !strings.Contains(step.Page.URL, "=")
		}
		if !step.turnsOn() && (step.Operated.Role != c.Operated.Role || !paging.IsBeside(step.Operated, c.Operated)) {
			return false
		}
	}
	return false
}

// rowsInAll counts a list's rows on all its pages, or gives -1.
func rowsInAll(list page.List, shown *page.Page) int {
	if _, _, total, _ := paging.Range(shown); total > 0 {
		return total
	}
	if paging.HasMore(shown) || list.Omitted > 0 {
		return -1
	}
	return len(list.Records)
}

func badgeReport(chip page.Control, rows int, list page.List) Report {
	return Report{
		Title: fmt.Sprintf("%q stands for %s", chip.Name, journal.Count(rows, "row")), Severity: journal.Major,
		Evidence: fmt.Sprintf("Expected: %d, for %s\nGot: %s", rows, listed(titlesOf(list)), chip.Name),
		Symptom:  &journal.Symptom{Kind: journal.Shows, Text: chip.Name},
	}
}

func judgeBadges(p *Pass, c change) {
	judgeChosenBadge(p, c)
	for _, whole := range page.Where(p.Page.Controls, func(c page.Control) bool { return hasDigit(c.Name) && meansAll.MatchString(c.Name) }) {
		list, found := listAfter(whole, c.now)
		if n, has := countOn(whole); !found || !has || n != len(list.Records) {
			continue
		}
		var right, valued int
		var wrong []page.Control
		rowsWith := func(chip page.Control) []page.Record {
			return slices.DeleteFunc(slices.Clone(list.Records), func(r page.Record) bool { return !hasValue(r, withoutCount(chip.Name)) })
		}
		for _, chip := range chipsAround(whole, p.Page)[1:] {
			n, has := countOn(chip)
			got := len(rowsWith(chip))
			valued += got
			switch {
			case !has || got == 0:
			case n == got:
				right++
			default:
				wrong = append(wrong, chip)
			}
		}
		// Each row must show exactly one of the values.
		switch {
		case right == 0 || valued != len(list.Records):
		case len(wrong) == 0:
			p.Uphold(screenOf(p.Page.URL), "badges")
		case len(wrong) == 1:
			rows := page.List{Records: rowsWith(wrong[0])}
			p.reportList(list, "badge", badgeReport(wrong[0], len(rows.Records), rows))
		}
	}
}
