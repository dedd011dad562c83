//go:build unix

package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/session/journal"
)

const noData, unchanged, changed = "none on the server", "unchanged", "**changed**"

const onlyListed = "only listed records added"

func compareData(before, after string) string {
	switch {
	case before != after:
		return changed
	case before == "":
		return noData
	}
	return unchanged
}

var mark = regexp.MustCompile(`(?i)peruse[a-z]{6}`)

// compareRecords is for a scan that writes. Each record from before must be as it was, and each new one bear a mark that the scan lists.
func compareRecords(before, after string, leftBehind []string) string {
	listed := mark.FindAllString(strings.ToLower(strings.Join(leftBehind, "\n")), -1)
	added := slices.Collect(strings.Lines(after))
	for line := range strings.Lines(before) {
		i := slices.Index(added, line)
		if i < 0 {
			return changed
		}
		added = slices.Delete(added, i, i+1)
	}
	for _, line := range added {
		if !slices.ContainsFunc(listed, func(m string) bool { return strings.Contains(strings.ToLower(line), m) }) {
			return changed
		}
	}
	if len(added) > 0 {
		return onlyListed
	}
	return unchanged
}

// score is what one scan made of an app's faults.
type score struct {
	app, data                         string
	steps, planted, found, reproduced int
	// outcomes has a line for each fault. Others are the findings about none of them, without info and accessibility.
	outcomes, others []string
	// unpassed are the tests of writes that did not pass, and left the records that the scan says it has left.
	questions, unpassed, left []string
	met                       []meeting
}

func newScore(a app, result journal.Result, times map[int]float64, data string) score {
	s := score{app: a.name, data: data, steps: result.Steps, planted: len(a.faults), left: result.LeftBehind}
	for _, question := range result.Questions {
		s.questions = append(s.questions, question.Text)
	}
	for _, t := range result.Tested {
		if t.Outcome != journal.TestPassed {
			row := fmt.Sprintf("%s: %s: %s", strings.TrimSpace(t.Subject+" "+t.Part), t.Outcome, t.Why)
			s.unpassed = append(s.unpassed, strings.TrimSuffix(row, ": "))
		}
	}
	findings := scored(result.Findings)
	for f, i := range credit(a.faults, findings) {
		outcome, met := "**missed**", meeting{a.faults[f].what, never}
		if i >= 0 {
			s.found++
			if findings[i].Proof == journal.Reproduced {
				s.reproduced++
			}
			met.seconds = times[findings[i].Step]
			outcome = fmt.Sprintf("met after %.1f s, %s", met.seconds, describe(findings[i]))
		}
		s.met = append(s.met, met)
		s.outcomes = append(s.outcomes, a.faults[f].what+": "+outcome)
	}
	for _, found := range findings {
		if !slices.ContainsFunc(a.faults, func(f fault) bool { return f.matches(found) }) {
			s.others = append(s.others, describe(found))
		}
	}
	return s
}

// scored are the findings that can count for a fault, the earliest first.
func scored(findings []journal.Finding) []journal.Finding {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f journal.Finding) bool {
		return f.Severity == journal.Info || f.Kind == "a11y"
	})
	slices.SortStableFunc(findings, func(a, b journal.Finding) int { return a.Step - b.Step })
	return findings
}

// credit gives each fault the index of its finding, or -1. A finding counts for one fault, so a fault gives up its own
// if another needs it and it has a second choice. Reproduced findings are shared out first.
func credit(faults []fault, findings []journal.Finding) []int {
	credited := slices.Repeat([]int{-1}, len(faults))
	for _, onlyReproduced := range []bool{true, false} {
		var take func(f int, tried map[int]bool) bool
		take = func(f int, tried map[int]bool) bool {
			for i, finding := range findings {
				if tried[i] || onlyReproduced && finding.Proof != journal.Reproduced || !faults[f].matches(finding) {
					continue
				}
				tried[i] = true
				if holder := slices.Index(credited, i); holder < 0 || take(holder, tried) {
					credited[f] = i
					return true
				}
			}
			return false
		}
		for f := range faults {
			if credited[f] < 0 {
				take(f, map[int]bool{})
			}
		}
	}
	return credited
}

func describe(f journal.Finding) string {
	return fmt.Sprintf("%s, %s %s, route of %d: %q", f.Proof, f.Severity, f.Kind, len(f.Steps), f.Words())
}

func (s score) row() string {
	return fmt.Sprintf("| %s | %d | %d | %d | %d | %d | %d | %d | %d | %s |\n", s.app, s.planted,
		s.found, s.reproduced, s.planted-s.found, len(s.others), len(s.questions), len(s.left), s.steps, s.data)
}

// tables gives the counts as Markdown, and then each fault and other finding, so that they can be checked against the app.
func tables(scores []score) string {
	if len(scores) == 0 {
		return ""
	}
	var counts, lists strings.Builder
	counts.WriteString("| App | Planted | Found | `reproduced` | Missed " +
		"| Other findings | Questions | Records left | Steps | Data |\n|---|---|---|---|---|---|---|---|---|---|\n")
	all := score{app: "All"}
	for _, s := range scores {
		counts.WriteString(s.row())
		all.planted += s.planted
		all.found += s.found
		all.reproduced += s.reproduced
		all.steps += s.steps
		all.others = append(all.others, s.others...)
		all.questions = append(all.questions, s.questions...)
		all.left = append(all.left, s.left...)
		fmt.Fprintf(&lists, "\n%s:\n", s.app)
		for _, outcome := range s.outcomes {
			fmt.Fprintf(&lists, "- %s\n", outcome)
		}
		for _, other := range s.others {
			fmt.Fprintf(&lists, "- Not planted: %s\n", other)
		}
		for _, question := range s.questions {
			fmt.Fprintf(&lists, "- Question: %s\n", question)
		}
		for _, test := range s.unpassed {
			fmt.Fprintf(&lists, "- Not passed: %s\n", test)
		}
	}
	return counts.String() + all.row() + lists.String() + "\n"
}
