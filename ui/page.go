package ui

import (
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

// facet is one of the things that the first pane can show of a page.
type facet int

const (
	pageFacet facet = iota
	requestsFacet
	consoleFacet
	facetCount
)

func (f facet) String() string { return [facetCount]string{"Page", "Requests", "Console"}[f] }

func (f facet) next() facet { return (f + 1) % facetCount }

// lists reports whether the event belongs in the facet.
func (f facet) lists(event page.Event) bool {
	return slices.Contains(map[facet][]page.EventKind{
		requestsFacet: {page.Answered, page.HTTPError, page.RequestFailed, page.WriteHeld, page.OutOfScope},
		consoleFacet:  {page.Logged, page.Warned, page.ConsoleError, page.Exception},
	}[f], event.Kind)
}

// nextFacet brings the pane into view, even where pictures are off.
func (m *model) nextFacet() {
	m.facet = m.facet.next()
	if m.zoomed {
		m.setFocus(picturePane)
	}
	if !m.has(m.focus) {
		m.setFocus(m.steered)
	}
}

// pageLog is the requests and console of one step, after those of the earlier steps on its page.
type pageLog struct {
	step    int
	url     string
	events  []page.Event
	earlier *pageLog
	// length counts the logs up to this one.
	length int
}

// pageLogs holds the log of each of the latest steps, and of each worker.
type pageLogs struct{ byStep, byWorker map[int]*pageLog }

func (l *pageLogs) add(step *journal.Step) *pageLog {
	const longest = 100
	if l.byStep == nil {
		l.byStep, l.byWorker = map[int]*pageLog{}, map[int]*pageLog{}
	}
	log := &pageLog{step: step.N, url: step.URL, events: slices.Concat(step.Overheard, step.Events)}
	isLoad := step.Action.Kind == page.Navigate || step.Action.Kind == page.Reload
	if last := l.byWorker[step.Worker]; last != nil && last.url == step.URL && !isLoad && last.length < longest {
		log.earlier, log.length = last, last.length+1
	}
	l.byStep[step.N], l.byWorker[step.Worker] = log, log
	delete(l.byStep, step.N-maxRows)
	return log
}

// each gives the facet's events with their steps, newest first.
func (l *pageLog) each(of facet) iter.Seq2[int, page.Event] {
	return func(yield func(int, page.Event) bool) {
		for log := l; log != nil; log = log.earlier {
			for _, event := range slices.Backward(log.events) {
				if of.lists(event) && !yield(log.step, event) {
					return
				}
			}
		}
	}
}

// pageView draws the first pane, for the picked row or else the latest step.
func (m *model) pageView(b box) []string {
	if m.facet != pageFacet {
		return m.logView(b, m.preview.wanted.at.log)
	}
	at := m.preview.shown.at
	b.title += " " + m.theme.Link.Paint(shortURL(at.url, m.run.start.URL))
	switch {
	case at.before:
		b.status = m.theme.Muted.Paint(fmt.Sprintf("target of step %d", at.step))
	case m.pickedAim().before:
		b.status = m.theme.Muted.Paint(fmt.Sprintf("step %d · ", at.step)) + Hints(m.theme, b.size.X, "t", "its target")
	case at.path != "":
		b.status = m.theme.Muted.Paint(fmt.Sprintf("step %d", at.step))
	}
	if m.preview.shown.picture.Lines == nil {
		return b.message(m.preview.excuse())
	}
	b.fitted = b.size.Y
	return b.around(m.preview.lines())
}

// logView shows as many of the newest events as fit.
func (m *model) logView(b box, log *pageLog) []string {
	if log == nil {
		return b.message("No step is picked")
	}
	b.title += " " + m.theme.Link.Paint(shortURL(log.url, m.run.start.URL))
	status := fmt.Sprintf("up to step %d", log.step)
	var lines []string
	left := 0
	for step, event := range log.each(m.facet) {
		if left == 0 {
			if own := eventLines(m.theme, step, event, m.run.start.URL, b.size.X-3); len(own)+len(lines) <= b.size.Y-2 {
				lines = append(own, lines...)
				continue
			}
		}
		left++
	}
	if left > 0 {
		status = fmt.Sprintf("%d earlier · %s", left, status)
	}
	b.status = m.theme.Muted.Paint(status)
	switch {
	case len(lines)+left > 0:
		return b.around(lines)
	case !m.run.wasWatched:
		return b.message("No failure; only a watched run has more")
	}
	return b.message("Nothing on this page")
}

func eventLines(theme themes.Theme, step int, event page.Event, start string, width int) []string {
	const wordWidth, mostLines = 8, 3
	colour, word, text := theme.Major, "error", event.Method+" "+shortURL(event.URL, start)
	switch event.Kind {
	case page.Answered:
		colour, word = theme.Muted, strconv.Itoa(event.Status)
	case page.HTTPError:
		word = strconv.Itoa(event.Status)
	case page.RequestFailed:
		word, text = "failed", text+" "+event.Text
	case page.WriteHeld, page.OutOfScope:
		colour, word = theme.Minor, string(event.Kind)
	case page.Logged:
		colour, word, text = theme.Muted, "log", event.Text
	case page.Warned:
		colour, word, text = theme.Minor, "warning", event.Text
	default:
		text = event.Text
	}
	if event.Induced {
		colour, text = theme.Muted, text+" (may be peruse's doing)"
	}
	lead := theme.Muted.Paint(fmt.Sprintf("%*d ", stepIndent-1, step)) + colour.Bold(Fit(word, wordWidth))
	lines := Wrap(Clean(text), width-stepIndent-wordWidth, mostLines)
	for i, line := range lines {
		lines[i], lead = lead+theme.Text.Paint(line), spaces(stepIndent+wordWidth)
	}
	return lines
}
