package session

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// Run works until the planner is done, a limit is reached or ctx ends. The
// result holds what was found in every case; the error is set when its status
// is journal.Failed. Call it once.
func (s *Session) Run(ctx context.Context) (journal.Result, error) {
	if s.journal == nil || s.run.Start.Version != 0 {
		return s.run.Result(), errors.New("the session has been run or closed; open another")
	}
	limited, cancel := s.limit(s.noteRetries(ctx))
	defer cancel()
	stepping, stopStepping := s.limitSteps(limited)
	defer stopStepping()

	end, err := s.loop(stepping)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		end, err = journal.End{Status: journal.Cancelled, Message: "The run was cancelled."}, nil
	case stepping.Err() != nil:
		end, err = journal.End{Status: journal.Timeout, Message: s.timeUp()}, nil
		if s.acting.Kind != "" && time.Since(s.actingSince) > longAction {
			end.Message += fmt.Sprintf(" The app had not answered to: %s.", s.acting)
		}
	default:
		end = journal.End{Status: journal.Failed, Message: err.Error()}
	}
	if err == nil && ctx.Err() == nil {
		if err = s.critic().Comment(limited, &s.run, s.record); err != nil {
			end = journal.End{Status: journal.Failed, Message: err.Error()}
		} else if ctx.Err() != nil {
			end.Status = journal.Cancelled
		}
	}
	_ = s.obeyAll() // a mark or mute made just before quitting still counts; End reports a full disk
	end.AtMS = s.elapsedMS()
	if unsaved := s.record(journal.Record{End: &end}); unsaved != nil && err == nil {
		err = unsaved
		s.run.End = &journal.End{Status: journal.Failed, Message: err.Error()}
	}
	return s.run.Result(), err
}

func (s *Session) loop(ctx context.Context) (journal.End, error) {
	if err := s.record(journal.Record{Start: s.startRecord()}); err != nil {
		return journal.End{}, err
	}
	if err := s.recordStep(ctx, "script", plan.Choice{}, s.opening, s.began); err != nil {
		return journal.End{}, err
	}
	if err := s.awaitWarmUp(ctx); err != nil {
		return journal.End{}, err
	}
	planner := &steered{s.planner(), s}
	for refusals := 0; ; {
		if limit := s.options.MaxSteps; limit > 0 && s.run.Last.N >= limit {
			return journal.End{Status: journal.MaxSteps, Message: fmt.Sprintf("The limit of %s was reached.", journal.Count(limit, "step"))}, nil
		}
		if err := s.heed(ctx); err != nil {
			return journal.End{}, err
		}
		began := time.Now()
		choice, err := s.habits.Next(ctx, planner, plan.Turn{Page: s.page, Last: s.run.Last, Screenshot: s.camera.picture})
		if choice.Stop != "" && refusals > 0 {
			return journal.End{}, s.appIsDown()
		}
		if err != nil || choice.Stop != "" {
			return journal.End{Status: choice.Stop, Message: choice.Thought, Model: choice.Model}, err
		}
		done, err := s.perform(ctx, choice.Action)
		if err == nil {
			err = s.recordStep(ctx, planner.Name(), choice, done, began)
		}
		if err == nil {
			err = s.askAboutWrite(s.run.Last)
		}
		if err != nil {
			return journal.End{}, err
		}
		if done.wasRefusedBy(s.start.Host) {
			refusals++
		} else if done.page.Status != 0 {
			refusals = 0
		}
		if refusals == maxRefusals {
			return journal.End{}, s.appIsDown()
		}
	}
}

func (s *Session) appIsDown() error {
	return fmt.Errorf("%s has stopped answering; see whether the last steps crashed it, start it and run again", s.start.Host)
}

// longAction is how long an action must have taken to be named when time runs out.
const longAction = 5 * time.Second

// maxRefusals is how many page loads in a row may find nobody listening.
const maxRefusals = 3

func (s *Session) startRecord() *journal.Start {
	o := s.options
	start := &journal.Start{
		Version: journal.Version, Began: s.began, Command: string(o.Command), URL: s.start.String(), Task: o.Task, Persona: o.who.Name,
		Viewport: s.context.Viewport(), TimeoutMS: o.Timeout.Milliseconds(), MaxSteps: o.MaxSteps, AllowWrites: o.AllowWrites, Notes: o.Notes,
		Reports: o.Reports,
	}
	if o.Model != nil {
		start.Model = o.Model.Name()
		if o.Command == Run {
			start.MaxSteps = o.MaxModelSteps
		}
	}
	return start
}

// outcome is an action and what came of it.
type outcome struct {
	action browser.Action
	// result reads back what was done or, if failed, why it was not.
	result       string
	failed       bool
	before, page *browser.Page
	events       []browser.Event
}

// perform guards, acts, settles and observes.
func (s *Session) perform(ctx context.Context, action browser.Action) (outcome, error) {
	done := outcome{action: action, before: s.page}
	var err error
	var refusal *browser.ActionError
	s.camera.forget()
	s.acting, s.actingSince = action, time.Now()
	if done.result, err = s.context.Act(ctx, action); errors.As(err, &refusal) {
		done.result, done.failed = refusal.Reason, true
	} else if err != nil {
		return done, err
	}
	if done.page, err = s.context.Observe(ctx); err != nil {
		return done, err
	}
	s.page, s.acting, done.events = done.page, browser.Action{}, s.context.Events()
	return done, nil
}

func (o outcome) wasRefusedBy(host string) bool {
	for _, event := range o.events {
		if event.Resource == "Document" && strings.Contains(event.URL, "//"+host) && strings.Contains(event.Text, "CONNECTION_REFUSED") {
			return true
		}
	}
	return false
}
