package explore

import (
	"context"
	"slices"

	"github.com/peruse/peruse/session/plan"
)

func (s *screen) addProbes(probes []plan.Probe) {
	for _, probe := range probes {
		key := "probe " + probe.Key
		s.add(offer{class: probing, key: key, sameKey: key, alikeKey: key, scope: s.scope, probe: &probe})
	}
}

// continueProbe runs the probe as far as its next action, without the lock: it may read the page.
func (e *Explorer) continueProbe(ctx context.Context, turn plan.Turn) (plan.Choice, bool) {
	g, t := e.graph, e.task
	g.mu.Unlock()
	choice, more, err := e.probing.Next(ctx, turn)
	g.mu.Lock()
	if more {
		return choice, true
	}
	if err != nil {
		g.giveUp(t, unusable)
	}
	g.saver.noteTried(t, false)
	g.recall.noteTask(t, hasPaid)
	g.finish(t)
	e.putDown()
	return plan.Choice{}, false
}

// isInFlow reports whether the explorer is at work on records of peruse's own, whose pages will soon be gone.
func (e *Explorer) isInFlow() bool { return e.probing != nil && e.task.probe.Writes }

// mightSpoilFlow reports whether a task must wait, since it could write while another explorer reads its records back.
func (g *Graph) mightSpoilFlow(t *task) bool {
	return t.link == nil && t.class != probing && g.options.LetsWrite != nil && g.options.LetsWrite() &&
		slices.ContainsFunc(g.explorers, (*Explorer).isInFlow)
}
