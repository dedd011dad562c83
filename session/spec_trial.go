package session

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/spec"
	"github.com/peruse/peruse/internal/verify"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// try is the loop for one series of steps, in a context of its own and with no limit but ctx.
func (s *Session) try(ctx context.Context, number int, steps []string) (spec.Trial, error) {
	host := &trialHost{}
	verifier, err := verify.New(verify.Options{Instructions: strings.Join(steps, "\n"),
		Patience: s.options.CheckTimeout, Secrets: slices.Collect(maps.Keys(s.options.Secrets))}, host)
	if unclear, isUnclear := errors.AsType[*verify.UnclearError](err); isUnclear {
		unclear.NeedsModel = false // no model rewords a requirement's steps
	}
	if err != nil {
		return spec.Trial{Verdict: journal.Verdict{Outcome: journal.OutcomeUndecided, Reason: "The steps were not tried: " + err.Error()}}, nil
	}
	if err := s.resetForSpec(ctx); err != nil {
		return spec.Trial{}, err
	}
	fresh, err := s.newContext(ctx, s.guard)
	if err != nil {
		return spec.Trial{}, err
	}
	w := s.newWorker(number, fresh)
	host.worker = w
	defer func() { _ = w.context.Close() }() // the guard stays on a context that cannot be closed
	choice := plan.Choice{Action: page.Action{Kind: page.Navigate, Text: s.start.String()}, By: plan.ByScript, Passing: true}
	var last page.Step
	for choice.Stop == "" && err == nil {
		if err = w.walkStep(ctx, choice); err != nil {
			break
		}
		if kind := choice.Action.Kind; kind != page.Wait && kind != page.Scroll {
			last = w.done
		}
		last.Page = w.context.Page()
		choice, err = verifier.Next(ctx, w.turn())
	}
	return spec.Trial{Verdict: verifier.Verdict(journal.End{Status: choice.Stop}), Checks: host.checks, Last: last}, err
}

// resetForSpec puts the app's data back if the run may have changed it. Trials then run one at a time.
func (s *Session) resetForSpec(ctx context.Context) error {
	if s.options.Reset == nil || !s.guard.LetsWrite() || len(s.recorder.sent.list()) == 0 {
		return nil
	}
	return s.options.Reset(ctx)
}

// trialHost implements verify.Host for a requirement, whose checks are not the run's.
type trialHost struct {
	*worker
	checks []journal.Check
}

func (h *trialHost) Outline(ctx context.Context) (*page.Part, error) {
	outline, err := h.context.Outline(ctx)
	return outline, cmp.Or(h.context.Lost(), err)
}

func (h *trialHost) Content(ctx context.Context) (*page.Content, error) {
	return h.context.Content(ctx, page.UsualLimits)
}

func (h *trialHost) Answers() []page.Answer { return h.context.Answers() }

// Agent is never called, since the verification has no model.
func (h *trialHost) Agent(string) plan.Planner { return noPlanner{} }

func (h *trialHost) Record(ctx context.Context, check journal.Check) (err error) {
	if check.Outcome == journal.OutcomePending {
		h.checks = append(h.checks, check)
		return nil
	}
	check.Screenshot, err = (&stepPictures{camera: &h.camera, step: h.last}).Step(ctx)
	h.checks[check.N-1] = check
	return err
}
