package session

import (
	"context"
	"runtime"
	"time"

	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/explore"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/persona"
	"github.com/peruse/peruse/session/plan"
)

// MaxWorkers is the most browser contexts that may explore at once.
const MaxWorkers = 64

// lookEvery is how often a worker that has not started sees whether it is needed.
const lookEvery = 50 * time.Millisecond

// workers is how many contexts may explore at once. A page spends much of its
// time waiting, so there are two for each core. The cores
// of a grid are not known.
func (s *Session) workers() int {
	const mostByDefault, eachRemote = 6, 4
	o := s.options
	switch {
	case o.Workers > 0:
		return o.Workers
	case o.membership != nil || o.Browser.Visible || o.Seed != 0:
		return 1
	case o.Browser.Remotes() > 1:
		return min(eachRemote*o.Browser.Remotes(), MaxWorkers)
	}
	return min(2*runtime.GOMAXPROCS(0), mostByDefault)
}

// lastProvers is how many replays may run at once when the steps have ended. A member
// of a group may have taken on most of its proofs, which spend their time waiting.
func (s *Session) lastProvers() int {
	const ofMember = 3
	if s.options.membership != nil {
		return max(s.workers(), ofMember)
	}
	return s.workers()
}

// exploreBeside runs a further explorer, once there is enough for it to do. It gives
// up waiting for that when hiring ends.
func (s *Session) exploreBeside(ctx, starting context.Context, number int) error {
	const tasksEach = 6
	if !await(starting, func() bool { return s.recorder.steps.Load() > 0 && s.planners.graph.Untried() >= tasksEach*number }) {
		return nil
	}
	explorer := s.planners.graph.Explorer()
	defer explorer.Leave()
	var planner plan.Planner = explorer
	if number >= forQueueingServer && s.options.Workers == 0 {
		planner = surplus{explorer, s.inspector}
	}
	return s.workBeside(ctx, number, planner, s.options.who.Traits)
}

// forQueueingServer is how many workers keep busy a server that answers one request at a time.
const forQueueingServer = 2

// surplus is an explorer that stops once it has been seen only to lengthen the server's queue.
type surplus struct {
	*explore.Explorer
	inspector *check.Inspector
}

func (s surplus) Next(ctx context.Context, turn plan.Turn) (plan.Choice, error) {
	if s.inspector.IsServerQueueing() {
		s.Watch(turn)
		return plan.Choice{Stop: journal.Completed}, nil
	}
	return s.Explorer.Next(ctx, turn)
}

// await reports whether isDue came true before ctx ended.
func await(ctx context.Context, isDue func() bool) bool {
	tick := time.NewTicker(lookEvery)
	defer tick.Stop()
	for !isDue() {
		select {
		case <-tick.C:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// workBeside runs the loop in a further worker, which has a context of its own.
func (s *Session) workBeside(ctx context.Context, number int, planner plan.Planner, habits persona.Traits) error {
	fresh, err := s.newContext(ctx, s.guard)
	if err != nil {
		return err
	}
	w := s.newWorker(number, fresh)
	w.habits.Traits = habits
	defer func() { _ = w.context.Close() }() // the guard stays on a context that cannot be closed
	_, err = w.loop(ctx, planner)
	return err
}
