package prove

import (
	"context"
	"slices"
	"sync"

	"github.com/peruse/peruse/session/journal"
)

// Pool lets the provers of a group share their work. The first to take on a suspicion proves it in full.
// The others wait for that, and then need only one replay of its short steps under their own conditions,
// or none for an error that they have met by those very steps.
// A nil Pool shares nothing.
type Pool struct {
	mu     sync.Mutex
	claims map[string]*claim
	// settled is closed and replaced when a claim ends.
	settled chan struct{}
}

type claim struct {
	// by is nil once it has ended, and proved is then the route that has always worked, if any has.
	by      *Prover
	proved  route
	replays journal.Replays
	wrote   bool
}

// NewPool returns an empty pool.
func NewPool() *Pool { return &Pool{claims: map[string]*claim{}, settled: make(chan struct{})} }

func (p *Pool) locked(work func()) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		work()
	}
}

func (p *Pool) changes() (settled <-chan struct{}) {
	p.locked(func() { settled = p.settled })
	return settled
}

func (p *Pool) claim(q *inquiry, by *Prover) {
	p.locked(func() {
		if p.claims[q.finding.ID] == nil {
			p.claims[q.finding.ID] = &claim{by: by}
		}
	})
}

func (p *Pool) isOthers(q *inquiry, than *Prover) (is bool) {
	p.locked(func() {
		c := p.claims[q.finding.ID]
		is = c != nil && c.by != nil && c.by != than
	})
	return is
}

func (p *Pool) end(c *claim) {
	c.by = nil
	close(p.settled)
	p.settled = make(chan struct{})
}

// leave ends the claims of a prover that has stopped, so that nobody waits for them.
func (p *Pool) leave(by *Prover) {
	p.locked(func() {
		for _, c := range p.claims {
			if c.by == by {
				p.end(c)
			}
		}
	})
}

// advance takes an inquiry through one phase, or through all of them if another prover has shown the way.
func (p *Pool) advance(ctx context.Context, by *Prover, q *inquiry) error {
	var earlier claim
	p.locked(func() { earlier = *p.claims[q.finding.ID] })
	if proved := earlier.proved; proved != nil && q.phase == confirming {
		if !q.needsProof && !q.needsRepeat && !q.doubted && !earlier.wrote && q.ways.first == proved.key() {
			q.best, q.replays, q.phase = proved, earlier.replays, closed
			return nil
		}
		raising, take, err := by.play(ctx, q, slices.Clone(proved), false)
		if raising != nil {
			q.best, q.wrote, q.replays, q.phase = raising, take.Wrote, journal.Replays{Hits: 1, Tries: 1}, closed
		}
		if raising != nil || err != nil {
			return err
		}
	}
	err := q.advance(ctx, by.play)
	p.locked(func() {
		if c := p.claims[q.finding.ID]; c.by == by && q.phase == closed {
			if q.proof() == journal.Reproduced {
				c.proved, c.replays, c.wrote = q.best, q.replays, q.wrote
			}
			p.end(c)
		}
	})
	return err
}
