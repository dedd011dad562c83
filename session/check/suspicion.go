package check

import (
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/session/journal"
)

// Suspicion is a finding before the loop has added how to get there.
type Suspicion struct {
	journal.Finding
	// OnLoad is set when opening the page at URL is enough to raise it.
	OnLoad bool
	// OfAddress is set when it was the request for a page that failed.
	OfAddress bool
	// NeedsProof is set for what is only reported once replays have raised it again.
	NeedsProof bool
	// NeedsRepeat is set for what the machine or an outage may have caused. It is reported once any replay has raised it.
	NeedsRepeat bool
	// Doubted is set for an error that may follow from a held request. It needs proof by a replay that leaves no such doubt.
	Doubted bool
	// Disturbs is set when seeking it changes the page, so that it cannot share a replay.
	Disturbs bool
	// Compares is set if its check compares steps.
	Compares bool
	// Queued is set for a slow answer that may only have waited behind those to other workers.
	Queued bool

	// patience is as in Check.
	patience time.Duration
	// breaks is what a page may lose by it.
	breaks loss
	// stack is that of its event, if any.
	stack string
	// selector is that of its element, where no Symptom has it.
	selector string
}

// The starts of the lines of evidence that tell of other faults.
const alsoLead, seenWithLead = "Also: ", "Seen with it: "

// guess is a heuristic's suspicion about the step's page.
func (s Step) guess(finding journal.Finding) Suspicion {
	finding.URL, finding.Proof, finding.Title = s.Page.URL, journal.Unproven, headline(finding.Title)
	return Suspicion{Finding: finding, OnLoad: s.Loaded, NeedsProof: true}
}

// guessAbout is a guess about one element.
func (s Step) guessAbout(element browser.Suspect, finding journal.Finding) Suspicion {
	finding.Element, finding.Box, finding.Symptom.Selector = element.Element, element.Box, element.Selector
	if control, found := s.Page.Control(element.Control); found {
		finding.Symptom.Locator = &control.Locator
	}
	return s.guess(finding)
}

// placeOf is the part of an element's id that says where it is. Menus and rows
// show on many pages, and the rest belongs to one section of the app.
func (s Step) placeOf(element browser.Suspect) string {
	if element.Shared || element.Repeats || strings.HasPrefix(element.Signature, "#") {
		return element.Signature
	}
	return element.Signature + " " + sectionOf(s.Page.URL)
}

var variablePart = lazyregexp.New(`https?://[^/\s]+|\?\S*=\S*|\b[\da-fA-F-]{8,}\b|\d+`)

// gist is a message without the numbers, ids and hosts that vary between occurrences.
func gist(message string) string { return variablePart.ReplaceAllString(headline(message), "#") }

func headline(message string) string {
	const longest = 140
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	if runes := []rune(line); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return line
}

// firstOfEach lets the first suspicion of each group stand for the others. A replay may be seeking any of them.
func (s Step) firstOfEach(suspicions []Suspicion, groupOf func(Suspicion) string) []Suspicion {
	if s.Seeking != nil {
		return suspicions
	}
	var firsts []Suspicion
	others := map[string]int{}
	for _, suspicion := range suspicions {
		group := groupOf(suspicion)
		i := slices.IndexFunc(firsts, func(first Suspicion) bool { return groupOf(first) == group })
		if i < 0 {
			firsts = append(firsts, suspicion)
			continue
		}
		s.drop(suspicion.Title, "folded into "+firsts[i].ID)
		others[group]++
		if others[group] <= maxListed && suspicion.Element != "" {
			firsts[i].Evidence += "\n" + alsoLead + suspicion.Element
		}
	}
	return firsts
}
