package session

import (
	"context"
	"fmt"

	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/review"
)

func (s *Session) critic() review.Critic {
	o := s.options
	return review.Critic{Model: o.Model, Reports: o.Reports, Persona: o.Persona, ExtraInstructions: o.ExtraInstructions, TextOnly: o.TextOnly, Note: s.note}
}

// limitSteps ends the steps early enough for the model's closing comments.
func (s *Session) limitSteps(ctx context.Context) (context.Context, context.CancelFunc) {
	reserve := s.critic().Reserve(s.options.Timeout)
	if reserve <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, s.began.Add(s.options.Timeout-reserve), errTimeUp)
}

// timeUp says why the steps ended when they did.
func (s *Session) timeUp() string {
	limit := s.options.Timeout
	if reserve := s.critic().Reserve(limit); reserve > 0 {
		return fmt.Sprintf("The time limit of %s was reached, of which %s was kept for the model's comments.", limit, reserve)
	}
	return fmt.Sprintf("The time limit of %s was reached.", limit)
}

// readPage records what the reports need to know of a step's page.
func (s *Session) readPage(ctx context.Context, step journal.Step) error {
	for _, record := range s.reader.Read(ctx, step, s.page, &album{camera: &s.camera, step: step}) {
		if err := s.record(record); err != nil {
			return err
		}
	}
	return nil
}

// album holds the pictures of one step.
type album struct {
	camera *camera
	step   journal.Step
	extras int
}

func (a *album) Step(ctx context.Context) (_ string, err error) {
	if a.step.Screenshot == "" {
		a.step.Screenshot, err = a.camera.save(ctx, a.step.N)
	}
	return a.step.Screenshot, err
}

func (a *album) Extra(jpeg []byte) (string, error) {
	a.extras++
	return a.camera.write(fmt.Sprintf("%05d-%d.jpg", a.step.N, a.extras), jpeg)
}
