package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/session/journal"
)

// composeRequirements tells each broken requirement in full, and the others in a table.
func composeRequirements(p *markdown, run *journal.Run) {
	if len(run.Spec.Requirements) == 0 {
		return
	}
	p.heading(2, "Requirements")
	rows := [][]string{{"", "State", "Requirement", "Evidence"}}
	for _, r := range run.Spec.WorstFirst() {
		if r.State != journal.Broken {
			rows = append(rows, []string{strconv.Itoa(r.N), r.Label(), inert.Markdown(r.Text), inert.Markdown(r.Evidence)})
			continue
		}
		p.heading(3, "Broken: "+inert.Markdown(r.Text))
		p.add(inert.Markdown(r.Evidence), inert.Block("text", strings.Join(r.Steps, "\n")))
		if r.Script != "" {
			p.add("Its script is " + inert.Code(r.Script) + ".")
		}
		p.screenshot(fmt.Sprintf("The page at requirement %d", r.N), r.Screenshot)
	}
	if len(rows) > 1 && len(rows) <= len(run.Spec.Requirements) {
		p.heading(3, "The others")
	}
	if len(rows) > 1 {
		p.add(table(rows))
	}
}
