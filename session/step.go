package session

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/peruse/peruse/internal/prove"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// recordStep checks an outcome and writes it to the journal with its findings.
func (w *worker) recordStep(ctx context.Context, planner string, choice plan.Choice, done page.Step, began time.Time) error {
	s, page, checked := w.session, done.Page, w.forChecks(done)
	step := journal.Step{
		Worker: w.number, Planner: planner, Thought: choice.Thought, Model: choice.Model, Untried: choice.Untried, Progress: choice.Progress,
		Action: done.Action, Result: done.Result, Failed: done.Failed, Changed: checked.Changed, Events: done.Events,
		URL: urlshape.Page(page.URL), Title: page.Title, State: checked.State,
		Template: checked.Template, WaitedMS: done.Waited.Milliseconds(),
	}
	// A flow may press what is forbidden, and so may a suite's file once it runs alone.
	if choice.Permit == nil && (s.mode.leader != verifierLeads || s.options.membership == nil) {
		step.Skipped = s.recorder.ledger.newSkips(page)
	}
	isStale := choice.IsStale(checked.State, done.Events)
	if choice.Only == "" && choice.Permit == nil && !isStale {
		w.noteReach(&step, done, checked)
		if s.options.role != nil {
			s.options.role.saw(page)
		}
	}
	// The blank tab after a crash is not one of the app's pages.
	if page.Status == 0 && len(page.Controls) == 0 && w.last.URL != "" {
		step.URL, step.State, step.Template = w.last.URL, w.last.State, w.last.Template
	}
	wasLoading := w.context.HasLoadedMore() // before the checks, which load things too
	wantsPicture := w.wantsPicture(step, checked, choice)
	if (wantsPicture || choice.Pictured) && w.mayPictureEarly() {
		w.context.BeginScreenshot(ctx)
	}
	// The first audit is slow, and the user is waiting to see that the app has opened.
	isOpening := s.recorder.steps.Load() == 0
	var suspicions []check.Suspicion
	w.trail.Add(checked)
	if !isOpening {
		suspicions = w.inspect(ctx, checked, choice)
	}
	for _, suspicion := range suspicions {
		wantsPicture = wantsPicture || !s.prover.Knows(suspicion.ID)
	}
	var picture []byte
	if wantsPicture {
		picture, _ = w.camera.picture(ctx) // a step is recorded even if its page cannot be pictured
	}
	if control, found := page.TargetOf(done.Action); found && control.InView && !checked.Loaded && len(picture) > 0 {
		step.Box = &control.Box
	}
	step.Aim = w.pictures.aim(done.Action, w.last)
	w.watch(ctx, &step, len(picture) > 0)
	if err := w.commit(&step, picture, began); err != nil {
		return err
	}
	w.pictures.add(step, page)

	if isOpening {
		suspicions = w.inspect(ctx, checked, choice)
	}
	if err := cmp.Or(w.raise(suspicions), w.extendWalk(ctx, choice, wasLoading)); err != nil {
		return err
	}
	w.trace(ctx)
	if checked.Loaded {
		defer w.tidyAfterLoad(choice.By)
	}
	if isStale {
		return nil
	}
	return w.readPage(ctx, step)
}

// raise hands the suspicions of the latest step to the prover.
func (w *worker) raise(suspicions []check.Suspicion) error {
	s, step, checked := w.session, w.last, w.checked
	for _, suspicion := range suspicions {
		suspicion.URL, suspicion.Step, suspicion.Screenshot = urlshape.Page(suspicion.URL), step.N, step.Screenshot
		suspicion.Conditions = s.recorder.run.Start.Conditions()
		if suspicion.Box == nil && suspicion.Element == "" { // reports then mark the control that raised it
			suspicion.Box = step.Box
		}
		if err := s.prover.Raise(suspicion, func() prove.Ways { return w.trail.WaysTo(suspicion, checked) }); err != nil {
			return err
		}
	}
	return nil
}

// tidyAfterLoad keeps a tab from piling up the pages that it has left, as it does while the machine has memory to spare.
func (w *worker) tidyAfterLoad(by plan.Chooser) {
	const every = 12
	// In a group memory adds up, and the page is about to wait for the model.
	w.loads++
	if w.loads%every == 0 || w.session.options.membership != nil && by == plan.ByModel {
		w.context.Tidy()
	}
}

