package check

import (
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/session/journal"
)

// Barriers turns what stands in a persona's way on the step's page into suspicions.
func Barriers(step Step, flaws []browser.Flaw) []Suspicion {
	var suspicions []Suspicion
	for _, flaw := range flaws {
		finding := journal.Finding{Kind: "a11y", Severity: journal.Major, URL: step.Page.URL, Proof: journal.Unproven, Element: flaw.Element, Style: flaw.Style}
		var advice string
		switch flaw.Rule {
		case "no-keyboard":
			finding.Title, advice = "The keyboard cannot reach ", "Make it a <button> or a link (WCAG 2.1.1)."
		case "no-name":
			finding.Title, advice = "A screen reader has no name for ", "Give it text or an aria-label (WCAG 4.1.2)."
		case "no-label":
			finding.Title, advice = "A screen reader has no label for ", "Tie a <label> to it, or give it an aria-label (WCAG 4.1.2)."
		case "overflow":
			finding.Kind, finding.Severity = "layout", journal.Minor
			finding.Title, advice = "The page scrolls sideways because of ", "Let it wrap or shrink (WCAG 1.4.10)."
		default:
			continue
		}
		finding.ID = identify(finding.Kind, flaw.Rule, flaw.Cause)
		finding.Title = headline(finding.Title + flaw.Element)
		finding.Evidence = strings.TrimSuffix(flaw.Element+": "+flaw.Measured, ": ") + "\n" + advice
		suspicions = append(suspicions, Suspicion{Finding: finding, OnLoad: step.Loaded})
	}
	return suspicions
}
