package ui

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/themes"
)

const (
	readerMargin = 2
	// maxMeasure keeps lines of prose short enough to read in a wide window.
	maxMeasure = 110
)

// reader shows the reports, a tab for each.
type reader struct {
	documents []report.Document
	shelves   []shelf
	tab       int
	// pages holds the typeset lines of each document, and offsets the first
	// line in view.
	pages   []readerPage
	offsets []int
	height  int
	// typesetFor is what pages was made for, or is being made for while busy.
	typesetFor typesetting
	busy       bool

	search search
	// finding is the id of the finding that f last went to.
	finding string
	prompt  readerPrompt
}

// readerPage is a typeset document.
type readerPage struct {
	lines []string
	// plain is the lines without their colours, joined by line breaks.
	plain   string
	anchors []anchor
}

func newPage(lines []string) readerPage {
	plain := ansi.Strip(strings.Join(lines, "\n"))
	return readerPage{lines: lines, plain: plain, anchors: anchorsIn(plain)}
}

type typesetting struct {
	theme themes.Theme
	width int
}

type typesetMsg []readerPage

func (r *reader) open(documents []report.Document, err error) {
	documents = slices.DeleteFunc(slices.Clone(documents), func(d report.Document) bool { return d.Markdown == "" })
	if err != nil {
		problem := report.Document{Title: "Error", Markdown: "# The reports could not be written\n\n" + inert.Markdown(err.Error())}
		documents = append([]report.Document{problem}, documents...)
	}
	documents, r.shelves = shelve(documents)
	r.documents, r.pages, r.offsets = documents, make([]readerPage, len(documents)), make([]int, len(documents))
}

func (r *reader) ready() bool { return len(r.documents) > 0 }

// want typesets the documents again if the theme or the width has changed.
func (r *reader) want(theme themes.Theme, size image.Point) tea.Cmd {
	r.height = size.Y - 2
	wanted := typesetting{theme, min(max(size.X, minWidth)-2-2*readerMargin, maxMeasure)}
	if !r.ready() || r.busy || wanted == r.typesetFor {
		return nil
	}
	r.busy, r.typesetFor = true, wanted
	documents := r.documents
	return func() tea.Msg {
		pages := make(typesetMsg, len(documents))
		for i, document := range documents {
			pages[i] = newPage(typeset(document, wanted.theme, wanted.width))
		}
		return pages
	}
}

func (r *reader) receive(pages typesetMsg) {
	for i, page := range pages {
		r.offsets[i] = r.offsets[i] * len(page.lines) / max(len(r.pages[i].lines), 1)
	}
	r.pages, r.busy = pages, false
	r.search.find(r.search.query, pages)
}

func (r *reader) press(msg tea.KeyPressMsg, keys keyMap) {
	tabs := len(r.documents)
	switch {
	case key.Matches(msg, keys.next):
		r.tab = (r.tab + 1) % tabs
	case key.Matches(msg, keys.previous):
		r.tab = (r.tab + tabs - 1) % tabs
	case key.Matches(msg, keys.jump):
		r.jump(digit(msg))
	case key.Matches(msg, keys.up):
		r.scroll(-1)
	case key.Matches(msg, keys.down):
		r.scroll(1)
	case key.Matches(msg, keys.pageUp):
		r.scroll(1 - r.height)
	case key.Matches(msg, keys.pageDown):
		r.scroll(r.height - 1)
	case key.Matches(msg, keys.first):
		r.offsets[r.tab] = 0
	case key.Matches(msg, keys.last):
		r.scroll(len(r.pages[r.tab].lines))
	}
}

func (r *reader) scroll(by int) { r.offsets[r.tab] = r.within(r.top() + by) }

func (r *reader) within(offset int) int {
	return max(min(offset, len(r.pages[r.tab].lines)-r.height), 0)
}

// top is the first line in view.
func (r *reader) top() int { return r.within(r.offsets[r.tab]) }

func (r *reader) shows(line int) bool { return line >= r.top() && line < r.top()+r.height }

func (r *reader) view(theme themes.Theme, size image.Point) []string {
	const corners = 6
	b := box{theme: theme, size: size, title: r.reportTabs(theme, size.X-corners)}
	page, offset := r.pages[r.tab].lines, r.top()
	if page == nil {
		return b.message("Laying out the report…")
	}
	end := min(offset+r.height, len(page))
	b.status = theme.Muted.Paint(fmt.Sprintf("%d%%", 100*end/len(page)))
	if found := r.search.status(theme); found != "" {
		b.status = found + theme.Border.Paint(" · ") + b.status
	}
	margin := spaces((size.X-2-r.typesetFor.width)/2 - readerMargin)
	current, hasFinding := r.currentFinding()
	var lines []string
	for n := offset; n < end; n++ {
		gutter := spaces(readerMargin)
		if hasFinding && n == current.line {
			gutter = theme.Accent.Paint("› ")
		}
		lines = append(lines, margin+gutter+r.search.highlight(page[n], r.tab, n, theme))
	}
	if remark := r.prompt.remarkLines(theme, size.X-3); remark != nil {
		room := max(r.height-len(remark)-1, 0)
		lines = slices.Concat(append(lines, make([]string, room)...)[:room], []string{theme.Border.Paint(strings.Repeat("─", size.X-2))}, remark)
	}
	return b.around(lines)
}
