package ui

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"charm.land/bubbles/v2/spinner"
	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
)

// maxNotes is how many notes stay in the header. The steps have them all.
const maxNotes = 2

func (m *model) header() []string {
	theme, start, width := m.theme, m.run.start, m.size.X-1
	model := theme.Muted.Paint("no model")
	if start.Model != "" {
		model = theme.Thought.Paint(ansi.Truncate(clean(start.Model), width/3, "…"))
	}
	if start.AllowWrites {
		model = theme.Major.Paint("writes allowed") + m.dot() + model
	}
	lines := []string{
		spread(" "+theme.Accent.Badge("peruse")+" "+theme.Text.Bold(clean(start.Command))+" "+theme.Link.Paint(clean(start.URL)), model, width),
		m.progressLine(width),
	}
	if m.reading || m.helping {
		return lines
	}
	labelled := func(label, text string) {
		if text != "" {
			lines = append(lines, fit(" "+theme.Muted.Paint(label)+" "+theme.Text.Paint(clean(text)), width))
		}
	}
	labelled("task", start.Task)
	for _, note := range start.Notes[:min(len(start.Notes), maxNotes)] {
		labelled("note", note)
	}
	return lines
}

func (m *model) dot() string { return m.theme.Border.Paint(" · ") }

// progressLine gives the bar the room that the counts leave.
func (m *model) progressLine(width int) string {
	const leastBar, mostBar, countsRoom = 6, 40, 74
	theme, run := m.theme, m.run
	timing := clock(run.elapsed(m.now))
	if run.start.TimeoutMS > 0 {
		timing += "/" + clock(time.Duration(run.start.TimeoutMS)*time.Millisecond)
	}
	cells := min(max(width-countsRoom, leastBar), mostBar)
	done := int(run.progress(m.now) * float64(cells))
	bar := theme.Accent.Paint(strings.Repeat("━", done)) + theme.Border.Paint(strings.Repeat("─", cells-done))
	left := " " + m.status() + " " + bar + " " + theme.Muted.Paint(timing)

	count := func(text string) string {
		number, noun, _ := strings.Cut(text, " ")
		return theme.Text.Bold(number) + " " + theme.Muted.Paint(noun)
	}
	counts := []string{count(journal.Count(run.last.N, "step")), count(journal.Count(run.pages, "page"))}
	if run.held > 0 {
		counts = append(counts, theme.Minor.Bold(fmt.Sprint(run.held))+theme.Minor.Paint(" held"))
	}
	if run.modelCalls > 0 {
		counts = append(counts, count(compact(run.tokens)+" tokens"))
	}
	if run.last.Untried > 0 {
		counts = append(counts, count(compact(run.last.Untried)+" untried"))
	}
	return spread(left, joinWithin(counts, m.dot(), width-ansi.StringWidth(left)-1), width)
}

// joinWithin joins as many of the first parts as fit in width.
func joinWithin(parts []string, separator string, width int) string {
	for len(parts) > 0 && ansi.StringWidth(strings.Join(parts, separator)) > width {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts, separator)
}

func (m *model) status() string {
	theme := m.theme
	frames := spinner.MiniDot.Frames
	wheel := frames[int(m.run.elapsed(m.now).Abs()/frameEvery)%len(frames)]
	switch {
	case !m.run.closed && m.stopping:
		return theme.Minor.Bold(wheel + " stopping")
	case !m.run.closed:
		return theme.Good.Bold(wheel + " running")
	case m.run.end == nil:
		return theme.Critical.Bold("✗ unfinished")
	}
	return cmp.Or(map[journal.Status]string{
		journal.Completed: theme.Good.Bold("● finished"),
		journal.MaxSteps:  theme.Good.Bold("● step limit"),
		journal.Timeout:   theme.Good.Bold("● time limit"),
		journal.Cancelled: theme.Minor.Bold("■ stopped"),
		journal.Stuck:     theme.Critical.Bold("✗ stuck"),
	}[m.run.end.Status], theme.Critical.Bold("✗ failed"))
}

func (m *model) severityCounts() string {
	counts := report.BySeverity(m.run.findings)
	var text string
	for _, severity := range journal.Severities() {
		if counts[severity] > 0 {
			text += "  " + m.theme.Severity(severity).Paint(fmt.Sprintf("%d %s", counts[severity], severity))
		}
	}
	return text
}

// footer names the keys that matter now, the most needed first.
func (m *model) footer() string {
	var hints []string
	hint := func(when bool, key, meaning string) {
		if when {
			hints = append(hints, m.theme.Text.Bold(key)+" "+m.theme.Muted.Paint(meaning))
		}
	}
	if m.helping {
		hint(true, "any key", "closes the help")
		return " " + hints[0]
	}
	panes := !m.reading
	hint(!m.run.closed && !m.stopping, "q", "stop")
	hint(m.run.closed || m.stopping, "q", "quit")
	hint(panes && m.reader.ready(), "r", "reports")
	hint(m.reading, "r", "panes")
	hint(panes && m.zoomed, "esc", "unzoom")
	hint(panes && !m.zoomed && m.focusedList().picked, "esc", "follow")
	hint(panes, "tab", "pane")
	hint(m.reading && len(m.reader.documents) > 1, "tab", "next report")
	hint(panes, "↑↓", "pick")
	hint(m.reading, "↑↓", "scroll")
	hint(panes && !m.zoomed, "z", "zoom")
	hint(panes && m.layout[coveragePane].Empty() && !m.zoomed, "4", "coverage")
	help := m.theme.Text.Bold("?") + " " + m.theme.Muted.Paint("help")
	return spread(" "+joinWithin(hints, m.dot(), m.size.X-ansi.StringWidth(help)-3), help, m.size.X-1)
}
