package start

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui"
)

const labelWidth = 10

// form is the fields of a new run.
type form struct {
	url, task     textinput.Model
	personas      []Persona
	ticked        []bool
	cursor        int
	login, writes choice
	logins        func(url string) (names []string, usual string)
	// model is nil while it is being looked for.
	model *modelMsg
	// waiting is set when the run can start as soon as a model is found.
	waiting bool
	// problem says what is wrong with the field culprit.
	problem string
	culprit field
	// owners holds the field of each line last drawn.
	owners []field
}

type modelMsg struct {
	name string
	err  error
}

func newForm(offer Form) *form {
	f := &form{
		url:      newInput(offer.URL, "your app's address, such as localhost:3000"),
		task:     newInput(offer.Task, "optional: what to do, in your own words"),
		personas: offer.Personas, writes: writesChoice(), logins: offer.Logins,
	}
	f.offerLogins()
	for _, persona := range f.personas {
		f.ticked = append(f.ticked, slices.Contains(offer.Chosen, persona.Name))
	}
	return f
}

// offerLogins follows the address, since a login is for one app.
func (f *form) offerLogins() { f.login = loginChoice(f.logins(strings.TrimSpace(f.url.Value()))) }

func (f *form) focusOn(target field) {
	f.url.Blur()
	f.task.Blur()
	if input := f.input(target); input != nil {
		input.Focus()
	}
}

func (f *form) input(of field) *textinput.Model {
	return map[field]*textinput.Model{urlField: &f.url, taskField: &f.task}[of]
}

func (f *form) fieldAt(line int) field { return f.owners[min(line, len(f.owners)-1)] }

func (f *form) press(focus field, msg tea.Msg, pressed string) {
	count := len(f.personas)
	switch input := f.input(focus); {
	case input != nil:
		address := f.url.Value()
		*input, _ = input.Update(msg) // no blinking, so no commands
		if f.url.Value() != address { // leave to write was for the other address
			f.offerLogins()
			f.writes.picked = 0
		}
	case focus == loginField:
		f.login.press(pressed)
	case focus == writesField:
		f.writes.press(pressed)
	case count == 0:
	case pressed == "left" || pressed == "h":
		f.cursor = (f.cursor + count - 1) % count
	case pressed == "right" || pressed == "l":
		f.cursor = (f.cursor + 1) % count
	case pressed == "space" || pressed == "x":
		f.ticked[f.cursor] = !f.ticked[f.cursor]
	case pressed == "a":
		f.ticked = slices.Repeat([]bool{slices.Contains(f.ticked, false)}, count)
	}
}

// submit returns the request, or nil if it has a problem or must wait for the model.
func (f *form) submit() *Request {
	f.waiting = false
	request := &Request{
		URL: strings.TrimSpace(f.url.Value()), Task: strings.TrimSpace(f.task.Value()), Login: f.login.value(), Writes: f.writes.value(),
	}
	refuse := func(culprit field, problem string) *Request {
		f.culprit, f.problem = culprit, problem
		return nil
	}
	if request.URL == "" {
		return refuse(urlField, "Type the address of your app.")
	}
	if _, err := session.ParseURL(request.URL); err != nil {
		return refuse(urlField, err.Error())
	}

	culprit, problem := taskField, ""
	for i, persona := range f.personas {
		if !f.ticked[i] {
			continue
		}
		request.Chosen = append(request.Chosen, persona.Name)
		if persona.NeedsModel {
			culprit, problem = personasField, persona.Name+" needs a model; untick it."
		}
	}
	if request.Task != "" {
		culprit, problem = taskField, "A task needs a model; clear it to explore without one."
	}
	switch {
	case problem != "" && f.model == nil:
		f.waiting = true
		return nil
	case problem != "" && f.model.err != nil:
		return refuse(culprit, problem)
	}
	return request
}

