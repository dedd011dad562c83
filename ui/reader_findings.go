package ui

import (
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/session/journal"
)

// findingID matches the id among the facts of a finding, or of a component that
// breaks an accessibility rule. An id may be wrapped after a hyphen.
var findingID = regexp.MustCompile(`·\s+(?:id\s+((?:\S+-\s+)*\S+)|(` + journal.Accessibility + `-\s*\w+))`)

// entryStart matches the signs that the theme puts before a small heading and before an item of a list.
var entryStart = regexp.MustCompile(`\n[▍•]`)

// anchor is the line of a finding's heading.
type anchor struct {
	id   string
	line int
}

func anchorsIn(plain string) []anchor {
	var anchors []anchor
	line := 0
	for _, section := range entryStart.Split(plain, -1) {
		if found := findingID.FindStringSubmatch(section); found != nil && line > 0 {
			anchors = append(anchors, anchor{strings.Join(strings.Fields(found[1]+found[2]), ""), line})
		}
		line += strings.Count(section, "\n") + 1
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
	if !ok {
		return finding, nil
	}
	persona := Clean(m.reader.documents[m.reader.tab].Persona)
	for _, t := range m.tabs {
		if own, met := m.finalFinding(t, current.id); met != nil && (in == nil || t.name == persona) {
			finding, in = own, t
		}
	}
	return finding, in
}

// finalFinding gives the finding and t, or nil if that run has not met it. A replay may not have played that far.
func (m *model) finalFinding(t *tab, id string) (journal.Finding, *tab) {
	all := t.run.found
	if m.player != nil {
		all = found{findings: m.player.outcomes[t]}
	}
	if i := all.indexOf(id); i >= 0 {
		return all.findings[i], t
	}
	return journal.Finding{}, nil
}

// showStepOf picks the step that raised the finding. Of a very long run the
// step may no longer be kept, and then the finding itself is picked.
func (m *model) showStepOf(finding journal.Finding, in *tab) {
	if p := m.player; p != nil {
		p.playing = false
		p.seek(p.after(0, func(e event) bool { return e.tab == in && isFinding(e) && e.record.Finding.ID == finding.ID }))
		m.refresh(m.now)
	}
	m.tab, m.inGrid = in, false
	target, index := stepsPane, slices.IndexFunc(m.lists[stepsPane].rows, func(r row) bool {
		step, ok := r.(stepRow)
		return ok && step.n == finding.Step
	})
	if index < 0 {
		target, index = findingsPane, m.run.indexOf(finding.ID)
	}
	m.reading, m.zoomed = false, false
	m.setFocus(target)
	m.lists[target].pick(index)
	m.lists[target].top = max(min(index-1, len(m.lists[target].rows)-m.size.Y/2), 0) // with what followed in view
}
