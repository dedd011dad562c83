package ui

import (
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

// badgeWidth fits the longest badge with its sign.
const badgeWidth = len("+ reproduced")

// proofLook tells the proofs apart by sign as well, for a terminal without colours.
// A proven fault is no good news, so it has neither a tick nor green.
func proofLook(theme themes.Theme, proof journal.Proof) (colour themes.Colour, sign string) {
	switch proof {
	case journal.Reproduced:
		return theme.Major, "!"
	case journal.Flaky:
		return theme.Minor, "≈"
	case journal.Opinion:
		return theme.Thought, "“"
	default:
		return theme.Muted, "?"
	}
}

// proofBadge is only the sign where room is short.
func proofBadge(theme themes.Theme, finding journal.Finding, roomy bool) string {
	colour, sign := proofLook(theme, finding.Proof)
	if !roomy {
		return colour.Bold(sign)
	}
	return colour.Paint(Fit(sign+" "+Clean(finding.Badge()), badgeWidth))
}

// findingNews remembers the findings, to tell which records are worth a line.
type findingNews map[string]*journal.Finding

// add takes a record that run has taken. It returns the finding that the record
// brings, or whose proof it changes, unless that is ignored. Shorter steps and
// further replays are no news.
func (n findingNews) add(record journal.Record, run *journal.Run) (finding journal.Finding, changed bool) {
	if record.Finding != nil {
		finding, changed = run.Finding(record.Finding.ID)
		if changed {
			n[finding.ID] = new(finding)
		}
		return finding, changed
	}
	if record.Trial == nil || n[record.Trial.Finding] == nil {
		return finding, false
	}
	known := n[record.Trial.Finding]
	changed = known.Proof != record.Trial.Proof
	known.Apply(*record.Trial)
	return *known, changed
}

// proofRow is a finding's new proof, at its place among the steps.
type proofRow struct{ alertRow }

func (r proofRow) lines(theme themes.Theme, width int, _ bool) []string {
	colour, sign := proofLook(theme, r.finding.Proof)
	return signed(colour, stepIndent, sign, Clean(r.finding.Badge()+": "+r.finding.Title), width, 1)
}

func (r proofRow) gist(theme themes.Theme) string {
	colour, sign := proofLook(theme, r.finding.Proof)
	return colour.Paint(sign + " " + Clean(r.finding.Badge()+": "+r.finding.Title))
}
