package spec

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/session/journal"
)

// Checker decides requirements. It is safe for concurrent use.
type Checker struct {
	Map Map
	// Try does steps in a fresh browser, from the start page. Its error ends the run.
	Try func(ctx context.Context, steps []string) (Trial, error)
	// Advisor is nil without a model.
	Advisor *Advisor
	Scripts Scripts
	// IsSignedIn is set if the run has a login.
	IsSignedIn bool
}

// attempt is steps for a requirement, with what they are good for.
type attempt struct {
	steps []string
	// whyNotMet says why a pass would not show that the requirement is met, or is empty.
	whyNotMet string
	// refused is set for steps that give a field a bad value.
	refused *refusal
	// whyNotBroken says why the failure of a check would not show that it is broken, or gives "".
	whyNotBroken func(failed journal.Check) string
	// isModels is set if a failure that settles nothing is still the model's opinion.
	isModels bool
}

func undecided(format string, args ...any) journal.Requirement {
	return journal.Requirement{State: journal.Undecided, Evidence: fmt.Sprintf(format, args...)}
}

// Check tries the requirement's own steps, else its saved script, else what the model chooses. The result lacks its N.
func (c Checker) Check(ctx context.Context, r Requirement) (found journal.Requirement, err error) {
	defer func() { found.Text = r.Text }()
	if r.Missing {
		return c.missing("The assistant"), nil
	}
	if _, isKnown := c.Map.Screen(r.Screen); r.Screen != 0 && !isKnown {
		return undecided("The map has no screen %d; take a number from it, or leave the screen out.", r.Screen), nil
	}
	a, hasSteps := c.written(r)
	if !hasSteps {
		if a, hasSteps, err = c.saved(r); err != nil {
			return undecided("Its script cannot be read: %v.", err), nil
		}
	}
	if hasSteps {
		// A script may have gone stale, and a sentence may only look like steps.
		if found, err = c.decide(ctx, r, a); err != nil || found.State != journal.Undecided || r.Steps != "" || c.Advisor == nil {
			return found, err
		}
	}
	if c.Advisor == nil {
		return undecided("It has no steps, and no model is in use to choose some. " + howToWrite), nil
	}
	advised, err := c.advised(ctx, r)
	if hasSteps && advised.State == journal.Undecided {
		return found, err
	}
	return advised, err
}

// HasWork reports whether checking the document would take any time.
func (c Checker) HasWork(d Document) bool {
	return c.Advisor != nil || len(c.Scripts.decided()) > 0 || slices.ContainsFunc(d.Items, func(r Requirement) bool { return stepsOf(r) != nil })
}

const howToWrite = "Steps in a code block under it need none."

func (c Checker) missing(who string) journal.Requirement {
	found := undecided("%s thinks that nothing in the app does this. %s", who, c.Map.searched())
	found.Opinion = true
	return found
}

// advised has the model choose an experiment or, if none fits, write steps of its own.
func (c Checker) advised(ctx context.Context, r Requirement) (journal.Requirement, error) {
	asked := claimOf(r, c.IsSignedIn)
	experiments := c.Map.experimentsFor(asked)
	chosen, err := c.Advisor.choose(ctx, r, experiments, c.Map.nearest(asked))
	switch {
	case err != nil:
		return undecided("The model chose no steps: %v. "+howToWrite, err), context.Cause(ctx)
	case chosen.experiment != nil:
		return c.carryOut(ctx, r, *chosen.experiment)
	case chosen.isMissing && (len(experiments) == 0 || len(experiments[0].lacking) > 0):
		return c.missing("The model"), nil
	case chosen.screen == nil:
		return undecided("The model found no screen on which to try it. %s", c.Map.searched()), nil
	}
	steps, err := c.Advisor.write(ctx, r, *chosen.screen)
	if err != nil {
		return undecided("peruse has no test for these words, and the model wrote none: %v. "+howToWrite, err), context.Cause(ctx)
	}
	const ownSteps = "only the model vouches for these steps; if they are right, put them in a code block under the requirement"
	return c.decide(ctx, r, attempt{steps: slices.Concat(chosen.screen.Way, steps), isModels: true,
		whyNotMet: ownSteps, whyNotBroken: func(journal.Check) string { return ownSteps }})
}

