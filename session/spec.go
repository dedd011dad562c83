package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/peruse/peruse/internal/spec"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// Requirement is one thing that the app must do, with steps in the plain language of Verify that check it.
type Requirement = spec.Requirement

// specWork is a run's sketching of screens and checking of requirements.
type specWork struct {
	// sketcher is nil unless the run sketches.
	sketcher *spec.Sketcher
	// earlier counts the sketches that a resumed scan had.
	earlier func() int
	// isMapped is set once the checking has begun.
	isMapped bool
	document spec.Document
	checker  spec.Checker
}

// prepareSpec reads the spec, so that a bad one costs no browser.
func (s *Session) prepareSpec() (err error) {
	o, work := &s.options, &s.spec
	if o.Sketching || o.Spec != "" {
		work.sketcher, work.earlier = spec.NewSketcher(), sync.OnceValue(func() int { return len(s.recorder.sketches()) })
	}
	work.checker = spec.Checker{Map: o.Sketches, IsSignedIn: o.Login != nil || o.StorageState != ""}
	switch {
	case o.Requirements != nil && (o.Command != Run || o.Task+o.Spec != "" || o.Planner != nil):
		return errors.New("requirements are checked by the command Run, with no Task, Spec or Planner")
	case o.Requirements != nil:
		o.Planner, work.document.Items = noPlanner{}, o.Requirements
		work.checker.Scripts = spec.ScriptsIn(o.OutputDir, "requirements", o.redactor.Known)
	case o.Spec == "":
	case o.Command != Scan || o.membership != nil || o.Shard.Count > 1:
		return errors.New("a spec is checked by one whole scan; use `peruse scan --spec`, with one login and no --shard")
	default:
		name := filepath.Base(o.Spec)
		work.checker.Scripts = spec.ScriptsIn(filepath.Dir(o.Spec), "spec "+strings.TrimSuffix(name, filepath.Ext(name)), o.redactor.Known)
		if o.Model != nil {
			work.checker.Advisor = &spec.Advisor{Model: o.Model}
		}
		work.document, err = spec.Load(o.Spec, o.redactor.Known)
	}
	return err
}

// noPlanner leaves the whole run to the requirements.
type noPlanner struct{}

func (noPlanner) Name() string { return string(plan.ByScript) }

func (noPlanner) Next(context.Context, plan.Turn) (plan.Choice, error) {
	return plan.Choice{Stop: journal.Completed}, nil
}

// sketch records the step's screen, if the run sketches and it is new.
func (w *worker) sketch(ctx context.Context, step journal.Step) error {
	s := w.session
	if s.spec.sketcher == nil || s.spec.isMapped || !s.options.only().Has(step.URL) {
		return nil
	}
	sketch := s.spec.sketcher.See(step, w.done, s.start, func() *page.Content {
		content, _ := w.content(ctx) // a page that cannot be read still has its controls
		return cmp.Or(content, &page.Content{})
	})
	if sketch == nil {
		return nil
	}
	sketch.N += s.spec.earlier()
	return s.recorder.record(journal.Record{Sketch: sketch})
}

func (r *recorder) sketches() []journal.Sketch {
	r.recording.Lock()
	defer r.recording.Unlock()
	return slices.Clone(r.run.Spec.Sketches)
}

// timeToExplore is half of the run's, but no more than a usual scan's unless the requirements have plenty left.
func (s *Session) timeToExplore() time.Duration {
	const usual, plenty = 2 * time.Minute, 8 * time.Minute
	whole := s.limits.timeForWork()
	share := whole / 2
	if !s.spec.checker.HasWork(s.spec.document) {
		share = whole
	}
	return max(min(share, usual), min(share, whole-plenty))
}

// takeStepsAndCheck is takeSteps, followed by the checking of any requirements.
func (s *Session) takeStepsAndCheck(ctx context.Context) (journal.End, error) {
	if s.options.Spec == "" && s.options.Requirements == nil {
		return s.takeSteps(ctx)
	}
	share := s.timeToExplore()
	if s.options.Spec == "" {
		share = s.limits.timeForWork()
	}
	exploring, stop := s.limits.limitTo(ctx, share)
	defer stop()
	end, err := s.takeSteps(exploring)
	if err != nil && errors.Is(context.Cause(exploring), errTimeUp) {
		end, err = journal.End{Status: journal.Timeout,
			Message: fmt.Sprintf("The exploring ended after %s, which is its share of a run with a spec.", share.Round(time.Second))}, nil
		s.first.acting = page.Action{} // it was cut off, and is not still unanswered
	}
	if !s.recorder.run.Opened() {
		return end, err
	}
	// They are listed however the steps ended.
	unlisted := s.listRequirements(s.spec.document.Items, 0)
	if err = cmp.Or(err, unlisted); err == nil {
		err = s.checkSpec(ctx, &end)
	}
	if unlisted == nil && errors.Is(context.Cause(ctx), errTimeUp) {
		end, err = journal.End{Status: journal.Timeout, Message: s.limits.timeUp()}, nil
	}
	end.Model = cmp.Or(s.spec.checker.Advisor.Spent(), end.Model)
	return end, err
}

