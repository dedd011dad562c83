package check

import (
	"fmt"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/session/journal"
)

func anchorCheck() *Check {
	return &Check{
		Kind: "dead-control", Patience: reactionPatience,
		Doc: "A link leads to a `#place` that the page does not have. Minor.",
		Page: onExamined(func(p *Pass, seen browser.Examination) {
			for _, link := range seen.Anchors {
				p.add(strayAnchor(p.Step, link))
			}
		}),
	}
}

// countsNone matches a link such as "0 comments", whose section is left out while it is empty.
var countsNone = lazyregexp.New(`(?i)["( ](0|no)[ )"]`)

// strayAnchor reports a link to a place that its page does not have.
func strayAnchor(step Step, link browser.Reference) Suspicion {
	severity := journal.Minor
	if countsNone.MatchString(link.Element) {
		severity = journal.Info
	}
	return step.guessAbout(link.Suspect, journal.Finding{
		ID: journal.IDOf("dead-control", "anchor", gist(link.Target)), Kind: "dead-control", Severity: severity,
		Title:    deadLinkLead + "#" + link.Target + " is not on the page",
		Evidence: fmt.Sprintf("%s leads to #%s, and no element has that id.", link.Element, link.Target),
		Symptom:  &journal.Symptom{Kind: journal.Shows, Property: "href", Text: "#" + link.Target},
	})
}
