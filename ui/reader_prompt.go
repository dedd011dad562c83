package ui

import (
	"errors"
	"fmt"
	"path/filepath"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

// question is what the reader is waiting for.
type question int

const (
	askNothing question = iota
	askQuery
	askPath
	askReplace
	askPatience
)

// readerPrompt is the reader's line for typing, which takes the footer's place.
type readerPrompt struct {
	asking question
	input  textinput.Model
	// origin is where the reader was when a search began.
	origin place
	// remark is the outcome of an export or, if isNews, of a key on a finding. It is shown until the next key.
	remark         string
	failed, isNews bool
}

type place struct{ tab, line int }

type exportedMsg struct {
	report.Exported
	err error
}

func (r *reader) ask(what question, label, placeholder string) {
	input := textinput.New()
	input.Prompt, input.Placeholder = label, placeholder
	input.SetStyles(r.typesetFor.theme.Input())
	input.KeyMap.Paste.SetEnabled(false) // the terminal pastes
	input.SetWidth(max(r.typesetFor.width-len(label), 1))
	input.Focus()
	r.prompt = readerPrompt{asking: what, input: input, origin: place{r.tab, r.top()}}
}

func (r *reader) askForPath() {
	if path := r.documents[r.tab].Path; path != "" {
		r.ask(askPath, "Export to ", "./"+Clean(filepath.Base(path)))
	}
}

// answer takes a key or a paste while the prompt is open.
func (r *reader) answer(msg tea.Msg) tea.Cmd {
	p := &r.prompt
	var pressed string
	if press, ok := msg.(tea.KeyPressMsg); ok {
		pressed = press.String()
	}
	p.remark = ""
	switch {
	case p.asking == askPatience:
	case p.asking == askReplace && (pressed == "y" || pressed == "Y"):
		return r.export(true)
	case p.asking == askReplace:
		p.asking = askPath
	case pressed == "enter" && p.asking == askPath:
		return r.export(false)
	case pressed == "esc" && p.asking == askQuery:
		r.searchFor("", p.origin)
		p.asking = askNothing
	case pressed == "enter" || pressed == "esc":
		p.asking = askNothing
	default:
		p.input, _ = p.input.Update(msg) // no blinking, so no commands
		if p.asking == askQuery {
			r.searchFor(p.input.Value(), p.origin)
		}
	}
	return nil
}

func (r *reader) export(replace bool) tea.Cmd {
	document, target := r.documents[r.tab], r.prompt.input.Value()
	if target == "" {
		target = r.prompt.input.Placeholder
	}
	r.prompt.asking = askPatience
	return func() tea.Msg {
		exported, err := report.Export(document, target, replace)
		return exportedMsg{exported, err}
	}
}

func (p *readerPrompt) exported(msg exportedMsg) {
	p.failed, p.isNews = msg.err != nil, false
	if exists, ok := errors.AsType[*report.ExistsError](msg.err); ok {
		p.asking, p.remark = askReplace, exists.Path+" exists."
		return
	}
	if p.failed {
		p.asking, p.remark = askPath, msg.err.Error()
		return
	}
	p.asking, p.remark = askNothing, "Exported to "+msg.Path
	if msg.Files > 0 {
		p.remark += " with " + journal.Count(msg.Files, "linked file")
	}
	if msg.Missing > 0 {
		p.remark += fmt.Sprintf("; %s could not be read", journal.Count(msg.Missing, "linked file"))
	}
}

// remarkLines go above the footer, wrapped, since a path may be long.
func (p *readerPrompt) remarkLines(theme themes.Theme, width int) []string {
	switch {
	case p.remark == "":
		return nil
	case p.isNews:
		return signed(theme.Link, 1, "●", Clean(p.remark), width, openLines)
	case p.asking == askReplace:
		return signed(theme.Minor, 1, "!", Clean(p.remark), width, openLines)
	case p.failed:
		return signed(theme.Critical, 1, "✗", Clean(p.remark), width, openLines)
	}
	return signed(theme.Good, 1, "✓", Clean(p.remark), width, openLines)
}

func (p *readerPrompt) view(theme themes.Theme, width int) string {
	switch p.asking {
	case askReplace:
		return " " + theme.Minor.Bold("Replace it?") + " " + Hints(theme, width, "y", "yes", "any other key", "no")
	case askPatience:
		return " " + theme.Muted.Paint("Exporting…")
	default:
		return " " + ansi.Truncate(p.input.View(), width-1, "")
	}
}
