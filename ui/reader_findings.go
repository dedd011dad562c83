package ui

import (
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/session/journal"
)

// findingFacts matches a finding's heading and the facts below it, which end in its id.
var findingFacts = regexp.MustCompile(`(?m)^▍.*\n(?:.*\S.*\n)* *\n(?:.*\S.*\n)*?.*·\s+id\s+(\S+)`)

// anchor is the line of a finding's heading.
type anchor struct {
	id   string
	line int
}

func anchorsIn(plain string) []anchor {
	var anchors []anchor
	line, counted := 0, 0
	for _, found := range findingFacts.FindAllStringSubmatchIndex(plain, -1) {
		line, counted = line+strings.Count(plain[counted:found[0]], "\n"), found[0]
		anchors = append(anchors, anchor{plain[found[2]:found[3]], line})
	}
	return anchors
}

// currentFinding is the one that f went to while its heading is in view, else
// the first in view, else the last one above.
func (r *reader) currentFinding() (current anchor, ok bool) {
	for _, a := range r.pages[r.tab].anchors {
		if a.line < r.top() || r.shows(a.line) && (!ok || !r.shows(current.line) || a.id == r.finding) {
			current, ok = a, true
		}
	}
	return current, ok
}

func (r *reader) nextFinding(by int) {
	anchors := r.pages[r.tab].anchors
	if len(anchors) == 0 {
		return
	}
	next := min(by, 0)
	if current, ok := r.currentFinding(); ok {
		next = slices.Index(anchors, current) + by
	}
	target := anchors[(next+len(anchors))%len(anchors)]
	r.finding, r.offsets[r.tab] = target.id, r.within(target.line-1)
}

// findingInReader is the reader's current finding and a run that met it: the
// persona whose report this is, or else the first. The run is nil with none.
func (m *model) findingInReader() (finding journal.Finding, in *tab) {
	current, ok := m.reader.currentFinding()
	for _, t := range m.tabs {
		index := slices.IndexFunc(t.run.findings, func(f journal.Finding) bool { return f.ID == current.id })
		if ok && index >= 0 && (in == nil || strings.HasPrefix(clean(m.reader.documents[m.reader.tab].Title), t.name)) {
			finding, in = t.run.findings[index], t
		}
	}
	return finding, in
}

// showStepOf picks the step that raised the finding. Of a very long run the
// step may no longer be kept, and then the finding itself is picked.
func (m *model) showStepOf(finding journal.Finding, in *tab) {
	m.tab, m.inGrid = in, false
	target, index := stepsPane, slices.IndexFunc(m.lists[stepsPane].rows, func(r row) bool {
		step, ok := r.(stepRow)
		return ok && step.n == finding.Step
	})
	if index < 0 {
		target, index = findingsPane, slices.IndexFunc(m.run.findings, func(f journal.Finding) bool { return f.ID == finding.ID })
	}
	m.reading, m.zoomed = false, false
	m.setFocus(target)
	m.lists[target].pick(index)
	m.lists[target].top = max(index-1, 0)
}