// listRequirements records requirements as not reached, after so many earlier ones.
func (s *Session) listRequirements(all []Requirement, earlier int) error {
	for i, r := range all {
		listed := journal.Requirement{N: earlier + i + 1, Text: r.Text, State: journal.Undecided,
			Evidence: "The run ended before it was decided; give it more time."}
		if err := s.recorder.record(journal.Record{Requirement: &listed}); err != nil {
			return err
		}
	}
	return nil
}

// finishMap opens the pages and forms that the explorer has had no time for, lest their features be called missing.
func (s *Session) finishMap(ctx context.Context) error {
	defer func() { s.spec.isMapped = true }()
	if s.spec.sketcher == nil {
		return nil
	}
	const most, latest = 15, 0.6 // the rest of the time is the requirements'
	for range most {
		if s.options.Timeout > 0 && s.limits.isPast(latest) {
			break
		}
		opening, isLeft := s.spec.sketcher.Unopened()
		if !isLeft || !s.mayOpen(opening.Address) || !s.options.only().Has(opening.Address) {
			continue
		}
		press := func(driver plan.Driver) (err error) {
			if opening.Button.Role != "" {
				_, err = driver.Do(page.Action{Kind: page.Click, On: page.Target{Locator: &opening.Button}})
			}
			return err
		}
		if err := s.runProbe(ctx, 0, plan.Probe{From: opening.Address, Why: "to map the app", Run: press}); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) checkSpec(ctx context.Context, end *journal.End) error {
	work := &s.spec
	var unmapped error
	if work.checker.HasWork(work.document) {
		unmapped = s.finishMap(ctx)
	} else {
		ctx = context.WithoutCancel(ctx) // to say of each requirement why it cannot be tried takes no time
	}
	s.recorder.recording.Lock()
	questions := s.recorder.run.Questions()
	s.recorder.recording.Unlock()
	if work.sketcher != nil {
		work.checker.Map = s.recorder.sketches()
	}
	if err := s.recorder.note("The requirements are being checked."); err != nil {
		return err
	}
	items := work.document.Items
	prose, unread := work.checker.FromProse(ctx, work.document)
	err := cmp.Or(s.listRequirements(prose, len(items)), unmapped)
	if unread > 0 {
		end.Message = journal.Sentences(end.Message, fmt.Sprintf("No model has read the %s outside the spec's lists.", journal.Count(unread, "sentence")))
	}
	if err != nil {
		return err
	}
	if err := s.checkRequirements(ctx, slices.Concat(items, prose)); err != nil {
		return err
	}
	for _, question := range questions {
		if question.SpecAnswer = work.checker.Advisor.Answer(ctx, work.document, question.Text); question.SpecAnswer != nil {
			err = cmp.Or(err, s.recorder.record(journal.Record{Question: &question}))
		}
	}
	return err
}

// checkRequirements works on several at once, unless one could change the data of another.
func (s *Session) checkRequirements(whole context.Context, all []Requirement) error {
	numbers := make(chan int, s.workers())
	for number := range cap(numbers) {
		if number == 0 || !s.guard.LetsWrite() {
			numbers <- number
		}
	}
	checking, ctx := errgroup.WithContext(whole)
	for i, r := range all {
		number := <-numbers
		checking.Go(func() error {
			defer func() { numbers <- number }()
			checker := s.spec.checker
			checker.Try = func(ctx context.Context, steps []string) (spec.Trial, error) { return s.try(ctx, number, steps) }
			found, err := checker.Check(ctx, r)
			if err = cmp.Or(context.Cause(ctx), err); err != nil {
				return err
			}
			found.N = i + 1
			return s.recorder.record(journal.Record{Requirement: &found})
		})
	}
	if err := checking.Wait(); err != nil {
		return err
	}
	return s.resetForSpec(whole)
}
