package session

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// loop is the one loop. It ends when the planner stops or a limit is reached.
func (w *worker) loop(ctx context.Context, planner plan.Planner) (journal.End, error) {
	s := w.session
	for {
		if s.limits.stepsAreSpent() {
			return s.limits.atStepLimit(), nil
		}
		if err := s.steering.obeyAndWait(ctx); err != nil {
			return journal.End{}, err
		}
		if err := w.helpProve(ctx); err != nil {
			return journal.End{}, err
		}
		if err := w.regainPage(ctx); err != nil {
			return journal.End{}, err
		}
		began := time.Now()
		choice, err := w.habits.Next(ctx, planner, w.turn())
		if err != nil || choice.Stop != "" {
			return journal.End{Status: choice.Stop, Message: choice.Thought, Output: choice.Output, Model: choice.Model}, err
		}
		if !s.limits.claimStep() {
			return s.limits.atStepLimit(), nil
		}
		if err := w.step(ctx, planner.Name(), choice, began); err != nil {
			return journal.End{}, err
		}
	}
}

// walkStep is one turn of the loop, for a choice that no planner makes.
func (w *worker) walkStep(ctx context.Context, choice plan.Choice) error {
	if err := w.session.steering.obeyAndWait(ctx); err != nil {
		return err
	}
	if err := w.regainPage(ctx); err != nil {
		return err
	}
	return w.step(ctx, string(plan.ByScript), choice, time.Now())
}

func (w *worker) turn() plan.Turn {
	return plan.Turn{
		Page: w.context.Page(), Last: w.last, Reads: w.done.Reads, Raised: w.raised, Restarted: w.setback != "", Setback: w.setback,
		Probes: w.probes, Content: w.content, Screenshot: w.camera.picture, Look: w.look,
		SavePicture: w.savePicture, Replies: w.replies,
	}
}

// step carries out a choice and records it.
func (w *worker) step(ctx context.Context, planner string, choice plan.Choice, began time.Time) error {
	choice.By = cmp.Or(choice.By, w.lastBy) // a persona's habit acts for the planner that it lies over
	if choice.Afresh {
		if err := w.startAfresh(ctx); err != nil {
			return err
		}
	}
	if choice.By != plan.ByExplorer && w.session.recorder.run.Start.Task != "" || choice.Permit != nil { // it may be exported
		choice.Action = w.context.WithHandles(ctx, choice.Action)
	}
	if choice.By == plan.ByScript {
		w.context.KeepRealTime()
	}
	w.keepDownloads()
	w.isPictured, w.permit = choice.Pictured, choice.Permit
	w.context.Permit(choice.Permit)
	if choice.Permit != nil && choice.Permit.Deed != guard.Look {
		w.session.ownWrites.Add(1)
		defer w.session.ownWrites.Add(1)
	}
	done, err := w.performWithRetry(ctx, choice.Action)
	if err == nil {
		err = w.recordStep(ctx, planner, choice, done, began)
	}
	w.lastBy = choice.By
	if err == nil && choice.By == plan.ByModel {
		err = w.session.steering.askAboutWrite(w.last)
	}
	return err
}

// claimStep reports whether the limit leaves room for one more step, and takes that room.
func (l *limits) claimStep() bool {
	claimed := l.claimed.Add(1)
	return l.session.options.MaxSteps <= 0 || claimed <= int64(l.session.options.MaxSteps)
}

func (l *limits) stepsAreSpent() bool {
	return l.session.options.MaxSteps > 0 && l.claimed.Load() >= int64(l.session.options.MaxSteps)
}

func (l *limits) atStepLimit() journal.End {
	return journal.End{Status: journal.MaxSteps,
		Message: fmt.Sprintf("The limit of %s was reached.", journal.Count(l.session.options.MaxSteps, "step"))}
}
