package check

import (
	"fmt"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func layoutCheck() *Check {
	return &Check{
		Kind: "layout",
		Doc:  "Something covers a control for good (major), the page scrolls sideways (minor), or a button's text is cut off (minor).",
		Page: onExamined(func(p *Pass, seen browser.Examination) { p.add(layout(p.Step, seen)...) }),
	}
}

// layout reports a page that scrolls sideways, and controls that are cut off or covered.
func layout(step Step, seen browser.Examination) []Suspicion {
	var suspicions []Suspicion
	if wide := seen.Overflow; wide != nil {
		// A persona that needs the page to fit finds the same fault, under the same id.
		finding := Barriers(step, []page.Flaw{{Rule: "overflow", Cause: wide.Cause,
			Element: wide.Element, Measured: wide.Measured, Style: wide.Style}})[0].Finding
		finding.Symptom = (&journal.Symptom{Kind: journal.ScrollsAcross})
		if wide.Unbroken {
			finding.Severity = journal.Info // few people write such words
		}
		suspicions = append(suspicions, step.guessAbout(wide.Suspect, finding))
	}
	for _, clipped := range seen.Clipped {
		suspicions = append(suspicions, step.guessAbout(clipped.Suspect, journal.Finding{
			ID: journal.IDOf("layout", "clipped", step.placeOf(clipped.Suspect)), Kind: "layout", Severity: journal.Minor,
			Title: "The text of " + step.nameOf(clipped.Suspect) + " is cut off", Evidence: clipped.Element + ": " + clipped.Measured,
			Symptom: &journal.Symptom{Kind: journal.Clipped},
		}))
	}
	for _, covered := range seen.Covered {
		cover := covered.Cover.Element
		if covered.Clear {
			cover = "an invisible " + cover
		}
		suspicions = append(suspicions, step.guessAbout(covered.Suspect, journal.Finding{
			ID: journal.IDOf("layout", "covered", covered.Cover.Signature), Kind: "layout", Severity: journal.Major,
			Title:    fmt.Sprintf("A click cannot reach %s", step.nameOf(covered.Suspect)),
			Evidence: fmt.Sprintf("%s lies under %s, which cannot be dismissed or scrolled away.", covered.Element, cover),
			Symptom:  &journal.Symptom{Kind: journal.Covered},
		}))
		suspicions[len(suspicions)-1].patience = reactionPatience
	}
	return suspicions
}

// nameOf describes an element as a tester would if it is a control, and else as a developer would.
func (s Step) nameOf(element browser.Suspect) string {
	if control, found := s.Page.Control(element.Control); found {
		return page.Locator{Role: control.Role, Name: control.Name, Icon: control.Icon}.String()
	}
	return element.Element
}
