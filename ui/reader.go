package ui

import (
	"fmt"
	"image"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/report/inert"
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
	tab       int
	// pages holds the typeset lines of each document, and offsets the first
	// line in view.
	pages   [][]string
	offsets []int
	height  int
	// typesetFor is what pages was made for, or is being made for while busy.
	typesetFor typesetting
	busy       bool
}

type typesetting struct {
	theme themes.Theme
	width int
}

type typesetMsg [][]string

func (r *reader) open(documents []report.Document, err error) {
	if err != nil {
		problem := report.Document{Title: "Error", Markdown: "# The reports could not be written\n\n" + inert.Markdown(err.Error())}
		documents = append([]report.Document{problem}, documents...)
	}
	r.documents, r.pages, r.offsets = documents, make([][]string, len(documents)), make([]int, len(documents))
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
			pages[i] = typeset(document, wanted.theme, wanted.width)
		}
		return pages
	}
}

func (r *reader) receive(pages typesetMsg) {
	for i, page := range pages {
		r.offsets[i] = r.offsets[i] * len(page) / max(len(r.pages[i]), 1)
	}
	r.pages, r.busy = pages, false
}

func (r *reader) press(msg tea.KeyPressMsg, keys keyMap) {
	tabs := len(r.documents)
	switch {
	case key.Matches(msg, keys.next):
		r.tab = (r.tab + 1) % tabs
	case key.Matches(msg, keys.previous):
		r.tab = (r.tab + tabs - 1) % tabs
	case key.Matches(msg, keys.jump):
		r.tab = min(digit(msg), tabs-1)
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
		r.scroll(len(r.pages[r.tab]))
	}
}

func (r *reader) scroll(by int) { r.offsets[r.tab] = r.within(r.within(r.offsets[r.tab]) + by) }

func (r *reader) within(offset int) int {
	return max(min(offset, len(r.pages[r.tab])-r.height), 0)
}

func (r *reader) view(theme themes.Theme, size image.Point) []string {
	tabs := make([]string, len(r.documents))
	for i, document := range r.documents {
		tabs[i] = theme.Muted.Paint(" " + clean(document.Title) + " ")
		if i == r.tab {
			tabs[i] = theme.Accent.Badge(clean(document.Title))
		}
	}
	b := box{theme: theme, size: size, title: strings.Join(tabs, " ")}
	page, offset := r.pages[r.tab], r.within(r.offsets[r.tab])
	if page == nil {
		return b.message("Laying out the report…")
	}
	end := min(offset+r.height, len(page))
	b.status = theme.Muted.Paint(fmt.Sprintf("%d%%", 100*end/len(page)))
	margin := spaces((size.X - 2 - r.typesetFor.width) / 2)
	var lines []string
	for _, line := range page[offset:end] {
		lines = append(lines, margin+line)
	}
	return b.around(lines)
}