// outcome says what enter will do.
func (f *form) outcome() string {
	switch {
	case f.waiting:
		return "starts once the model is found"
	case slices.Contains(f.ticked, true):
		return "enter starts a focus group"
	case strings.TrimSpace(f.task.Value()) != "":
		return "enter starts the task"
	}
	return "enter starts exploring"
}

func (f *form) view(theme themes.Theme, width int, focus field, roomy bool) []string {
	room := width - labelWidth - 5
	var lines []string
	f.owners = f.owners[:0]
	add := func(owner field, label string, focused bool, texts ...string) {
		for _, text := range texts {
			lines = append(lines, gutter(theme, focused)+" "+ui.Fit(heading(theme, label, focused), labelWidth)+text)
			f.owners, label = append(f.owners, owner), ""
		}
	}
	section := func(owner field, label string, texts ...string) {
		add(owner, label, owner == focus, texts...)
		if f.problem != "" && f.culprit == owner {
			add(owner, "", false, painted(theme.Critical, "✗", f.problem, room)...)
		} else if roomy {
			add(owner, "", false, "")
		}
	}
	if roomy {
		add(urlField, "", false, "")
	}
	section(urlField, "URL", inputView(&f.url, theme, room))
	section(taskField, "Task", inputView(&f.task, theme, room))
	section(personasField, "Personas", f.personasView(theme, room, focus == personasField)...)
	section(loginField, "Login", f.login.view(theme, theme.Good, room, focus == loginField))
	danger := []themes.Colour{theme.Good, theme.Minor, theme.Major}[f.writes.picked]
	section(writesField, "Writes", f.writes.view(theme, danger, room, focus == writesField))
	add(writesField, "Model", false, f.modelView(theme, room)...)
	focused := focus != runsField
	return ui.Frame(theme, image.Pt(width, len(lines)+2), heading(theme, "New run", focused), theme.Muted.Paint(f.outcome()), focused, lines)
}

func (f *form) personasView(theme themes.Theme, width int, focused bool) []string {
	const mostLines = 3
	lines, cursorLine := []string{""}, 0
	for i, persona := range f.personas {
		style, sign := theme.Text.Style(), "○ "
		if f.ticked[i] {
			style, sign = theme.Good.Style().Bold(true), "● "
		}
		chip := style.Reverse(focused && i == f.cursor).Render(sign + chipName(persona.Name))
		if ansi.StringWidth(lines[len(lines)-1]+chip) > width {
			lines = append(lines, "")
		}
		lines[len(lines)-1] += chip + "  "
		if i == f.cursor {
			cursorLine = len(lines) - 1
		}
	}
	lines = lines[max(cursorLine-mostLines+1, 0):]
	about := "optional: those that you tick explore side by side"
	if focused && len(f.personas) > 0 {
		about = ui.Clean(f.personas[f.cursor].About)
	}
	return append(lines[:min(len(lines), mostLines)], theme.Muted.Paint(ansi.Truncate(about, width, "…")))
}

func (f *form) modelView(theme themes.Theme, width int) []string {
	switch {
	case f.model == nil:
		return []string{theme.Muted.Paint("looking for one…")}
	case f.model.err != nil:
		return painted(theme.Minor, "–", f.model.err.Error(), width)
	}
	return []string{theme.Good.Paint("✓ ") + theme.Thought.Paint(cmp.Or(ui.Clean(f.model.name), "found"))}
}

func inputView(input *textinput.Model, theme themes.Theme, width int) string {
	input.SetStyles(theme.Input())
	input.SetWidth(width - 1)
	input.SetCursor(input.Position()) // scrolls to fit the new width
	return input.View()
}

// painted wraps outside text in a column behind its sign.
func painted(colour themes.Colour, sign, text string, width int) []string {
	lines := ui.Wrap(ui.Clean(text), width-2, 3)
	for i, line := range lines {
		lines[i], sign = colour.Paint(sign+" "+line), " "
	}
	return lines
}
