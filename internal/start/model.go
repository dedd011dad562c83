package start

import (
	"image"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/peruse/peruse/themes"
)

// field is what has the keys.
type field int

const (
	runsField field = iota
	urlField
	taskField
	personasField
	loginField
	writesField
	fieldCount
)

// model is the start screen or, with no form, the list of sessions.
type model struct {
	options    Options
	theme      themes.Theme
	size       image.Point
	form       *form
	awaitModel tea.Cmd
	runs       runs
	focus      field
	// problem is shown until the next key.
	problem error
	// formTop and runsTop are the lines at which those were last drawn.
	formTop, runsTop int

	// opening or request says why the screen closed.
	opening string
	request *Request
}

func newModel(options Options) *model {
	return &model{
		options: options, theme: options.Theme.For(true),
		runs: runs{query: newInput(options.Filter.Text, "part of a URL, task, persona or finding"), statuses: options.Filter.Statuses},
	}
}

func newInput(value, placeholder string) textinput.Model {
	input := textinput.New()
	input.Prompt, input.Placeholder = "", placeholder
	input.KeyMap.Paste.SetEnabled(false) // the terminal pastes
	input.SetValue(value)
	return input
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, m.awaitModel, listRuns(m.options.OutputDir))
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	quit := false
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.size = image.Pt(msg.Width, msg.Height)
	case tea.BackgroundColorMsg:
		m.theme = m.options.Theme.For(msg.IsDark())
	case runsMsg:
		m.runs.all, m.runs.loaded = msg.entries, true
		m.runs.refilter()
		if msg.err != nil {
			m.problem = msg.err
		}
	case modelMsg:
		m.form.model = &msg
		if m.form.waiting {
			m.request = m.form.submit()
		}
	case tea.KeyPressMsg:
		doomed := m.runs.doomed
		if m.runs.doomed = nil; len(doomed) == 0 || msg.String() == "ctrl+c" {
			quit = m.press(msg, msg.String())
		} else if msg.String() == "y" {
			return m, listRuns(m.options.OutputDir, doomed...)
		}
	case tea.PasteMsg:
		m.press(msg, "")
	case tea.MouseClickMsg, tea.MouseWheelMsg:
		m.runs.doomed = nil
		m.point(msg.(tea.MouseMsg).Mouse())
	}
	if quit || m.opening != "" || m.request != nil {
		return m, tea.Quit
	}
	return m, nil
}

// press takes a key, or a paste with no key's name.
func (m *model) press(msg tea.Msg, pressed string) (quit bool) {
	m.problem = nil
	inRuns := m.focus == runsField
	if m.form != nil {
		m.form.problem, m.form.waiting = "", false
	}
	switch {
	case pressed == "ctrl+c":
		return true
	case m.runs.query.Focused():
		m.runs.typeIn(msg, pressed)
	case pressed == "esc" && inRuns && m.runs.filtered():
		m.runs.dropFilter()
	case pressed == "esc", pressed == "q" && m.focus != urlField && m.focus != taskField:
		return true
	case pressed == "tab", pressed == "down" && !inRuns:
		m.focusOn((m.focus + 1) % fieldCount)
	case pressed == "shift+tab", pressed == "up" && m.focus != urlField && (!inRuns || m.runs.cursor == 0):
		m.focusOn((m.focus + fieldCount - 1) % fieldCount)
	case pressed == "enter" && inRuns:
		entry, _ := m.runs.picked()
		m.opening = entry.Dir
	case pressed == "enter":
		m.request = m.form.submit()
		if m.form.problem != "" {
			m.focusOn(m.form.culprit)
		}
	case inRuns:
		m.runs.press(pressed)
	default:
		m.form.press(m.focus, msg, pressed)
	}
	return false
}

func (m *model) focusOn(target field) {
	if m.form == nil {
		return
	}
	m.focus = target
	m.runs.query.Blur()
	m.form.focusOn(target)
}

// point picks what is clicked. A click on the picked session opens it.
func (m *model) point(mouse tea.Mouse) {
	row := mouse.Y - m.runsTop - aboveRows
	switch index := m.runs.top + row; {
	case mouse.Button == tea.MouseWheelUp:
		m.runs.press("up")
	case mouse.Button == tea.MouseWheelDown:
		m.runs.press("down")
	case mouse.Button != tea.MouseLeft:
	case row >= 0 && row < m.runs.rows && index < len(m.runs.shown):
		if m.focus == runsField && index == m.runs.cursor {
			m.opening = m.runs.shown[index].Dir
		}
		m.focusOn(runsField)
		m.runs.pick(index)
	case m.form != nil && mouse.Y > m.formTop && mouse.Y < m.runsTop:
		m.focusOn(m.form.fieldAt(mouse.Y - m.formTop - 1))
	}
}
