//go:build unix

package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/internal/inert"
)

// Every screen within nearClicks should be opened before a widget has had manySteps.
const nearClicks, manySteps = 3, 20

// catchUp words when a run had as much as the other had in the end. If it never did, it gives the share that it had at the mark.
func (c comparison) catchUp(times, other []time.Duration, mark time.Duration) string {
	switch count := len(other); {
	case count == 0:
		return "nothing to reach"
	case len(times) < count:
		had, _ := slices.BinarySearch(times, mark)
		return fmt.Sprintf("never; %.1f%% of the count at %.0f s", 100*float64(had)/float64(count), mark.Seconds())
	default:
		ours, theirs := times[count-1].Seconds(), other[count-1].Seconds()
		return fmt.Sprintf("%.1f s; %.0f%% of its %.1f s; %.0f%% of the time", ours, 100*ours/theirs, theirs, 100*ours/c.limit.Seconds())
	}
}

func (c comparison) buildRows(n int) string {
	old, bombadil := c.old[n], c.bombadil[n]
	counts := func(run outcome) string {
		return fmt.Sprintf("| %s | %s | %.0f s | %d |", c.app, run.Tool, run.Seconds, len(run.Firsts))
	}
	row := func(run outcome, mark time.Duration) string {
		return fmt.Sprintf("%s %d | %s | %s | %s |\n", counts(run), len(run.Screens),
			c.catchUp(run.Firsts, old.Firsts, mark), c.catchUp(run.Screens, old.Screens, mark), c.catchUp(run.Firsts, bombadil.Firsts, mark))
	}
	return fmt.Sprintf("%s | | | |\n%s %d | | | |\n", counts(bombadil), counts(old), len(old.Screens)) +
		row(c.peruse[n], c.limit/2) + row(c.remembering[n], c.limit/5)
}

// near gives the screens within nearClicks that any run has opened. Other links may be downloads, or forbidden.
func (c comparison) near(start string) map[string]bool {
	depths, near := c.ways.depths(start), map[string]bool{}
	for _, run := range slices.Concat(c.old, c.peruse, c.remembering) {
		for _, s := range run.steps {
			if depth, isReached := depths[s.to]; isReached && depth <= nearClicks {
				near[s.to] = true
			}
		}
	}
	return near
}

// orderRow says which near screens were unopened when a widget first had manySteps, or else at the end of the run.
func (c comparison) orderRow(n int) string {
	const examples = 5
	steps := c.peruse[n].steps
	if len(steps) == 0 {
		return fmt.Sprintf("| %s | it took no step | | | |\n", c.app)
	}
	unopened, operated := c.near(steps[0].to), map[string]int{}
	near, when, which := len(unopened), fmt.Sprintf("never, in %d steps", len(steps)), ""
	for _, s := range steps {
		delete(unopened, s.to)
		widget := s.widget()
		if operated[widget]++; widget != "" && operated[widget] == manySteps {
			when, which = fmt.Sprintf("step %d, %.1f s", s.n, s.at.Seconds()), widget
			break
		}
	}
	some := slices.Sorted(maps.Keys(unopened))[:min(len(unopened), examples)]
	return fmt.Sprintf("| %s | %s | %s | %d of %d | %s |\n",
		c.app, when, inert.Markdown(which), len(unopened), near, inert.Markdown(strings.Join(some, " ")))
}

// buildTables compares the new build with the old, round by round.
func buildTables(comparisons []comparison) string {
	reached := "\n| App | Tool | Ran for | Functions | Screens | Reached the old build's functions | Its screens | Bombadil's functions |\n" +
		"|---|---|---|---|---|---|---|---|\n"
	order := fmt.Sprintf("\n| App | A widget had %d steps | Widget | Screens within %d clicks unopened then | Such as |\n"+
		"|---|---|---|---|---|\n", manySteps, nearClicks)
	for _, c := range comparisons {
		for n := range c.old {
			reached += c.buildRows(n)
			order += c.orderRow(n)
		}
	}
	return reached + order
}
