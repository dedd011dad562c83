package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/themes"
)

// shelf is the reports of one persona, or those of the whole run, which stand together among the reader's documents.
type shelf struct {
	persona  string
	from, to int
}

// shelve keeps the order in which the personas first come.
func shelve(documents []report.Document) (shelved []report.Document, shelves []shelf) {
	for _, first := range documents {
		if slices.ContainsFunc(shelves, func(s shelf) bool { return s.persona == first.Persona }) {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(documents), func(d report.Document) bool { return d.Persona != first.Persona })
		shelved, shelves = append(shelved, own...), append(shelves, shelf{first.Persona, len(shelved), len(shelved) + len(own)})
	}
	return shelved, shelves
}

func (r *reader) openShelf() int {
	return slices.IndexFunc(r.shelves, func(s shelf) bool { return r.tab < s.to })
}

// goToShelf opens the report of the same kind as the open one, if the shelf has it.
func (r *reader) goToShelf(index int) {
	s, title := r.shelves[index], r.documents[r.tab].Title
	r.tab = s.from + max(slices.IndexFunc(r.documents[s.from:s.to], func(d report.Document) bool { return d.Title == title }), 0)
}

func (r *reader) nextPersona(by int) {
	r.goToShelf((r.openShelf() + by + len(r.shelves)) % len(r.shelves))
}

// jump counts the reports of the open shelf.
func (r *reader) jump(index int) {
	s := r.shelves[r.openShelf()]
	r.tab = min(s.from+index, s.to-1)
}

// personaTabs is the line above the reports of a group.
func (r *reader) personaTabs(theme themes.Theme, width int) string {
	var names []string
	for _, s := range r.shelves {
		names = append(names, ansi.Truncate(cmp.Or(Clean(s.persona), "All"), width/4, "…"))
	}
	return Fit(" "+tabsAround(theme, names, r.openShelf(), width-2), width)
}

func (r *reader) reportTabs(theme themes.Theme, width int) string {
	s := r.shelves[r.openShelf()]
	var titles []string
	for _, document := range r.documents[s.from:s.to] {
		titles = append(titles, Clean(document.Title))
	}
	return tabsAround(theme, titles, r.tab-s.from, width)
}

// tabsAround names the tabs around the open one, as many as fit, and counts the rest.
func tabsAround(theme themes.Theme, names []string, open, width int) string {
	labels := make([]string, len(names))
	for i, name := range names {
		labels[i] = theme.Muted.Paint(" " + name + " ")
	}
	labels[open] = theme.Accent.Badge(names[open])
	for from, to := 0, len(labels); ; {
		line := strings.Join(labels[from:to], " ")
		if from > 0 {
			line = theme.Accent.Paint(fmt.Sprintf("‹%d ", from)) + line
		}
		if to < len(labels) {
			line += theme.Accent.Paint(fmt.Sprintf(" %d›", len(labels)-to))
		}
		switch {
		case to-from == 1 || ansi.StringWidth(line) <= width:
			return line
		case open-from >= to-open:
			from++
		default:
			to--
		}
	}
}
