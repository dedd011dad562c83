package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/reply"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// minExploring is the number of steps below which an evaluation is doubted.
const minExploring = 5

// ending decides whether a run may end as the model says.
type ending struct {
	task string
	// worked counts the model's actions that did not fail; last is its latest.
	worked int
	last   outcome
	// doubted holds the doubts that were raised; each is raised once.
	doubted map[string]bool
	// held are the writes that the model's actions caused and the guard held.
	held []heldWrite
	// background holds the writes that the app sends whatever the model does.
	background map[string]bool
	// refused is why a control that the task names was not operated.
	refused string
}

type heldWrite struct{ action, request string }

func newEnding(task string) ending {
	return ending{task: task, doubted: map[string]bool{}, background: map[string]bool{}}
}

// observe takes in a step; asked says that the model asked for it.
func (e *ending) observe(step outcome, asked bool) {
	action := step.Action.String()
	if asked {
		e.last = step
		if !step.Failed {
			e.worked++
		}
	}
	// The user may have allowed the write since, and had the action repeated.
	if step.progressed() && !step.saw(page.WriteHeld) {
		e.held = slices.DeleteFunc(e.held, func(w heldWrite) bool { return w.action == action })
	}
	for _, event := range step.Events {
		switch {
		case !isWrite(event) || e.background[event.Text]:
		case asked && !isPassive(step.Action) && !followedLink(step):
			e.held = append(e.held, heldWrite{action, event.Text})
		// A write that is retried while the model waits is still the task's.
		case !slices.ContainsFunc(e.held, func(w heldWrite) bool { return w.request == event.Text }):
			e.background[event.Text] = true
		}
	}
}

// isPassive reports whether an action only looks, so that a write during it is the page's own.
func isPassive(action page.Action) bool {
	return slices.Contains([]page.ActionKind{page.Scroll, page.Hover, page.Navigate, page.Back, page.SwitchTab}, action.Kind)
}

func followedLink(step outcome) bool {
	on := step.Action.On.Locator
	return on != nil && on.Role == "link" && step.left
}

// isWrite reports whether the event is a held write that a task could depend on.
func isWrite(event page.Event) bool {
	return event.Kind == page.WriteHeld && !event.Telemetry
}

// refuse notes that the model wanted a forbidden control.
func (e *ending) refuse(c page.Control) {
	if speaksOf(e.task, c.Name+" "+c.Hints) {
		e.refused = fmt.Sprintf("%s is off limits (%s)", c.Locator, c.Forbidden)
	}
}

// doubt gives a reason to ask again before the model ends the run, or "".
func (e *ending) doubt(verb reply.Verb) string {
	if e.obstacle() != "" {
		return ""
	}
	doubt := e.reasonToDoubt(verb)
	if doubt == "" || e.doubted[doubt] {
		return ""
	}
	e.doubted[doubt] = true
	return fmt.Sprintf("You replied %s, but %s. Go on with the task, or reply %[1]s again if you are sure.", verb, doubt)
}

func (e *ending) reasonToDoubt(verb reply.Verb) string {
	switch {
	case verb == reply.Done && e.last.Failed:
		return "your last action failed"
	case e.worked == 0:
		return "you have done nothing yet"
	case verb == reply.Fail:
	case e.task == "" && e.worked < minExploring:
		return "you have seen little of the app"
	case e.task == "":
	case slices.ContainsFunc(e.last.Events, func(event page.Event) bool { return faultIn(event) != "" }):
		return "your last action met an error"
	case leftUnsent(e.last):
		return "the form that you filled in has not been submitted"
	}
	return ""
}

func leftUnsent(last outcome) bool {
	field, found := last.target()
	return found && reply.Verb(last.Action.Kind).Fills() && slices.ContainsFunc(last.page.Controls, func(c page.Control) bool {
		return c.Form == field.Form && (c.Type == "submit" || c.Role == "button" && strings.EqualFold(c.Name, "submit"))
	})
}

func finish(action reply.Action, thought string) plan.Choice {
	said := cmp.Or(action.Text, thought)
	if action.Verb == reply.Fail {
		return plan.Choice{Stop: journal.Stuck, Thought: strings.TrimSpace("The model says that the task cannot be done. " + said)}
	}
	return plan.Choice{Stop: journal.Completed, Thought: cmp.Or(said, "The model says that it is done.")}
}

// conclude overrules an ending when the guard stood in the task's way.
func (e *ending) conclude(status journal.Status, message string) (journal.Status, string) {
	obstacle := e.obstacle()
	switch {
	case obstacle == "":
		return status, message
	case status == journal.Completed:
		return journal.Stuck, fmt.Sprintf("%s The model had answered %q.", obstacle, message)
	}
	return status, obstacle + " " + message
}

func (e *ending) obstacle() string {
	var requests []string
	for _, write := range e.held {
		if !slices.Contains(requests, write.request) {
			requests = append(requests, write.request)
		}
	}
	switch {
	case e.task == "":
	case len(requests) > 0:
		return fmt.Sprintf("The task is not done: peruse held %s. To let that through, run again with --allow-writes or --allow-request %s.",
			strings.Join(requests, ", "), inert.ShellWord(requests[len(requests)-1]))
	case e.refused != "":
		return "The task is not done: " + e.refused + ". Controls that change data need --allow-writes."
	}
	return ""
}
