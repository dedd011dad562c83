package digest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// MaxTroubles is how many troubles of one kind a report lists for a visit.
const MaxTroubles = 10

// Advice is what the model made of how the run's visit went.
func Advice(run *journal.Run) (remarks []string) {
	for _, comment := range run.Review.Comments {
		if IsAdvice(comment) {
			remarks = append(remarks, comment.Remarks...)
		}
	}
	return remarks
}

// IsAdvice tells a comment on the whole visit from one on a screen.
func IsAdvice(comment journal.Comment) bool {
	return comment.Report == journal.UXReport && comment.Screen.URL == ""
}

// ProblemsFound sums up a UX review, given the number of flaws that it leaves to the bug report.
func ProblemsFound(problems []Problem, reported int) string {
	findings := make([]journal.Finding, len(problems))
	for i, problem := range problems {
		findings[i].Severity = problem.Severity
	}
	var own, elsewhere string
	if len(problems) > 0 {
		own = fmt.Sprintf("%s (%s).", journal.Count(len(problems), "problem"), journal.Tally(findings))
	}
	if reported > 0 {
		elsewhere = fmt.Sprintf("Left to the bug report: %s.", journal.Count(reported, "accessibility flaw"))
	}
	return cmp.Or(journal.Sentences(own, elsewhere), "No problem in what was measured.")
}

// Problem is a rule that the app breaks, with its causes, worst first.
type Problem struct {
	Rule
	Causes []*Cause
	Pages  int
}

// Cause is one flaw across all the pages that have it.
type Cause struct {
	// Flaw and Screen are its example.
	page.Flaw
	Screen journal.Screen
	Pages  int
}

// Where says how often it shows, given how to write its example's page.
func (c *Cause) Where(page string) string {
	where := "On " + page
	if c.Count > 1 {
		where = fmt.Sprintf("%d times on %s", c.Count, page)
	}
	if c.Pages > 1 {
		where += ", and on " + journal.Count(c.Pages-1, "other page")
	}
	return where + "."
}

// Problems groups the measured flaws, worst first.
func Problems(measurements []journal.Measurement) []Problem {
	var problems []Problem
	for _, rule := range Rules() {
		problem := Problem{Rule: rule}
		known, pages, seen := map[string]*Cause{}, map[string]bool{}, map[[2]string]bool{}
		for _, measurement := range measurements {
			for _, flaw := range measurement.Flaws {
				if flaw.Rule != rule.Name {
					continue
				}
				c := known[flaw.Cause]
				if c == nil {
					c = &Cause{Flaw: flaw, Screen: measurement.Screen}
					known[flaw.Cause], problem.Causes = c, append(problem.Causes, c)
				} else if c.Screenshot == "" && flaw.Screenshot != "" {
					c.Flaw, c.Screen = flaw, measurement.Screen
				}
				// Personas and shards each measure the same page.
				if key := [2]string{flaw.Cause, measurement.Screen.URL}; !seen[key] {
					seen[key], pages[measurement.Screen.URL] = true, true
					c.Pages++
				}
			}
		}
		slices.SortStableFunc(problem.Causes, func(a, b *Cause) int {
			return cmp.Or(cmp.Compare(b.Harm, a.Harm), b.Pages-a.Pages, b.Count-a.Count)
		})
		problem.Pages = len(pages)
		if len(problem.Causes) > 0 {
			problems = append(problems, problem)
		}
	}
	return problems
}
