package start

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/ui"
)

const (
	minWidth, minHeight = 60, 16
	// The start screen keeps to a card in the middle of a large window.
	cardWidth, cardHeight = 112, 36
	// Below these heights it does without the logo, and without blank lines.
	logoFrom, roomyFrom = 24, 30
	// From this width the details stand beside the list.
	besideFrom = 150
	leastRuns  = 4

	tagline = "Explores your web app and reports what is wrong."
)

func (m *model) View() tea.View {
	view := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion}
	switch {
	case m.size.X < minWidth || m.size.Y < minHeight:
		view.Content = ansi.Wrap(fmt.Sprintf("peruse needs a window of %dx%d or more. Press esc to quit.", minWidth, minHeight),
			max(m.size.X, 1), "")
	case m.form == nil:
		view.Content = strings.Join(m.sessionsView(), "\n")
	default:
		view.Content = strings.Join(m.startView(), "\n")
	}
	return view
}

func (m *model) startView() []string {
	size := image.Pt(min(m.size.X, cardWidth), min(m.size.Y, cardHeight))
	margin := m.size.Sub(size).Div(2)
	lines := []string{" " + m.theme.Accent.Badge("peruse") + " " + m.theme.Muted.Paint(tagline)}
	if size.Y >= logoFrom {
		lines = m.logo(size.X)
	}
	m.formTop = margin.Y + len(lines)
	lines = append(lines, m.form.view(m.theme, size.X, m.focus, size.Y >= roomyFrom)...)
	m.runsTop, m.runs.rows = margin.Y+len(lines), 0
	footer := m.footer(size.X)
	if room := size.Y - len(lines) - len(footer); room >= leastRuns {
		lines = append(lines, m.runs.view(m.theme, image.Pt(size.X, room), "Recent sessions", m.focus == runsField)...)
	}
	lines = append(lines[:min(len(lines), size.Y-len(footer))], footer...)
	for i, line := range lines {
		lines[i] = strings.Repeat(" ", margin.X) + line
	}
	return append(make([]string, margin.Y), lines...)
}

func (m *model) logo(width int) []string {
	accent := m.theme.Accent.Paint
	beside := ui.Wrap(tagline, width-28, 2)
	return []string{
		"",
		accent("  █▀█ █▀▀ █▀█ █ █ █▀▀ █▀▀"),
		accent("  █▀▀ █▀▀ █▀▄ █ █ ▀▀█ █▀▀") + "   " + m.theme.Muted.Paint(beside[0]),
		accent("  ▀   ▀▀▀ ▀ ▀ ▀▀▀ ▀▀▀ ▀▀▀") + "   " + m.theme.Muted.Paint(strings.Join(beside[1:], "")),
	}
}

func (m *model) sessionsView() []string {
	theme := m.theme
	header := ui.Fit(" "+theme.Accent.Badge("peruse")+" "+theme.Text.Bold("sessions")+
		" "+theme.Link.Paint(ui.Clean(m.options.OutputDir)), m.size.X)
	footer := m.footer(m.size.X)
	body := image.Pt(m.size.X, m.size.Y-1-len(footer))
	side := image.Pt(body.X, max(body.Y*2/5, 6))
	list := body.Sub(image.Pt(0, side.Y))
	if body.X >= besideFrom {
		side = image.Pt(body.X*2/5, body.Y)
		list = body.Sub(image.Pt(side.X, 0))
	}

	m.runsTop = 1
	lines := m.runs.view(theme, list, "Sessions", true)
	var title string
	var content []string
	if entry, ok := m.runs.picked(); ok {
		title, content = theme.Text.Bold(ui.Clean(filepath.Base(entry.Dir))), details(theme, entry, side.X-2, side.Y-2)
	}
	for i, line := range ui.Frame(theme, side, title, "", false, content) {
		if body.X >= besideFrom {
			lines[i] += line
		} else {
			lines = append(lines, line)
		}
	}
	return slices.Concat([]string{header}, lines, footer)
}

// footer names every key that works now, below any problem.
func (m *model) footer(width int) []string {
	var lines []string
	if m.problem != nil {
		for _, line := range painted(m.theme.Critical, "✗", m.problem.Error(), width-2) {
			lines = append(lines, " "+line)
		}
	}
	var hints []string
	switch doomed := m.runs.doomed; {
	case len(doomed) > 0:
		question := m.theme.Major.Bold("Delete " + Amount(doomed) + "?")
		return append(lines, ui.Fit(" "+question+" "+ui.Hints(m.theme, width, "y", "yes", "any other key", "no"), width))
	case m.runs.query.Focused():
		return append(lines, " "+m.theme.Accent.Bold("/")+inputView(&m.runs.query, m.theme, width-3))
	case m.focus == runsField:
		hints = []string{"enter", "replay", "/", "filter", "s", "status", "q", "quit"}
		if m.runs.filtered() {
			hints = append(hints, "esc", "show all")
		}
		if m.form != nil {
			hints = append(hints, "tab", "new run")
		}
		hints = append(hints, "d", "delete", "D", "and older")
	case m.focus == loginField || m.focus == writesField:
		hints = []string{"enter", "start", "←→", "choose", "tab", "next field", "esc", "quit"}
	case m.focus == personasField:
		hints = []string{"enter", "start", "←→", "pick", "space", "tick", "a", "all", "tab", "next field", "esc", "quit"}
	default:
		hints = []string{"enter", "start", "tab", "next field", "shift+tab", "back", "esc", "quit"}
	}
	return append(lines, " "+ui.Hints(m.theme, width-2, hints...))
}
