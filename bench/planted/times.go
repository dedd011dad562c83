//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/bench/stats"
	"github.com/peruse/peruse/session/journal"
)

// meeting is when a scan took the step that raised a fault's finding.
type meeting struct {
	fault   string
	seconds float64
}

const never = -1

func (m meeting) String() string {
	if m.seconds == never {
		return "never"
	}
	return fmt.Sprintf("%.1f s", m.seconds)
}

// stepTimes gives the seconds from the start of a run to the end of each step, by its number.
func stepTimes(dir string) (map[int]float64, error) {
	times := map[int]float64{}
	return times, journal.Each(dir, func(record journal.Record) error {
		if step := record.Step; step != nil {
			times[step.N] = float64(step.AtMS) / 1000
		}
		return nil
	})
}

func hasMetAll(dir string, faults []fault) bool {
	run, err := journal.Load(dir) // there is none at first
	return err == nil && !slices.Contains(credit(faults, scored(run.Findings())), -1)
}

// race holds the times of the faults that both builds met, and counts those that only one did.
type race struct {
	old, now         []float64
	onlyOld, onlyNew int
}

// add says which builds met the fault.
func (r *race) add(old, now meeting) string {
	switch {
	case old.seconds == never && now.seconds == never:
		return "neither"
	case now.seconds == never:
		r.onlyOld++
		return "only old"
	case old.seconds == never:
		r.onlyNew++
		return "only new"
	}
	r.old, r.now = append(r.old, old.seconds), append(r.now, now.seconds)
	return "both"
}

func (r *race) row(app string) string {
	text := fmt.Sprintf("| %s | %d | %d | %d |", app, len(r.old), r.onlyOld, r.onlyNew)
	if len(r.old) == 0 {
		return text + " | | | |\n"
	}
	for _, measure := range []func([]float64) float64{stats.Sum, stats.Median} {
		old, now := measure(r.old), measure(r.now)
		text += fmt.Sprintf(" %.1f s, %.1f s | %.2f |", old, now, now/old)
	}
	return text + "\n"
}

// timeTables compares when two builds met the faults of the apps that both have scanned.
func timeTables(oldScores, scores []score) string {
	if len(oldScores) == 0 {
		return ""
	}
	var (
		all    race
		faults []string
	)
	text := "| App | Met by both | Only old | Only new | Sum: old, new | New / old | Median: old, new | New / old |\n" +
		"|---|---|---|---|---|---|---|---|\n"
	for i, s := range scores {
		var r race
		for f, now := range s.met {
			old := oldScores[i].met[f]
			all.add(old, now)
			faults = append(faults, fmt.Sprintf("| %s | %s | %s | %s | %s |\n", r.add(old, now), s.app, now.fault, old, now))
		}
		text += r.row(s.app)
	}
	slices.Sort(faults)
	return text + all.row("All") + "\n| Met by | App | Fault | Old | New |\n|---|---|---|---|---|\n" + strings.Join(faults, "") + "\n"
}
