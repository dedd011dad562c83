package prove

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/peruse/peruse/session/journal"
)

// Work proves until nothing is left and Explored has been called. Several
// goroutines may work at once.
func (p *Prover) Work(ctx context.Context) error {
	const whileRushed = time.Second
	defer p.options.Pool.leave(p)
	for {
		isRushed, settled := p.options.IsRushed != nil && p.options.IsRushed(), p.options.Pool.changes()
		p.mu.Lock()
		rest := time.Until(p.restUntil)
		if p.isRushed = isRushed; isRushed {
			rest = max(rest, whileRushed)
		}
		c, changed := p.take(p.explored || rest <= 0 && p.busy == 0), p.changed
		finished := c == nil && p.explored && p.busy == 0 && len(p.waiting) == 0
		p.mu.Unlock()
		switch {
		case finished:
			return nil
		case c != nil:
			if err := p.pursue(ctx, c); err != nil {
				return err
			}
			continue
		case rest <= 0:
			rest = time.Hour
		}
		select {
		case <-changed:
		case <-settled:
		case <-time.After(rest):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Help does one piece of the work that is waiting, if the work would otherwise
// not be done in the time left of the whole. It reports whether it did. Proof
// takes over at most the last third of a run, and for trifles the last eighth.
func (p *Prover) Help(ctx context.Context, left, whole time.Duration) (bool, error) {
	var c *cause
	p.mu.Lock()
	if trifles := left < whole/8; left < whole/3 && p.backlog(trifles) > left {
		c = p.take(trifles)
	}
	p.mu.Unlock()
	if c == nil {
		return false, nil
	}
	return true, p.pursue(ctx, c)
}

// backlog estimates how long the work that waits would take.
func (p *Prover) backlog(trifles bool) time.Duration {
	moves, shared := 0, map[string]bool{}
	for _, c := range p.waiting {
		q := c.inquiry
		n := cmp.Or(len(q.best), len(q.ways.told)) + 1 // a new context costs about one move
		switch {
		case q.canWait() && (!trifles || shared[q.ways.first]):
		case q.canWait():
			moves, shared[q.ways.first] = moves+n, true
		case q.phase <= shrinking:
			moves += n*n/2 + n*steadyReplays
		default:
			moves += n * steadyReplays
		}
	}
	return time.Duration(moves) * p.pace
}

// take removes the most pressing cause from those that wait, or gives nil.
func (p *Prover) take(trifles bool) *cause {
	var best *cause
	for _, c := range p.waiting {
		q := c.inquiry
		if _, isFree := p.spare[[2]string{q.finding.ID, q.ways.first}]; isFree && q.phase == confirming || q.needsNoReplay() {
			best = c
			break
		}
		switch {
		case q.phase == cleaning && (!p.explored || p.busy > 0), q.canWait() && !trifles, p.options.Pool.isOthers(q, p):
		case p.isRushed && !p.explored && c.recorded && q.phase > confirming: // it has been shown, and replayed once
		case best == nil || q.precedes(best.inquiry):
			best = c
		}
	}
	if best != nil {
		p.waiting = slices.DeleteFunc(p.waiting, func(c *cause) bool { return c == best })
		p.busy++
		p.options.Pool.claim(best.inquiry, p)
	}
	return best
}

// needsNoReplay reports whether the next phase is a formality.
func (q *inquiry) needsNoReplay() bool {
	return q.phase == shrinking && len(q.best) == 1 || q.phase == repeating && q.replays.Tries >= q.wantedReplays()
}

func (q *inquiry) precedes(other *inquiry) bool {
	return cmp.Or(q.urgency()-other.urgency(),
		q.finding.Severity.Rank()-other.finding.Severity.Rank(), len(q.ways.told)-len(other.ways.told)) < 0
}

// urgency is lower for what a reader of the report would miss more: the short
// steps of a crash come before the first replay of a trifle.
func (q *inquiry) urgency() int {
	const last = 9
	byPhase := [...]int{0, 2, 5}
	switch {
	case q.phase == cleaning:
		return last
	case q.disturbs:
		byPhase = [...]int{7, 8, 8}
	case q.canWait():
		byPhase = [...]int{4, 7, 8}
	case q.finding.Severity == journal.Minor:
		byPhase = [...]int{1, 3, 6}
	}
	return byPhase[q.phase]
}
