package session

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/peruse/peruse/session/plan"
)

// limits holds a run to its time and its steps.
type limits struct {
	session *Session
	clock   clock
	// taskBegan is what the clock showed when the latest follow-up began, or 0.
	taskBegan time.Duration
	// claimed counts the steps begun after step 0.
	claimed atomic.Int64
}

// The time limit holds, in this order, the steps with proof beside them, a
// moment to prove the last findings, and the model's closing comments.

var errTimeUp = errors.New("the time limit ran out")

func (l *limits) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	return l.limitTo(ctx, l.session.options.Timeout)
}

func (l *limits) limitWork(ctx context.Context) (context.Context, context.CancelFunc) {
	return l.limitTo(ctx, l.timeForWork())
}

func (l *limits) limitSteps(ctx context.Context) (context.Context, context.CancelFunc) {
	const share, most = 25, 4 * time.Second
	work := l.timeForWork()
	if l.session.flows != nil && l.session.options.Reset == nil {
		return l.limitTo(ctx, work-min(work/8, cleaningTime/3))
	}
	if l.session.options.Reset != nil {
		return l.limitTo(ctx, work-work/5) // replays from clean data cannot run beside the steps
	}
	return l.limitTo(ctx, work-min(work/share, most))
}

func (l *limits) timeForWork() time.Duration {
	return l.session.options.Timeout - l.session.critic().Reserve(l.session.options.Timeout)
}

func (l *limits) limitTo(ctx context.Context, sinceStart time.Duration) (context.Context, context.CancelFunc) {
	if l.session.options.Timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return l.clock.until(ctx, l.taskBegan+sinceStart)
}

// isRushed reports whether accessibility, which takes long and finds the lesser faults, is to
// wait for the screens and main flows. It does so for half of a run that only its time limits.
func (s *Session) isRushed() bool {
	graph := s.planners.shared.Load()
	return graph != nil && s.options.Timeout > 0 && s.options.MaxSteps <= 0 && !s.limits.isPast(0.5) && graph.IsRushed()
}

// helpProve has an explorer prove for as long as findings would otherwise be
// left without their replays when time runs out.
func (w *worker) helpProve(ctx context.Context) (err error) {
	s := w.session
	for helped := s.options.Timeout > 0 && w.lastBy == plan.ByExplorer; helped && err == nil; {
		whole := s.limits.timeForWork()
		helped, err = s.prover.Help(ctx, whole-s.limits.clock.read(), whole)
	}
	return err
}
