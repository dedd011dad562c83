package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

// composeBarriers gives each rule that is broken once, with an entry for each component that breaks it.
func composeBarriers(p *markdown, run *journal.Run, barriers []digest.Barrier) {
	if len(barriers) == 0 {
		return
	}
	p.heading(2, "Accessibility")
	entries := 0
	for _, barrier := range barriers {
		shown := barrier.Components[:min(len(barrier.Components), max(0, maxDetailed-entries))]
		entries += len(barrier.Components)
		if len(shown) == 0 {
			continue
		}
		p.heading(3, inert.Markdown(barrier.Title))
		// The first line of evidence is about the element, and the rest about the rule.
		_, advice, _ := strings.Cut(shown[0].Findings[0].Evidence, "\n")
		p.add(joined(" · ", "**"+inert.Markdown(string(barrier.Severity))+"**", cmp.Or(inert.Markdown(advice), inert.Code(barrier.Rule))))
		for _, component := range shown {
			p.add(componentEntry(run, component))
			if worst := component.Findings[0]; worst.Severity.Rank() <= journal.Major.Rank() {
				composePictures(p, worst)
			}
		}
	}
	if entries > maxDetailed {
		p.add(fmt.Sprintf("Not listed: %s, in %s.", journal.Count(entries-maxDetailed, "further component"), inert.Code(ResultFile)))
	}
}

func componentEntry(run *journal.Run, component digest.Component) string {
	worst := component.Findings[0]
	where := shortURL(run, worst.URL)
	if more := len(component.Places) - 1; more > 0 {
		where += " and " + journal.Count(more, "other page")
	}
	var anchors string
	var ids []string
	for _, finding := range component.Findings[:min(len(component.Findings), maxListed)] {
		anchors, ids = anchors+anchor(finding), append(ids, inert.Code(finding.ID))
	}
	if rest := len(component.Findings) - len(ids); rest > 0 {
		ids = append(ids, fmt.Sprintf("and %d more", rest))
	}
	measured, _, _ := strings.Cut(worst.Evidence, "\n")
	var steps string
	if len(worst.Steps) > 1 {
		steps = "Steps: " + inert.Markdown(strings.Join(worst.Steps, " → "))
	}
	return joined("\n  - ", "- "+inert.Markdown(component.Name)+" on "+where+anchors, inert.Code(measured), steps,
		joined(" · ", inert.Markdown(digest.Status(worst)), inert.Markdown(worst.Badge()), strings.Join(ids, ", "), link("Screenshot", worst.Screenshot)))
}
