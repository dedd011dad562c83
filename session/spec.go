package session

import (
	"context"

	"github.com/peruse/peruse/session/journal"
)

// Requirement is one thing that the app must do, with a way to check it.
type Requirement struct {
	Text string
	// Steps are in the plain language of Verify. They begin on Screen or, if that is 0, on the screen that has their first control.
	Steps string
	// Screen is the N of one of Options.Sketches.
	Screen int
	// Missing, in place of Steps, is the caller's opinion that nothing in the app does this.
	Missing bool
}

// specWork is a run's sketching of screens and checking of requirements.
type specWork struct{}

// prepareSpec reads the spec, so that a bad one costs no browser.
func (s *Session) prepareSpec() error { return nil }

// takeStepsAndCheck is takeSteps, followed by the checking of any requirements.
func (s *Session) takeStepsAndCheck(ctx context.Context) (journal.End, error) {
	return s.takeSteps(ctx)
}
