package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// Trial is what came of a series of steps.
type Trial struct {
	Verdict journal.Verdict
	Checks  []journal.Check
	// Last is the last action on a control or an address, with the page before it and the one on which the steps ended.
	// It is zero if they were not tried.
	Last page.Step
}

// confirming matches the name of a button that carries a deed through, and asking one that can be nothing else.
var (
	confirming = cue(`delete|remove|save|submit|apply|send`)
	asking     = cue(`confirm|yes|ok|sure|continue|next|proceed`)
)

func isInDialog(c page.Control) bool { return strings.Contains(c.Container, "dialog") }

// whyUnfinished says why the steps may have stopped short of what the check is about, or is empty.
func (t Trial) whyUnfinished(check script.Check) string {
	before, after := t.Last.Before, t.Last.Page
	if before == nil || after == nil || before.URL != after.URL {
		return ""
	}
	// What a dialog has covered is not new once that closes.
	if slices.ContainsFunc(before.Controls, isInDialog) && !slices.ContainsFunc(after.Controls, isInDialog) {
		return ""
	}
	for _, c := range after.Controls {
		_, wasThere := before.Find(c.Locator)
		if !wasThere && c.Role != "link" && !c.Editable() && (asking.MatchString(c.Name) || confirming.MatchString(c.Name) && (isInDialog(c) || c.Row == "")) {
			return fmt.Sprintf("the last step brought up %s, so the page may be waiting for more", c.Locator)
		}
	}
	used, _ := before.TargetOf(t.Last.Action)
	sent, _ := formOf(before, used)
	awaitsSending := check.Kind == script.Error || check.Kind == script.Text && (check.Not || fact.Has(check.Texts[0], t.Last.Action.Text))
	if t.Last.Action.Kind == page.Type && len(sent.Buttons) > 0 && awaitsSending {
		return fmt.Sprintf("the form may not have been sent; its button is %s", sent.Buttons[0].Locator)
	}
	return ""
}

// ownChecks leaves out the one that verify adds, which fails for a disabled button too.
func (t Trial) ownChecks() []journal.Check {
	return slices.DeleteFunc(slices.Clone(t.Checks), func(check journal.Check) bool { return check.Source == "" })
}

// failure finds a check that failed, by choice one that tells, and says why it does not.
func (t Trial) failure(a attempt) (failed *journal.Check, why string) {
	for _, check := range t.ownChecks() {
		if check.Outcome != journal.OutcomeFailed || t.Verdict.Outcome != journal.OutcomeFailed {
			continue
		}
		doubt := cmp.Or(a.whyNotBroken(check), t.whyUnfinished(checkOf(check)))
		if a.refused != nil && slices.ContainsFunc(t.ownChecks(), func(c journal.Check) bool { return c.Outcome != journal.OutcomeFailed }) {
			doubt = "the app neither complains and drops the entry, nor takes it without a word"
		}
		if doubt == "" {
			return &check, ""
		}
		failed, why = &check, doubt
	}
	return failed, why
}

// shown is an undecided requirement with what the trial saw.
func (t Trial) shown(steps []string) journal.Requirement {
	reason, _, _ := strings.Cut(t.Verdict.Reason, " Correct the step, or run with a model") // none mends a requirement's steps
	if refused, _, isCut := strings.Cut(reason, " Add a step that prepares"); isCut && strings.Contains(refused, "off limits") {
		reason = refused + " Only --allow-writes lets peruse change the app's data."
	}
	found := journal.Requirement{State: journal.Undecided, Evidence: reason, Steps: steps}
	if t.Last.Page != nil && t.Verdict.Outcome != journal.OutcomePassed {
		found.URL, found.Shown = t.Last.Page.URL, glance(t.Last.Page)
	}
	var seen []string
	for _, check := range t.ownChecks() {
		if check.Outcome != journal.OutcomePending {
			seen, found.URL, found.Screenshot = append(seen, check.Evidence), check.URL, check.Screenshot
		}
	}
	if t.Verdict.Outcome == journal.OutcomePassed {
		found.Evidence = journal.Sentences(seen...)
	}
	return found
}

func told(failed journal.Check) string {
	return fmt.Sprintf("This does not hold: %s. %s", failed.Text, failed.Evidence)
}

// checkOf reads a check back from the journal's words for it.
func checkOf(check journal.Check) script.Check {
	if step, _ := script.Line(check.Text); step.Check != nil {
		return *step.Check
	}
	return script.Check{}
}
