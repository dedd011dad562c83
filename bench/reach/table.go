//go:build unix

package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/bench/explorer"
	"github.com/peruse/peruse/bench/stats"
	"github.com/peruse/peruse/internal/inert"
)

// outcome is one run of one tool on one app.
type outcome struct {
	App  string `json:"app"`
	Tool string `json:"tool"`
	explorer.Account
	Seconds float64 `json:"seconds"`
	// Firsts holds the time at which each function that ran first did so, in order.
	Firsts []time.Duration `json:"firsts_ns"`
	// Screens holds the same for the screens that peruse opened.
	Screens []time.Duration `json:"screens_ns"`
	steps   []step
}

// comparison is all the runs on one app.
type comparison struct {
	app                 string
	functions, unparsed int
	peruse, bombadil    []outcome
	// old and remembering are empty without an older build. The runs of one round have the same index.
	old, remembering []outcome
	limit            time.Duration
	ways             ways
}

const accessibility = "a11y"

// spread is the median of a measure, with its least and greatest where they differ.
func spread(runs []outcome, format string, measure func(outcome) float64) string {
	return stats.Spread(stats.Each(runs, measure), func(value float64) string {
		if math.IsInf(value, 1) {
			return "never"
		}
		return fmt.Sprintf(format, value)
	})
}

func counting(counts func(explorer.Fault) bool) func(outcome) float64 {
	return func(run outcome) float64 {
		distinct := map[explorer.Fault]bool{}
		for _, f := range run.Faults {
			if counts(f) {
				distinct[f] = true
			}
		}
		return float64(len(distinct))
	}
}

func functionsRun(run outcome) float64 { return float64(len(run.Firsts)) }

func (c comparison) rows() string {
	goal := int(math.Ceil(stats.Median(stats.Each(c.bombadil, functionsRun))))
	var text strings.Builder
	for _, runs := range [][]outcome{c.peruse, c.remembering, c.old, c.bombadil} {
		if len(runs) == 0 {
			continue
		}
		fmt.Fprintf(&text, "| %s | %s | %s |\n", c.app, runs[0].Tool, strings.Join([]string{
			spread(runs, "%g", counting(explorer.Fault.IsError)),
			spread(runs, "%g", counting(func(f explorer.Fault) bool { return !f.IsError() && f.Kind != accessibility })),
			spread(runs, "%g", counting(func(f explorer.Fault) bool { return f.Kind == accessibility })),
			spread(runs, "%.1f%%", func(run outcome) float64 {
				return 100 * functionsRun(run) / float64(max(c.functions, 1))
			}) + fmt.Sprint(" of ", c.functions),
			spread(runs, "%.1f", func(run outcome) float64 { return float64(run.Actions) / run.Seconds }),
			spread(runs, "%.1f s", func(run outcome) float64 {
				if len(run.Firsts) < max(goal, 1) {
					return math.Inf(1)
				}
				return run.Firsts[max(goal, 1)-1].Seconds()
			}),
		}, " | "))
	}
	return text.String()
}

// faultList gives each fault with the number of runs in which each tool reported it.
func (c comparison) faultList() string {
	found := map[explorer.Fault][2]int{}
	restarts := 0
	for t, runs := range [][]outcome{c.peruse, c.bombadil} {
		for _, run := range runs {
			restarts += run.Restarts
			for i, f := range run.Faults {
				if counts := found[f]; f.Kind != accessibility && slices.Index(run.Faults, f) == i {
					counts[t]++
					found[f] = counts
				}
			}
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\n### %s\n\nBombadil was restarted %d times, and %d scripts could not be instrumented.\n\n",
		c.app, restarts, c.unparsed)
	text.WriteString("| Kind | Fault | Runs of peruse | Runs of Bombadil |\n|---|---|---|---|\n")
	for _, f := range slices.SortedFunc(maps.Keys(found),
		func(a, b explorer.Fault) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.What, b.What)) }) {
		fmt.Fprintf(&text, "| %s | %s | %d | %d |\n", f.Kind, inert.Markdown(f.What), found[f][0], found[f][1])
	}
	return text.String()
}

func tables(comparisons []comparison) string {
	text := "| App | Tool | Errors | Other faults | Accessibility | Functions run | " +
		"Actions a second | Reached Bombadil's coverage |\n|---|---|---|---|---|---|---|---|\n"
	for _, c := range comparisons {
		text += c.rows()
	}
	if len(comparisons) > 0 && len(comparisons[0].old) > 0 {
		text += buildTables(comparisons)
	}
	for _, c := range comparisons {
		text += c.faultList()
	}
	return text
}
