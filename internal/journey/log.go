// Package journey says how a visit went, from its steps alone: which controls
// were used, how long the way to the goal was, and what stood in it.
package journey

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// Log gathers the steps of one journal.
type Log struct {
	// Uses are in the order first tried.
	Uses []*Use

	byControl map[Control]*Use
	// latest is each worker's latest step.
	latest map[int]journal.Step
	// onErrorPage has the steps that ended on one.
	onErrorPage map[int]bool
	waitsMS     []int64
	task        taskLog

	deadEnds, refusals, waits troubles
}

// Control is one on a page, whatever the page's query.
type Control struct {
	Screen  string
	Locator page.Locator
}

// Use is what came of all the tries at a control.
type Use struct {
	Control
	// URL is where it was first tried.
	URL    string
	Worked bool
	// Barrier says how the app kept the visitor from using it, if it did.
	Barrier string

	barred Trouble
}

// IsBarred reports whether the app kept the visitor from ever using the control.
func (u *Use) IsBarred() bool { return !u.Worked && u.Barrier != "" }

// taskLog counts the steps that a model chose on the way to its goal.
type taskLog struct {
	steps, wasted int
	routes        []string
}

// Logs has the log of each of a run's journals, by its folder.
type Logs map[string]*Log

// Add takes the next record of the journal in dir.
func (l Logs) Add(dir string, record journal.Record) {
	if record.Step == nil {
		return
	}
	if l[dir] == nil {
		l[dir] = &Log{byControl: map[Control]*Use{}, latest: map[int]journal.Step{}, onErrorPage: map[int]bool{}}
	}
	l[dir].add(*record.Step)
}

// Of gives the log of a run's own steps. That of a group is empty.
func (l Logs) Of(run *journal.Run) *Log {
	if log := l[run.Dir]; log != nil {
		return log
	}
	return &Log{}
}

// Use is empty for a control that was not tried.
func (l *Log) Use(control Control) *Use { return cmp.Or(l.byControl[control], &Use{}) }

func (l *Log) add(step journal.Step) {
	before, hasBefore := l.latest[step.Worker]
	l.latest[step.Worker] = step
	deed := Trouble{What: step.Action.String(), URL: before.URL, Step: step.N, Screenshot: step.Screenshot}
	if step.Action.Kind == page.Navigate {
		deed.What, deed.URL = "open the page", step.URL
	}
	if on := step.Action.On.Locator; on != nil && hasBefore {
		l.addUse(Control{urlshape.Screen(before.URL), *on}, step, deed)
	}
	if step.Planner == string(plan.ByModel) {
		l.addToTask(before, step, deed)
	}
	if step.Barrier != nil && step.Barrier.Kind == journal.PageCovered {
		l.deadEnds.add(Trouble{What: "use the page", URL: step.URL, Step: step.N, Screenshot: step.Screenshot}, "something covers it")
	}
	l.addAnswers(step, deed)
	l.addWait(step, deed)
}

func (l *Log) addUse(control Control, step journal.Step, deed Trouble) {
	use := l.byControl[control]
	if use == nil {
		use = &Use{Control: control, URL: deed.URL}
		l.byControl[control], l.Uses = use, append(l.Uses, use)
	}
	use.Worked = use.Worked || !step.Failed
	if step.Failed && isBarrier(step.Result) {
		deed.Times = use.barred.Times + 1
		use.Barrier, use.barred = step.Result, deed
	}
}

// isBarrier tells the browser's reasons that are the app's doing from the rest, such as
// a gesture that the visitor cannot make, a planner's mistake or a control that is off limits.
func isBarrier(reason string) bool {
	return slices.ContainsFunc([]string{
		"the keyboard cannot reach", "it cannot take the keyboard's focus", "it is covered by", "it cannot be scrolled into view", "it is disabled",
	}, func(start string) bool { return strings.HasPrefix(reason, start) })
}

// addToTask takes a model at its word: it expected something of each step, where the explorer only tries.
func (l *Log) addToTask(before, step journal.Step, deed Trouble) {
	task := &l.task
	task.steps++
	for _, address := range []string{before.URL, step.URL} {
		route := urlshape.WithoutQuery(urlshape.Of(address))
		if address != "" && (len(task.routes) == 0 || task.routes[len(task.routes)-1] != route) {
			task.routes = append(task.routes, route)
		}
	}
	switch {
	case step.Failed:
		task.wasted++
	case step.Action.Kind == page.Click && !step.Changed && len(step.Events) == 0:
		task.wasted++
		l.deadEnds.add(deed, "nothing changed")
	case step.Action.Kind == page.Back && before.Action.Kind == page.Click && before.Changed && before.Planner == step.Planner:
		task.wasted += 2
		l.deadEnds.add(Trouble{What: before.Action.String(), URL: step.URL, Step: before.N, Screenshot: before.Screenshot}, "it went straight back")
	}
}

func (l *Log) addAnswers(step journal.Step, deed Trouble) {
	for _, event := range step.Events {
		if event.Kind != page.HTTPError || event.Induced || event.ThirdParty {
			continue
		}
		switch event.Status {
		case http.StatusUnauthorized, http.StatusForbidden, http.StatusConflict, http.StatusUnprocessableEntity, http.StatusTooManyRequests:
			if step.Action.On.Locator != nil {
				l.refusals.add(deed, "the server answered "+http.StatusText(event.Status))
				return
			}
		default:
			if event.Resource == "Document" {
				l.onErrorPage[step.N] = true
			}
		}
	}
}

// addWait leaves out the actions that take time by themselves, such as typing or a probe's delay,
// and the opening, for which the browser itself is cold.
func (l *Log) addWait(step journal.Step, deed Trouble) {
	quick := []page.ActionKind{page.Click, page.DoubleClick, page.Check, page.Uncheck, page.Select, page.Key, page.Navigate, page.Back}
	if step.N == 0 || step.WaitedMS == 0 || step.Failed || !slices.Contains(quick, step.Action.Kind) {
		return
	}
	l.waitsMS = append(l.waitsMS, step.WaitedMS)
	if step.WaitedMS >= longWaitMS {
		wait := l.waits.add(deed, "")
		wait.waitedMS = max(wait.waitedMS, step.WaitedMS)
	}
}
