package ui

import (
	"fmt"

	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

// checkLines lists the checks of a verification, each with its evidence below it.
func checkLines(run *journal.Run, theme themes.Theme) (lines []string) {
	for _, check := range run.Checks {
		sign, word, colour := "?", string(check.Outcome), theme.Minor
		switch check.Outcome {
		case journal.OutcomePassed:
			sign, colour = "✓", theme.Good
		case journal.OutcomeFailed:
			sign, colour = "✗", theme.Major
		case journal.OutcomePending:
			sign, word, colour = "·", "not run", theme.Muted
		default:
		}
		lines = append(lines, colour.Paint(fmt.Sprintf("%s %-9s", sign, Clean(word)))+" "+Clean(check.Text))
		if check.Evidence != "" {
			lines = append(lines, fmt.Sprintf("%12s%s", "", theme.Muted.Paint(Clean(check.Evidence))))
		}
	}
	return lines
}

// checkNews words a check as it is planned or decided.
func checkNews(check *journal.Check) string {
	if check.Outcome == journal.OutcomePending {
		return fmt.Sprintf("Check %d: %s", check.N, check.Text)
	}
	return fmt.Sprintf("Check %d %s. %s", check.N, check.Outcome, check.Evidence)
}

// requirementLine has the evidence below it, unless the requirement is met.
func requirementLine(r journal.Requirement, theme themes.Theme) string {
	label, evidence := fmt.Sprintf("%-9s", Clean(r.Label())), fmt.Sprintf("\n%14s%s", "", theme.Muted.Paint(Clean(r.Evidence)))
	switch r.State {
	case journal.Met:
		return theme.Good.Paint("✓ "+label) + " " + Clean(r.Text)
	case journal.Broken:
		return theme.Major.Paint("✗ "+label) + " " + Clean(r.Text) + evidence
	default:
		return theme.Minor.Paint("? "+label) + " " + Clean(r.Text) + evidence
	}
}
