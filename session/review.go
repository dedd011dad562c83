package session

import (
	"context"
	"fmt"

	"github.com/peruse/peruse/internal/review"
	"github.com/peruse/peruse/session/journal"
)

func (s *Session) critic() review.Critic {
	o := s.options
	return review.Critic{Model: o.Model, Reports: o.Reports, Persona: o.Persona,
		ExtraInstructions: o.ExtraInstructions, TextOnly: o.TextOnly, Note: s.recorder.note}
}

// readPage records what the reports need to know of a step's page.
func (w *worker) readPage(ctx context.Context, step journal.Step) error {
	s := w.session
	for _, record := range s.reader.Read(ctx, w.context, step, w.context.Page(), &stepPictures{camera: &w.camera, step: step}) {
		if err := s.recorder.record(record); err != nil {
			return err
		}
	}
	return w.sketch(ctx, step)
}

// stepPictures holds the pictures of one step.
type stepPictures struct {
	camera *camera
	step   journal.Step
	extras int
}

func (a *stepPictures) Step(ctx context.Context) (_ string, err error) {
	if a.step.Screenshot == "" {
		a.step.Screenshot, err = a.camera.saveAs(ctx, pictureName(a.step.N))
	}
	return a.step.Screenshot, err
}

func (a *stepPictures) Extra(jpeg []byte) (string, error) {
	a.extras++
	return a.camera.write(fmt.Sprintf("%05d-%d.jpg", a.step.N, a.extras), jpeg)
}
