package ui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

const (
	findingSign = "▲"
	// findingIndent is the width of the column of severities.
	findingIndent = 11
	// roomyFindings is the width from which a finding's proof is spelled out.
	roomyFindings = 72
)

type findingRow struct {
	shot
	finding journal.Finding
	start   string
	// who names the personas that met it, in a group's list.
	who  string
	fate fate
}

func newFindingRow(finding journal.Finding, log *pageLog, start string) findingRow {
	at := shot{step: finding.Step, url: finding.URL, path: finding.Screenshot, log: log}
	if finding.Box != nil {
		at.target = *finding.Box
	}
	return findingRow{shot: at, finding: finding, start: start}
}

func (r findingRow) id() string { return r.finding.ID }

// showFindings replaces the rows of the findings. A new one may sort above the
// picked one, so the pick follows its id.
func (t *tab) showFindings() {
	l, run := &t.lists[findingsPane], t.run
	l.picked = l.picked && len(run.findings) > 0
	if l.picked {
		l.cursor = max(run.indexOf(l.rows[l.cursor].(findingRow).id()), 0)
	}
	l.rows = l.rows[:0]
	for _, finding := range run.findings {
		row := newFindingRow(finding, run.findingLogs[finding.ID], run.start.URL)
		row.fate = t.fates[finding.ID]
		l.rows = append(l.rows, row)
	}
}

func (f found) indexOf(id string) int {
	return slices.IndexFunc(f.findings, func(finding journal.Finding) bool { return finding.ID == id })
}

// titleOf says first how the finding stands to a baseline.
func titleOf(finding journal.Finding) string {
	if finding.Baseline == "" {
		return Clean(finding.Title)
	}
	return Clean(fmt.Sprintf("[%s] %s", finding.Baseline, finding.Title))
}

func (r findingRow) lines(theme themes.Theme, width int, open bool) []string {
	finding := r.finding
	severity := theme.Severity(finding.Severity).Bold(Fit(findingSign+" "+Clean(string(finding.Severity)), findingIndent))
	if !open {
		where := shortURL(finding.URL, r.start)
		if len(finding.Places) > 1 {
			where = journal.Count(len(finding.Places), "page")
		}
		if r.who != "" {
			where = r.who
		}
		badge := proofBadge(theme, finding, width >= roomyFindings)
		if r.fate.word != "" {
			badge = r.fate.colour(theme).Bold(Fit(r.fate.word, badgeWidth))
		}
		right := theme.Muted.Paint(ansi.Truncate(where, width/5, "…")) + " " + badge
		return []string{Spread(severity+theme.Text.Paint(titleOf(finding)), right, width)}
	}

	var lines []string
	add := func(text string) {
		lines, severity = append(lines, severity+text), spaces(findingIndent)
	}
	for _, line := range Wrap(titleOf(finding), width-findingIndent, 3) {
		add(theme.Text.Bold(line))
	}
	if r.fate.word != "" {
		for _, line := range Wrap(r.fate.String(), width-findingIndent, openLines) {
			add(r.fate.colour(theme).Bold(line))
		}
	}
	colour, sign := proofLook(theme, finding.Proof)
	add(theme.Muted.Paint(Clean(fmt.Sprintf("%s · step %d · %s", finding.Kind, finding.Step, places(finding, r.start)))))
	for _, line := range signed(colour, 0, sign, Clean(finding.Standing()), width-findingIndent, 2) {
		add(line)
	}
	quote := func(text string, limit int) {
		quoted := inert.Lines(fmt.Sprintf("%.*s", maxShown, text))
		for _, line := range quoted[:min(len(quoted), limit)] {
			add(theme.Border.Paint("│ ") + theme.Thought.Paint(line))
		}
	}
	quote(cmp.Or(finding.Evidence, finding.Message), openLines/2)
	for _, lead := range digest.Leads(finding) {
		add(theme.Muted.Paint(lead.Label+" ") + theme.Link.Paint(Clean(lead.Text)))
		quote(lead.Block, openLines)
	}
	// The last steps are the ones that tell.
	for i := max(len(finding.Steps)-openLines, 0); i < len(finding.Steps); i++ {
		add(theme.Muted.Paint(fmt.Sprintf("%d. ", i+1)) + theme.Text.Paint(Clean(finding.Steps[i])))
	}
	return lines
}
