package spec

import (
	"cmp"
	"crypto/rand"
	"slices"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// experiment is a test of a claim that Go has written from the claim's words and a sketch.
type experiment struct {
	screen journal.Sketch
	// what says it in a few words, for the model to choose by.
	what  string
	steps []string
	// orElse, if set, are steps for an app that works in another way.
	orElse []string
	// telling are the checks whose failure has no innocent reason. Without any, it can only show that the claim holds.
	telling []string
	// staysHere is set if they tell only on the screen's own page.
	staysHere bool
	refused   *refusal
	// lacking are the claim's words that it does not test.
	lacking []string
}

// mostExperiments is how many the model chooses among.
const mostExperiments = 5

// experimentsFor lists the tests that bear on a claim, the most complete first.
func (m Map) experimentsFor(c claim) (found []experiment) {
	for _, screen := range m.byWay() {
		// Wrong tries there may lock the user out.
		screen.Forms = slices.DeleteFunc(slices.Clone(screen.Forms), func(f journal.SketchedForm) bool { return f.OfAccount })
		b := bench{claim: c, screen: screen, isElsewhere: func(text string) bool { return !shows(screen, text) && m.shows(text) }}
		for _, e := range slices.Concat(b.looking(), b.pressing(), b.adding(), b.refusing(), b.searching(), b.deleting(), b.sorting(), b.summing()) {
			isKnown := slices.ContainsFunc(found, func(other experiment) bool { return other.what == e.what && other.screen.Template == screen.Template })
			if !isKnown {
				e.screen, e.steps = screen, slices.Concat(screen.Way, e.steps)
				found = append(found, e)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b experiment) int { return cmp.Compare(len(a.lacking), len(b.lacking)) })
	// If the words fit two tests, the one that fails may be the one that was not meant.
	if len(found) > 1 && len(found[1].lacking) == 0 || c.role != "" {
		for i := range found {
			found[i].telling = nil
		}
	}
	return first(found, mostExperiments)
}

// bench makes the experiments for one claim on one screen.
type bench struct {
	claim
	screen journal.Sketch
	// isElsewhere reports whether only other screens show a text.
	isElsewhere func(text string) bool
}

// setting is what the screen is called.
func (b bench) setting() []string {
	setting := append(slices.Clone(first(b.screen.Headings, 2)), b.screen.Template)
	for _, list := range b.screen.Lists {
		setting = append(setting, list.Title)
	}
	if b.screen.N == 1 {
		setting = append(setting, "home homepage start landing front")
	}
	return setting
}

func (b bench) lacks(names []string, cues ...*lazyregexp.Regexp) []string {
	return b.claim.lacks(cues, names, b.setting())
}

func act(kind page.ActionKind, on journal.SketchedControl, text string) string {
	return script.Action{Kind: kind, On: targetOf(on), Text: text}.String()
}

func expect(text string) string {
	return script.Check{Kind: script.Text, Texts: []string{text}}.String()
}

func expectNo(text string) string {
	return script.Check{Kind: script.Text, Texts: []string{text}, Not: true}.String()
}

func expectStill(text string) string {
	return script.Check{Kind: script.Text, Texts: []string{text}, Still: true}.String()
}

const fillIn = string(script.Fill)

// send presses a form's button, or Enter in its last field.
func send(f journal.SketchedForm) string {
	if f.Button.Role == "" {
		return script.Action{Kind: page.Key, Text: "Enter"}.String()
	}
	return act(page.Click, f.Button, "")
}

var sampleName = lazyregexp.New(`\bSample [a-z]{6}q\b`)

// newSample gives a name that no earlier run has stored in the app.
func newSample() string {
	letters := make([]byte, 6)
	_, _ = rand.Read(letters) // it never fails
	for i, n := range letters {
		letters[i] = 'a' + n%26
	}
	return "Sample " + string(letters) + "q"
}