// wantsPicture reports whether the step is to be pictured even if it raises nothing.
func (w *worker) wantsPicture(step journal.Step, checked check.Step, choice plan.Choice) bool {
	s := w.session
	_, isInteractive := s.options.Planner.(plan.Interactive)
	// In a large app, a picture of every open menu would cost a tenth of the run.
	const crowded = 500
	isWorthIt := s.recorder.ledger.isNew("template "+step.Template) || choice.Untried < crowded || w.camera.isDue()
	return s.recorder.ledger.isNew(step.State) && (!isInteractive && isWorthIt || checked.First) ||
		step.Changed && (choice.By == plan.ByModel || s.options.Watched && w.camera.isDue())
}

// inspect makes the checks that the planner asked for, and keeps what they raise for it.
func (w *worker) inspect(ctx context.Context, step check.Step, choice plan.Choice) (suspicions []check.Suspicion) {
	s := w.session
	if choice.Seeking != nil {
		step.Seeking = []journal.Finding{*choice.Seeking}
	}
	isOutside := !s.options.only().Has(step.Page.URL) && choice.Permit == nil && choice.Seeking == nil
	isStale := choice.IsStale(step.State, step.Events)
	if isStale && choice.Seeking == nil ||
		isOutside && (step.Operated.ID == 0 || !s.options.only().Has(step.Before.URL)) { // it is only on the way
		w.raised, w.probes = nil, nil
		return nil
	}
	if choice.Passing = choice.Passing || isOutside; choice.Passing {
		suspicions = s.inspector.Events(ctx, w.context, step)
	} else {
		suspicions = s.inspector.Inspect(ctx, w.context, step)
	}
	w.raised, w.probes = nil, nil
	switch {
	case isStale:
		suspicions = slices.DeleteFunc(suspicions, func(s check.Suspicion) bool { return s.ID != choice.Seeking.ID })
	case choice.Only != "":
		suspicions = slices.DeleteFunc(suspicions, func(s check.Suspicion) bool { return s.Kind != choice.Only })
	case choice.Permit != nil:
		w.raised = forFlow(w.explained(ctx, suspicions), step)
		return nil
	case s.flows != nil && s.flows.Concerns(step.Operated, step.Page.URL, step.Events):
		return nil
	case s.mode.explores && !choice.Passing && choice.Seeking == nil:
		w.probes = slices.Concat(s.inspector.Probes(ctx, w.context, step), w.flowProbes(step))
	}
	for i := range suspicions {
		suspicions[i].AtPassword = step.Page.AsksForPassword()
		if !suspicions[i].Doubted {
			w.raised = append(w.raised, suspicions[i].Finding)
		}
	}
	if s.comparer != nil {
		suspicions = slices.DeleteFunc(suspicions, s.comparer.isOld)
	}
	if s.mode.leader == recheckerLeads {
		suspicions = slices.DeleteFunc(suspicions, func(suspicion check.Suspicion) bool { return s.options.Baseline.IsAside(suspicion.ID) })
	}
	return w.explained(ctx, suspicions)
}

// explained leads those of the latest step's suspicions that are new to their causes.
func (w *worker) explained(ctx context.Context, suspicions []check.Suspicion) []check.Suspicion {
	for i := range suspicions {
		if !w.session.prover.Knows(suspicions[i].ID) {
			w.session.inspector.Explain(ctx, w.context, w.checked, &suspicions[i], w.printed)
		}
	}
	return suspicions
}

// commit gives the step its number and records it. Steps stand in the journal in the order of their numbers.
func (w *worker) commit(step *journal.Step, picture []byte, began time.Time) (err error) {
	s := w.session
	s.recorder.numbering.Lock()
	defer s.recorder.numbering.Unlock()
	step.N = int(s.recorder.steps.Load())
	if step.Screenshot, err = w.camera.write(pictureName(step.N), picture); err != nil {
		return err
	}
	step.Words = w.camera.saveWords(pictureName(step.N))
	step.AtMS, step.TookMS = s.recorder.elapsedMS(), time.Since(began).Milliseconds()
	w.last = *step
	s.recorder.steps.Add(1)
	return cmp.Or(s.recorder.record(journal.Record{Step: new(*step)}), s.recorder.recordSent())
}
