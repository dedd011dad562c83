package journey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/session/journal"
)

// longWaitMS is a wait worth naming.
const longWaitMS = 2000

// Journey is how one visit went. Its texts quote the page, and are plain.
type Journey struct {
	// Goal says how many steps the task took, and Way by which routes. Both are empty without a task.
	Goal, Way string
	// Effort counts what was used, and Pace the waits, if the journal has them.
	Effort, Pace string
	// Each list has the worst first.
	DeadEnds, Refusals, Waits []Trouble
}

// Trouble is something that the visitor did, and how it went wrong.
type Trouble struct {
	What, URL, Why string
	Times          int
	// Step and Screenshot are those of one of the times.
	Step       int
	Screenshot string
	// Finding is the id of the finding that it is, if any.
	Finding string

	waitedMS int64
}

// Outcome is Why, with how often.
func (t Trouble) Outcome() string {
	if t.Times > 1 {
		return fmt.Sprintf("%s (%d times)", t.Why, t.Times)
	}
	return t.Why
}

// Topic is one kind of trouble.
type Topic struct {
	Title    string
	Troubles []Trouble
}

// Topics gives the kinds of trouble, met or not, in the order of a report.
func (j Journey) Topics() []Topic {
	return []Topic{{"Dead ends", j.DeadEnds}, {"Refusals", j.Refusals}, {"Long waits", j.Waits}}
}

// Tally counts the troubles in a sentence.
func (j Journey) Tally() string {
	var counts []string
	for _, topic := range j.Topics() {
		if n := len(topic.Troubles); n > 0 {
			counts = append(counts, journal.Count(n, strings.ToLower(strings.TrimSuffix(topic.Title, "s"))))
		}
	}
	return "It met " + cmp.Or(strings.Join(counts, ", "), "no dead end, refusal or long wait") + "."
}

// troubles keeps one entry for each deed, page and reason.
type troubles struct {
	all   []*Trouble
	known map[[3]string]*Trouble
}

func (t *troubles) add(deed Trouble, why string) *Trouble {
	if t.known == nil {
		t.known = map[[3]string]*Trouble{}
	}
	key := [3]string{deed.What, urlshape.Screen(deed.URL), why}
	if t.known[key] == nil {
		deed.Why = why
		t.known[key], t.all = &deed, append(t.all, &deed)
	}
	t.known[key].Times++
	return t.known[key]
}

func (t *troubles) worstFirst() (list []Trouble) {
	for _, trouble := range t.all {
		list = append(list, *trouble)
	}
	slices.SortStableFunc(list, func(a, b Trouble) int { return cmp.Or(cmp.Compare(b.waitedMS, a.waitedMS), b.Times-a.Times) })
	return list
}

// Journey sums up the visit of a run that is no group.
func (l Logs) Journey(run *journal.Run) Journey {
	log := l.Of(run)
	j := Journey{
		Pace:     log.pace(),
		DeadEnds: append(log.provenDeadEnds(run), log.deadEnds.worstFirst()...), Waits: log.waits.worstFirst(),
	}
	j.Goal, j.Way = log.task.goal(run)
	for i, wait := range j.Waits {
		j.Waits[i].Why = "it took " + seconds(wait.waitedMS) + " to settle"
	}
	used := 0
	for _, use := range log.Uses {
		if use.Worked {
			used++
		} else if use.IsBarred() {
			use.barred.Why = use.Barrier
			j.Refusals = append(j.Refusals, use.barred)
		}
	}
	j.Refusals = append(j.Refusals, log.refusals.worstFirst()...)
	for _, left := range run.Unreached() {
		if strings.HasPrefix(left.Reason, "it refused") {
			j.Refusals = append(j.Refusals, Trouble{What: "send " + left.What, URL: left.URL, Why: left.Reason})
		}
	}
	j.Effort = fmt.Sprintf("Used %s on %s, in %s.",
		journal.Count(used, "control"), journal.Count(run.URLs.Len(), "page"), journal.Count(run.Last.N, "step"))
	return j
}

// provenDeadEnds are the findings after which a visitor has no way on.
func (l *Log) provenDeadEnds(run *journal.Run) (ends []Trouble) {
	for _, finding := range run.Findings() {
		if finding.Symptom == nil || finding.Severity == journal.Info || len(finding.Steps) == 0 {
			continue
		}
		why := map[journal.SymptomKind]string{
			journal.DoesNothing: "nothing changed", journal.Blank: "the page is blank", journal.Crashes: "the tab crashed or froze",
		}[finding.Symptom.Kind]
		if finding.Symptom.Kind == journal.Answers && l.onErrorPage[finding.Step] {
			why = "it led to an error page"
		}
		end := Trouble{What: finding.Steps[len(finding.Steps)-1], URL: finding.URL, Why: why,
			Step: finding.Step, Screenshot: finding.Screenshot, Finding: finding.ID}
		if why != "" && l.deadEnds.known[[3]string{end.What, urlshape.Screen(end.URL), why}] == nil {
			ends = append(ends, end)
		}
	}
	return ends
}

func (t taskLog) goal(run *journal.Run) (goal, way string) {
	if run.Start.Task == "" || t.steps == 0 {
		return "", ""
	}
	steps := journal.Count(t.steps, "step")
	goal = "Had not finished the task after " + steps
	if end := run.End; end != nil && end.Status == journal.Completed && end.Model != nil {
		goal = "Finished the task, by its own account, in " + steps
	}
	if t.wasted > 0 {
		goal += fmt.Sprintf(", of which %d led nowhere", min(t.wasted, t.steps))
	}
	const longest = 12
	routes := t.routes
	if len(routes) > longest {
		routes = slices.Concat(routes[:longest/2], []string{"…"}, routes[len(routes)-longest/2:])
	}
	return goal + ".", strings.Join(routes, " → ")
}

func (l *Log) pace() string {
	if len(l.waitsMS) == 0 {
		return ""
	}
	waits := slices.Sorted(slices.Values(l.waitsMS))
	return fmt.Sprintf("On the machine that ran the test, the usual wait for a page to settle was %s, and the longest %s.",
		seconds(waits[len(waits)/2]), seconds(waits[len(waits)-1]))
}

func seconds(ms int64) string { return fmt.Sprintf("%.1f s", float64(ms)/1000) }
