package ui

import (
	"fmt"
	"image"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

func (m *model) View() tea.View {
	view := tea.View{AltScreen: true}
	if m.tooSmall() {
		view.Content = ansi.Wrap(fmt.Sprintf("peruse needs a window of %dx%d or more. Press q to stop.", minWidth, minHeight),
			max(m.size.X, 1), "")
		return view
	}
	var body []string
	switch {
	case m.helping:
		body = m.helpView()
	case m.reading:
		body = m.reader.view(m.theme, m.body().Size())
	case m.review.isOpen:
		body = m.review.view()
	case m.inGrid:
		view.MouseMode = tea.MouseModeCellMotion
		body = m.gridView()
	default:
		// Only the panes take the mouse, so that a report's text can be selected.
		view.MouseMode = tea.MouseModeCellMotion
		body = m.panesView()
	}
	view.Content = strings.Join(append(append(m.bars.header(), body...), m.bars.footer()), "\n")
	return view
}

// panesView relies on the panes of a row being numbered from left to right.
func (m *model) panesView() []string {
	body := m.body()
	lines := make([]string, body.Dy())
	for p, area := range m.layout {
		if area.Empty() {
			continue
		}
		for i, line := range m.paneView(pane(p), area.Size()) {
			lines[area.Min.Y-body.Min.Y+i] += line
		}
	}
	return lines
}

func (m *model) paneView(p pane, size image.Point) []string {
	name := [paneCount]string{m.facet.String(), "Steps", "Findings", "Map", "Left alone"}[p]
	b := box{theme: m.theme, size: size, focused: p == m.focus, heavy: p == m.focus && m.terminal.colourless}
	b.title = m.theme.Muted.Paint(fmt.Sprint(p+1)) + " " + b.colour(m.theme.Text).Bold(name)

	if p == picturePane {
		return m.pageView(b)
	}

	l := &m.lists[p]
	lines := l.view(m.theme, size.X-2, size.Y-2, m.zoomed)
	if p == findingsPane {
		b.title += m.bars.severityCounts(m.run.findings)
	}
	if p == mapPane {
		b.title += "  " + m.theme.Muted.Paint(triedShare(l.rows))
	}
	switch {
	case len(l.rows) == 0:
		return b.message(m.emptyText(p))
	case l.picked:
		b.status = m.theme.Accent.Paint(fmt.Sprintf("%d of %d", l.cursor+1, len(l.rows)))
	case !l.stream && l.page() < len(l.rows):
		b.status = m.theme.Muted.Paint(fmt.Sprintf("%d more", len(l.rows)-l.page()))
	}
	return b.around(lines)
}

func (m *model) emptyText(p pane) string {
	switch {
	case len(m.run.urls) == 0 && m.run.closed:
		return "Nothing was checked"
	case p == findingsPane && m.run.closed:
		return "No findings"
	case p == stepsPane:
		return "Opening the page…"
	}
	return "None so far"
}
