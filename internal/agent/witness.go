package agent

import (
	"strings"

	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// Witness lends this package's account of pages and steps to a planner that chooses in another way.
type Witness struct{ planner *Planner }

// NewWitness returns the witness of one task.
func NewWitness(options Options) Witness { return Witness{New(nil, options)} }

// Page words the turn's page for a prompt.
func (w Witness) Page(turn plan.Turn) (string, error) {
	return render("view", w.planner.pageData(turn, nil, w.planner.list(turn.Page)))
}

// Shorten makes later pages half as long, and reports false when they can be no shorter.
func (w Witness) Shorten(turn plan.Turn) bool {
	p := w.planner
	p.budget = p.budget.halved(len(p.list(turn.Page)))
	return p.budget.text >= minText
}

// Step takes in the turn's last step, which the model asked for unless it opened
// the task. It words what happened beside the page: held writes, dialogs, errors.
func (w Witness) Step(turn plan.Turn, asked bool) []string {
	p := w.planner
	step := outcome{Step: turn.Last, page: turn.Page, left: p.before != nil && p.before.URL != turn.Page.URL}
	p.before = turn.Page
	p.ending.observe(step, asked)
	return step.signs()
}

// Judge overrules an ending when the guard held a write that the task needed.
func (w Witness) Judge(status journal.Status, message string) (journal.Status, string) {
	return w.planner.ending.conclude(status, message)
}

// Inert keeps text from a page from closing the tags around it in a prompt.
func Inert(text string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	return markup.ReplaceAllString(text, "‹$1")
}
