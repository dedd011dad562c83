package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

var stating = cue(`expect|verify|check|is|are`)

// stepsOf gives the steps that came with a requirement, or that a list item consists of. Else it is nil.
func stepsOf(r Requirement) script.Script {
	if strings.TrimSpace(r.Steps) != "" {
		return script.Read(r.Steps)
	}
	given := script.Read(r.Text)
	steps := given.Steps()
	if !r.isOwn || r.lead != "" || len(given.Checks()) == 0 ||
		slices.ContainsFunc(steps, func(step script.Step) bool { return step.Check == nil && (step.Action == nil || step.Action.On.Loose) }) {
		return nil
	}
	// A bare name states nothing, and `No "Error" shows` holds on any page but the one that is meant.
	if check := steps[0].Check; check != nil && (check.Not || !showing.MatchString(r.Text) && !having.MatchString(r.Text) && !stating.MatchString(r.Text)) {
		return nil
	}
	return given
}

// written is the attempt for the steps of a user or an assistant.
func (c Checker) written(r Requirement) (_ attempt, hasSteps bool) {
	given := stepsOf(r)
	steps := given.Steps()
	if len(steps) == 0 {
		return attempt{}, false
	}
	isAtHome := r.Steps == "" && homePage.MatchString(r.Text)
	opening := steps[0]
	if len(steps) > 1 && opening.Action != nil && opening.Action.Kind == script.Fill { // which names no control
		opening = steps[1]
	}
	starts := c.Map.startsFor(opening)
	if screen, isNamed := c.Map.Screen(r.Screen); isNamed {
		starts = Map{screen}
	}
	var start journal.Sketch
	if opens := steps[0].Action != nil && steps[0].Action.Kind == page.Navigate; len(starts) > 0 && !opens && !isAtHome {
		start = starts[0]
	}
	a := attempt{steps: slices.Concat(start.Way, strings.Split(given.Instructions(), "\n"))}
	if !r.isOwn {
		a.whyNotMet = whyUnfit(r, steps, start)
	}
	isGuessed := start.N > 1 && slices.ContainsFunc(starts, func(other journal.Sketch) bool { return other.Template != start.Template }) ||
		r.Steps == "" && !isAtHome && !slices.ContainsFunc(steps, func(step script.Step) bool { return step.Action != nil })
	a.whyNotBroken = func(failed journal.Check) string {
		switch {
		case isGuessed:
			return "another page may be meant; begin with a step such as `go to /cart`"
		case r.isOwn:
			return ""
		case slices.ContainsFunc(steps, isBlind):
			return "a step takes its control by position alone, and may have taken another; name it"
		}
		return cmp.Or(whyUnrelated(r, steps, start), c.whyGuessed(r, steps, checkOf(failed)))
	}
	return a, true
}

// saved is the attempt for the script that an earlier run has decided the requirement by.
func (c Checker) saved(r Requirement) (_ attempt, hasSteps bool, _ error) {
	given, err := c.Scripts.load(r)
	if given == nil {
		return attempt{}, false, err
	}
	var lines []string
	for _, step := range given.Steps() {
		lines = append(lines, step.String())
	}
	lines = resampled(lines)
	steps := script.Read(strings.Join(lines, "\n")).Steps()
	return attempt{steps: lines, whyNotBroken: func(failed journal.Check) string { return c.whyGuessed(r, steps, checkOf(failed)) }}, true, nil
}

// isBlind reports whether a step operates a control that it does not name.
func isBlind(step script.Step) bool {
	return step.Action != nil && step.Action.On.Nth != 0 && step.Action.On.Name+step.Action.On.Icon == ""
}

// operates reports whether a step does more than open a page or look.
func operates(step script.Step) bool {
	return step.Check == nil && (step.Action == nil ||
		!slices.Contains([]page.ActionKind{page.Navigate, page.Scroll, page.Wait, page.Reload}, step.Action.Kind))
}