// carryOut does an experiment and, if that settles nothing, its alternative.
func (c Checker) carryOut(ctx context.Context, r Requirement, e experiment) (journal.Requirement, error) {
	found, err := c.decide(ctx, r, e.attempt(r))
	if err != nil || !found.Opinion || e.orElse == nil {
		return found, err
	}
	e.steps = slices.Concat(e.screen.Way, e.orElse)
	if other, err := c.decide(ctx, r, e.attempt(r)); err != nil || other.State != journal.Undecided {
		return other, err
	}
	return found, nil
}

func (e experiment) attempt(r Requirement) attempt {
	a := attempt{steps: e.steps, isModels: true, refused: e.refused}
	if len(e.lacking) > 0 {
		a.whyNotMet = "the steps say nothing of " + strings.Join(quoted(first(e.lacking, mostParts)), ", ")
	}
	a.whyNotBroken = func(failed journal.Check) string {
		path, _, _ := strings.Cut(e.screen.Path, "?")
		address, _, _ := strings.Cut(failed.URL, "?")
		if r.isReworded || !slices.Contains(e.telling, failed.Text) || e.staysHere && !strings.HasSuffix(address, path) {
			return cmp.Or(a.whyNotMet, "the app may do this in another way than the steps expect")
		}
		return a.whyNotMet
	}
	return a
}

// decide does the steps, and once more if they fail.
func (c Checker) decide(ctx context.Context, r Requirement, a attempt) (journal.Requirement, error) {
	trial, err := c.Try(ctx, a.steps)
	found := trial.shown(a.steps)
	failed, why := trial.failure(a)
	switch {
	case err != nil:
		return found, err
	case trial.Verdict.Outcome == journal.OutcomePassed && a.whyNotMet != "":
		found.Evidence = "The checks hold, but " + a.whyNotMet + "."
		return found, nil
	case trial.Verdict.Outcome == journal.OutcomePassed && a.refused != nil && !a.refused.isIn(found.Evidence):
		found.Evidence += " That may be about another field."
		return found, nil
	case trial.Verdict.Outcome == journal.OutcomePassed:
		found.State = journal.Met
	case failed == nil:
		return found, nil
	case why != "":
		found.Evidence, found.Opinion = fmt.Sprintf("%s That settles nothing: %s.", told(*failed), why), a.isModels
		return found, nil
	default:
		replay, err := c.Try(ctx, resampled(a.steps))
		if again, why := replay.failure(a.blindToSamples(trial)); err != nil || again == nil || why != "" || again.N != failed.N {
			found.Evidence = told(*failed) + " A replay did not show that again."
			return found, err
		}
		found.State, found.Evidence = journal.Broken, told(*failed)+" A replay showed it again."
		found.URL, found.Screenshot, found.Shown = failed.URL, failed.Screenshot, ""
	}
	if found.Script, err = c.Scripts.save(r, a.steps); err != nil {
		found.Evidence += fmt.Sprintf(" The script was not saved: %v.", err)
	}
	return found, nil
}

// blindToSamples judges the checks of a replay as those of the first trial, since its samples have other names.
func (a attempt) blindToSamples(trial Trial) attempt {
	whyNot := a.whyNotBroken
	a.whyNotBroken = func(failed journal.Check) string {
		failed.Text = trial.Checks[failed.N-1].Text
		return whyNot(failed)
	}
	return a
}

// resampled gives the steps' samples new names, so that what an earlier try has stored cannot pass for this one's.
func resampled(steps []string) []string {
	return strings.Split(sampleName.ReplaceAllString(strings.Join(steps, "\n"), newSample()), "\n")
}
