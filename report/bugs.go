package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/report/inert"
	"github.com/peruse/peruse/session/journal"
)

const (
	maxPlaces = 10
	// indexFrom is the number of findings from which a list of them comes first.
	indexFrom = 3
)

func composeBugs(p *page, run *journal.Run) {
	bugs := run.Findings()
	var notes []journal.Finding
	if i := slices.IndexFunc(bugs, func(f journal.Finding) bool { return f.Severity == journal.Info }); i >= 0 {
		bugs, notes = bugs[:i], bugs[i:]
	}

	composeHead(p, run, bugs)
	composeTask(p, run)

	if len(bugs) > 0 {
		p.heading(2, "Findings")
	}
	if len(bugs) >= indexFrom {
		p.add(numbered(bugs, func(bug journal.Finding) string {
			return fmt.Sprintf("**%s** · %s", inert.Markdown(string(bug.Severity)), inert.Markdown(bug.Title))
		}))
	}
	for i, bug := range bugs {
		p.heading(3, fmt.Sprintf("%d. %s", i+1, inert.Markdown(bug.Title)))
		composeFinding(p, bug)
	}
	if len(notes) > 0 {
		p.heading(2, "Notes")
		p.add("These may be worth a look, but are not counted as bugs.")
	}
	for _, note := range notes {
		p.heading(3, inert.Markdown(note.Title))
		p.add(facts(note), evidence(note), bullets(note.Places, maxPlaces, inert.Code))
	}
	composeCoverage(p, run)
}

func composeHead(p *page, run *journal.Run, bugs []journal.Finding) {
	p.add(byline(run), strings.Join([]string{
		"- **Verdict:** " + verdict(run, bugs),
		"- **Covered:** " + covered(run),
		"- **Ended:** " + ending(run),
	}, "\n"))
	for _, note := range run.Start.Notes {
		p.add("> " + inert.Markdown(note))
	}
}

func composeTask(p *page, run *journal.Run) {
	if run.Start.Task == "" {
		return
	}
	p.heading(2, "Task")
	p.add(inert.Paragraphs(run.Start.Task))
	if run.Start.Persona != "" {
		p.add("**Persona:** " + inert.Markdown(run.Start.Persona))
	}
	if answer := answer(run); answer != "" {
		p.add("**The model's answer**", inert.Paragraphs(answer))
	} else {
		p.add("The run ended without an answer.")
	}
}

func composeFinding(p *page, finding journal.Finding) {
	p.add(facts(finding))
	if len(finding.Steps) > 0 {
		p.add("**Steps to reproduce**", numbered(finding.Steps, inert.Markdown))
	}
	if block := evidence(finding); block != "" {
		p.add("**Evidence**", block)
	}
	if len(finding.Places) > 1 {
		p.add(fmt.Sprintf("**Seen on %d pages**", len(finding.Places)), bullets(finding.Places, maxPlaces, inert.Code))
	} else if finding.URL != "" {
		p.add("**Seen on** " + inert.Code(finding.URL))
	}
	p.screenshot("Screenshot", finding.Screenshot)
}

func facts(finding journal.Finding) string {
	return fmt.Sprintf("**%s** · %s · %s · id %s",
		inert.Markdown(string(finding.Severity)), inert.Markdown(finding.Kind), proof(finding.Proof), inert.Code(finding.ID))
}

func proof(kind journal.Proof) string {
	return cmp.Or(map[journal.Proof]string{
		journal.Reproduced: "reproduced in a fresh browser",
		journal.Flaky:      "flaky (only some replays raised it)",
		journal.Opinion:    "opinion (a model's judgement)",
	}[kind], "unproven (seen, not confirmed by replay)")
}

func evidence(finding journal.Finding) string {
	if strings.TrimSpace(finding.Evidence) == "" {
		return ""
	}
	return inert.Block("text", finding.Evidence)
}