// whyUnrelated says why an assistant's steps cannot be about its requirement, or is empty.
func whyUnrelated(r Requirement, steps []script.Step, start journal.Sketch) string {
	words := slices.Concat(first(start.Headings, 2), []string{start.Template})
	for _, step := range steps {
		words = append(words, spelledIn(step.String())...)
	}
	if shared(topicsOf(r.Text), topicsOf(words...)) == 0 {
		return "the steps and their screen share no word with the requirement; name in it what the page calls the thing"
	}
	return ""
}

// able matches a claim that something can be done, with the verb.
var able = lazyregexp.New(`(?i)\b(?:can|able to|lets? \pL+|allows? \pL+ to) (\pL+)`)

// whyUnfit says why a pass of an assistant's steps would not bear its requirement out, or is empty.
func whyUnfit(r Requirement, steps []script.Step, start journal.Sketch) string {
	spelled, rest := script.Literals(r.Text)
	all := strings.Join(slices.Concat(start.Way, start.Headings), "\n")
	var checks []script.Check
	for _, step := range steps {
		all += "\n" + step.String()
		if step.Check != nil {
			checks = append(checks, *step.Check)
		}
	}
	if i := slices.IndexFunc(spelled, func(literal string) bool { return !fact.Has(all, literal) }); i >= 0 {
		return fmt.Sprintf("no step uses %q, which the requirement quotes", spelled[i])
	}
	verb := able.FindStringSubmatch(rest)
	isDeed := verb != nil && !showing.MatchString(verb[1]) || doing.MatchString(rest) && !showing.MatchString(rest) && !having.MatchString(rest)
	switch at := slices.IndexFunc(steps, operates); {
	case isDeed && (at < 0 || !slices.ContainsFunc(steps[at:], func(step script.Step) bool { return step.Check != nil })):
		return "the requirement is about doing something, and no check follows a step that does it"
	case at >= 0 && !lasting.MatchString(rest) && !slices.ContainsFunc(checks, func(check script.Check) bool { return !check.Still }):
		return "they would hold if the steps did nothing; also expect something that changes"
	case isDeed && removing.MatchString(rest) && !lasting.MatchString(rest) && !slices.ContainsFunc(checks, func(check script.Check) bool {
		return check.Not || check.Kind == script.Count || check.Kind == script.Change || check.Kind == script.Dialog
	}):
		return "the requirement is about removing something, and no check says that it is gone"
	}
	return whyUnrelated(r, steps, start)
}

// promises has the words by which a requirement asks for what a kind of check looks for.
var promises = map[script.Kind]*lazyregexp.Regexp{
	script.Error:    complaining,
	script.Message:  cue(`messages?|confirm\w*|success\w*|toast|notif\w+|feedback`),
	script.Dialog:   cue(`dialog|modal|pop-?up|confirm\w*|asks?`),
	script.Download: downloading,
}

// whyGuessed says why a check that fails may only expect the wrong thing, or is empty.
// What it looks for must come from the requirement, from the steps before it, or from the app itself.
func (c Checker) whyGuessed(r Requirement, steps []script.Step, check script.Check) string {
	if promise := promises[check.Kind]; promise != nil && !check.Not && !promise.MatchString(r.Text) {
		return fmt.Sprintf("the requirement promises no %s; also expect what must happen or not, such as that no new record shows", check.Kind)
	}
	if check.Not {
		return ""
	}
	given, hasOperated := r.Text, slices.ContainsFunc(steps, operates)
	for _, step := range steps {
		if step.Action != nil {
			given += "\n" + step.Action.Text
		}
	}
	for _, text := range textsOf(check) {
		isPath := check.Kind == script.URL && slices.ContainsFunc(c.Map, func(screen journal.Sketch) bool { return screen.Path == text })
		if !fact.Has(given, text) && (!hasOperated || !isPath && !c.Map.shows(text)) {
			return fmt.Sprintf("the app may word it otherwise than %q; if it must show just that, say so in the requirement", text)
		}
	}
	return ""
}
