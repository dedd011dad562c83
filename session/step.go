package session

import (
	"context"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
	"github.com/peruse/peruse/session/urlshape"
)

// recordStep checks an outcome and writes it to the journal with its findings.
func (s *Session) recordStep(ctx context.Context, planner string, choice plan.Choice, done outcome, began time.Time) error {
	page := done.page
	checked := check.Step{Action: done.action, Page: page, Events: done.events, First: !s.run.Opened(), Loaded: true}
	if before := done.before; before != nil && !checked.First {
		checked.Loaded = before.Document != page.Document || urlshape.Page(before.URL) != urlshape.Page(page.URL)
		checked.Before = before
		checked.Operated, _ = controlOf(done.action, before)
	}
	step := journal.Step{
		Planner: planner, Thought: choice.Thought, Model: choice.Model, Untried: choice.Untried, Progress: choice.Progress,
		Action: done.action, Result: done.result, Failed: done.failed, Changed: checked.Loaded || differs(done.before, page), Events: done.events,
		URL: urlshape.Page(page.URL), Title: page.Title, State: stateOf(page), Skipped: s.ledger.newSkips(page),
	}
	if !checked.First {
		step.N = s.run.Last.N + 1
	}
	// The blank tab after a crash is not one of the app's pages.
	if page.Status == 0 && len(page.Controls) == 0 && !checked.First {
		step.URL, step.State = s.run.Last.URL, s.run.Last.State
	}
	findings, sightings := s.ledger.sort(append(check.Run(checked), s.barriers(ctx, checked, step.State)...), done, step.N)
	s.ledger.advance(done, step.Changed)

	if len(findings) > 0 || !s.run.States.Has(step.State) || step.Changed && (planner == "model" || s.options.Watched && s.camera.isDue()) {
		var err error
		if step.Screenshot, err = s.camera.save(ctx, step.N); err != nil {
			return err
		}
	}
	if control, found := controlOf(done.action, page); found && control.InView && !checked.Loaded && step.Screenshot != "" {
		step.Box = &control.Box
	}
	step.Aim = s.pictures.aim(done.action, s.run.Last)
	s.pictures.add(step, page)
	step.AtMS, step.TookMS = s.elapsedMS(), time.Since(began).Milliseconds()

	records := []journal.Record{{Step: &step}}
	for _, finding := range findings {
		finding.Screenshot = step.Screenshot
		records = append(records, journal.Record{Finding: &finding})
	}
	for _, sighting := range sightings {
		records = append(records, journal.Record{Sighting: &sighting})
	}
	for _, record := range records {
		if err := s.record(record); err != nil {
			return err
		}
	}
	// In a group memory adds up, and the page is about to wait for the model.
	if s.options.seat != nil && checked.Loaded && planner == "model" {
		defer s.context.Tidy()
	}
	return s.readPage(ctx, step)
}

func controlOf(action browser.Action, page *browser.Page) (browser.Control, bool) {
	if action.On.Locator == nil {
		return browser.Control{}, false
	}
	return page.Find(*action.On.Locator)
}
