package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/reply"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// View says how to describe a page to a model that is driven from outside, such as an assistant over MCP.
type View struct {
	// Before, if set, is the page that the model saw last. What is new since then comes first.
	Before *page.Page
	// Content, if set, is the page's. Its text then has headings, column names and a line for each record.
	Content *page.Content
	// Focus holds words; the controls and lines that have them are kept ahead of others.
	Focus string
	// Controls, unless 0, and Text, in characters, limit the description.
	Controls, Text int
}

// Describe words the page as a prompt does, and returns the controls that it lists.
func (v View) Describe(page *page.Page) (string, []page.Control, error) {
	p := New(nil, Options{Task: v.Focus})
	p.before, p.budget = v.Before, budget{controls: v.Controls, text: v.Text}
	listed := p.list(page)
	text, err := render("outside.tmpl", p.pageData(plan.Turn{Page: page}, v.Content, listed))
	return text, listed, err
}

// Numbered draws the controls' numbers on a JPEG of their page.
func Numbered(screenshot []byte, controls []page.Control) ([]byte, error) {
	return drawNumbers(screenshot, controls, 1)
}

// Find gives the control with the number or, if that is 0, the only one with the name.
func Find(page *page.Page, id int, name string) (page.Control, error) {
	if id != 0 {
		name = ""
	}
	return resolver{page: page}.find(reply.Target{ID: id, Name: name})
}

// Tell words a step that led from before, which is nil for the first, to page.
// overtaken says that further actions which were chosen for before must not follow it.
func Tell(step journal.Step, before, page *page.Page) (line string, overtaken bool) {
	done := outcome{Step: step, page: page, opening: before == nil}
	if before != nil {
		done.Changed = done.Changed || controlState(before) != controlState(page)
		done.left = before.URL != page.URL
		overtaken = disturbs(done, before)
	}
	line = done.told()
	if len(done.effects()) > 0 {
		line += " -> " + strings.Join(done.effects(), "; ")
	}
	return line, overtaken
}

// Moved reports whether an action that was chosen on before might hit something else on page.
func Moved(before, current *page.Page) bool {
	return before.URL != current.URL || before.Document != current.Document ||
		!slices.EqualFunc(before.Controls, current.Controls, func(a, b page.Control) bool { return a.Locator == b.Locator && a.Row == b.Row })
}

// Fence marks text that quotes a page as data, in a way that the text cannot undo.
func Fence(text string) string {
	return fmt.Sprintf("<page>\n%s\n</page>", Inert(text))
}
