package ui

import (
	"fmt"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// readerTakes handles what is meant for the reader's search, findings and export.
func (m *model) readerTakes(msg tea.Msg) (cmd tea.Cmd, taken bool) {
	r := &m.reader
	if exported, ok := msg.(exportedMsg); ok {
		r.prompt.exported(exported)
		return nil, true
	}
	press, pressed := msg.(tea.KeyPressMsg)
	_, pasted := msg.(tea.PasteMsg)
	switch {
	case !m.reading || m.helping || m.tooSmall() || !pressed && !pasted || key.Matches(press, m.keys.interrupt):
		return nil, false
	case r.prompt.asking != askNothing:
		return r.answer(msg), true
	}
	r.prompt.remark = ""
	switch press.String() {
	case "/":
		r.ask(askQuery, "/", "search the reports")
	case "n":
		r.nextMatch(1)
	case "N":
		r.nextMatch(-1)
	case "f":
		r.nextFinding(1)
	case "F":
		r.nextFinding(-1)
	case "]":
		r.nextPersona(1)
	case "[":
		r.nextPersona(-1)
	case "e":
		r.askForPath()
	case "enter":
		if finding, in := m.findingInReader(); in != nil {
			m.showStepOf(finding, in)
		}
	case "esc":
		searching := r.search.query != ""
		r.search = search{}
		return nil, searching
	default:
		return nil, false
	}
	return nil, true
}

// readerKeys gives the keys to list in the help while a report is open.
func (m *model) readerKeys() []key.Binding {
	k := m.keys
	return []key.Binding{
		told("/", "search every report"), told("n N", "next or previous match"), told("f F", "next or previous finding"),
		told("enter", "show its step"), told("e", "export, with pictures"),
		k.next, k.previous, told("] [", "next or previous persona"), told("↑ k ↓ j", "scroll"), k.pageUp, k.pageDown, told("g G", "to the start or the end"),
		told("esc", "drop the search, go back"), k.reports, told("q", "quit"),
	}
}

func (m *model) readerFooter() string {
	r := &m.reader
	if r.prompt.asking != askNothing {
		return r.prompt.view(m.theme, m.size.X)
	}
	hints := []string{"q", "quit", "r", "panes"}
	if m.review.exists() {
		hints = []string{"q", "quit", "c", "changes"}
	}
	if len(r.search.matches) > 0 {
		hints = append(hints, "n N", "match")
	} else {
		hints = append(hints, "/", "search")
	}
	if finding, in := m.findingInReader(); in != nil {
		hints = append(hints, "enter", fmt.Sprint("step ", finding.Step))
	}
	if len(r.pages[r.tab].anchors) > 0 {
		hints = append(hints, "f", "finding")
	}
	hints = append(append(hints, m.actions.hints()...), "e", "export")
	if len(r.documents) > 1 {
		hints = append(hints, "tab", "next report")
	}
	if len(r.shelves) > 1 {
		hints = append(hints, "[ ]", "persona")
	}
	help := Hints(m.theme, m.size.X, "?", "help")
	return Spread(" "+Hints(m.theme, m.size.X-ansi.StringWidth(help)-3, append(hints, "↑↓", "scroll")...), help, m.size.X-1)
}
