package prove

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
)

// maxPlaces keeps the journal of a large app in proportion.
const maxPlaces = 200

// notReplayed is the doubt that a finding has until its first trial.
const notReplayed = "the run ended before it was replayed"

// Options set up a Prover.
type Options struct {
	Replay Replayer
	// Record writes to the journal. Calls to it do not overlap.
	Record func(journal.Record) error
	// CanReset is set if the stage can start from clean data.
	CanReset bool
	// Resumable has suspicions recorded too, for Prover.Recall.
	Resumable bool
	// IsRushed, if set, has trifles, and the shortening of what has been replayed once, wait
	// while it reports true. It must not wait for the prover.
	IsRushed func() bool
	// Pool, if set, is shared with the provers of a group.
	Pool *Pool
	// Log, if set, is told why a suspicion came to nothing.
	Log *slog.Logger
}

// Prover keeps one finding for each cause, and has each replayed. It is safe for concurrent use.
type Prover struct {
	options Options

	mu      sync.Mutex
	causes  map[string]*cause
	waiting []*cause
	busy    int
	// changed is closed and replaced when there may be new work.
	changed chan struct{}
	// explored is set once no more suspicions will come.
	explored bool
	// isRushed is what Options.IsRushed last said.
	isRushed bool
	// Trifles wait for restUntil, so that they take a small share of the run.
	restUntil time.Time
	// pace is how long a move of a replay has lately taken, its share of the new context included.
	pace time.Duration
	// spare holds what replays for one inquiry have shown of others, by id and route.
	spare map[[2]string]Result
}

// cause is all that is known of one finding's id. Its inquiry belongs to
// whoever took it from Prover.waiting, and the rest is guarded by Prover.mu.
type cause struct {
	inquiry *inquiry
	places  []string
	// next is a later sighting, to be followed up if the inquiry comes to nothing.
	next      *inquiry
	occasions int
	// idle is set when the inquiry has come to nothing.
	recorded, idle bool
	// isDoubted is set while each sighting may have followed from a held request.
	isDoubted bool
}

// New returns a prover that knows of nothing yet.
func New(options Options) *Prover {
	const firstGuess = 300 * time.Millisecond
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	return &Prover{options: options, causes: map[string]*cause{},
		changed: make(chan struct{}), pace: firstGuess, spare: map[[2]string]Result{}}
}

// Knows reports whether a suspicion with this id has been raised before.
func (p *Prover) Knows(id string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.causes[id] != nil
}

// Raise takes in a suspicion. A new cause is recorded at once, unless it needs
// proof first, and a known one gains a place. It calls ways only if it needs them.
func (p *Prover) Raise(suspicion check.Suspicion, ways func() Ways) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.causes[suspicion.ID]
	if c == nil {
		c = &cause{inquiry: newInquiry(suspicion, ways()), places: []string{suspicion.URL}, occasions: 1, isDoubted: suspicion.Doubted}
		p.causes[suspicion.ID] = c
		p.enqueue(c)
		return cmp.Or(p.report(c), p.keepOpen(c))
	}
	if suspicion.Doubted && (c.recorded || !c.isDoubted) {
		return nil
	}
	if c.isDoubted && !suspicion.Doubted && !c.recorded { // this sighting is worth more than any before
		c.isDoubted, c.next, c.occasions = false, nil, 0
	}
	if c.next == nil && c.occasions < maxOccasions && !suspicion.Disturbs {
		c.next, c.occasions = newInquiry(suspicion, ways()), c.occasions+1
		if c.idle {
			p.reopen(c)
		}
	}
	if len(c.places) == maxPlaces || slices.Contains(c.places, suspicion.URL) {
		return nil
	}
	c.places = append(c.places, suspicion.URL)
	if !c.recorded {
		return nil
	}
	return p.options.Record(journal.Record{Sighting: &journal.Sighting{Finding: suspicion.ID, URL: suspicion.URL}})
}

// Adopt records a finding that has been proved in another way, unless its cause has been recorded.
func (p *Prover) Adopt(finding journal.Finding) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c := p.causes[finding.ID]; c != nil && !c.idle || c != nil && c.recorded {
		return nil
	}
	finding.Places, finding.Message, finding.Title = []string{finding.URL}, finding.Words(), check.Title(finding)
	p.causes[finding.ID] = &cause{
		inquiry: &inquiry{finding: finding, phase: closed}, places: finding.Places, occasions: maxOccasions, recorded: true,
	}
	return p.options.Record(journal.Record{Finding: &finding})
}

func newInquiry(suspicion check.Suspicion, ways Ways) *inquiry {
	q := &inquiry{finding: suspicion.Finding, needsProof: suspicion.NeedsProof,
		needsRepeat: suspicion.NeedsRepeat, disturbs: suspicion.Disturbs, ways: ways, doubt: notReplayed}
	q.doubted, q.finding.Message = suspicion.Doubted, q.finding.Words()
	q.finding.SetActions(ways.told.actions())
	return q
}

func (p *Prover) reopen(c *cause) {
	c.inquiry, c.next, c.idle = c.next, nil, false
	p.enqueue(c)
}

func (p *Prover) enqueue(c *cause) {
	p.waiting = append(p.waiting, c)
	p.wake()
}

func (p *Prover) wake() {
	close(p.changed)
	p.changed = make(chan struct{})
}

// report records what is now known of a cause.
func (p *Prover) report(c *cause) error {
	q := c.inquiry
	trial := q.trial()
	switch {
	case c.recorded:
		return p.options.Record(journal.Record{Trial: &trial})
	case !q.isReportable():
		return nil
	}
	finding := q.finding
	finding.Apply(trial)
	finding.Places = append([]string{finding.URL},
		slices.DeleteFunc(slices.Clone(c.places), func(place string) bool { return place == finding.URL })...)
	c.recorded = true
	return p.options.Record(journal.Record{Finding: &finding})
}

// Explored says that no more suspicions will come, so that Work can end.
func (p *Prover) Explored() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.explored = true
	p.wake()
}

// HasWork reports whether any replay is waiting or under way.
func (p *Prover) HasWork() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.busy > 0 || len(p.waiting) > 0
}

// Resume undoes Explored and Finish, for a further task.
func (p *Prover) Resume() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.explored = false
	p.waiting = slices.DeleteFunc(p.waiting, func(c *cause) bool { return c.inquiry.phase == closed })
}

// pursue takes a cause through one phase.
func (p *Prover) pursue(ctx context.Context, c *cause) error {
	q, began := c.inquiry, time.Now()
	before := q.trial()
	err := p.options.Pool.advance(ctx, p, q)

	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.wake()
	p.busy--
	if q.canWait() {
		const restPerWork, longestRest = 4, 8 * time.Second
		if until := time.Now().Add(min(restPerWork*time.Since(began), longestRest)); until.After(p.restUntil) {
			p.restUntil = until
		}
	}
	if q.phase == closed && p.options.CanReset && !q.clean && (q.wrote || q.proof() != journal.Reproduced && (!q.needsProof || q.withheld)) {
		q.phase = cleaning
	}
	// Work that was cut short may still have shortened the steps.
	if after := q.trial(); !c.recorded || after.Replays != before.Replays ||
		after.Doubt != before.Doubt || len(after.Actions) != len(before.Actions) || q.clean {
		err = cmp.Or(p.report(c), err)
	}
	if q.phase == closed && !c.recorded {
		p.logDrop(q)
	}
	switch cameToNothing := q.best == nil || !c.recorded; {
	case q.phase != closed:
		p.enqueue(c)
	case cameToNothing && c.next != nil:
		p.reopen(c)
	case cameToNothing:
		c.idle, q.ways = true, Ways{}
		err = cmp.Or(err, p.keepOpen(c))
	default: // it is settled, and no route to it is needed again
		c.next, c.occasions, q.ways = nil, maxOccasions, Ways{}
	}
	return err
}

func (p *Prover) logDrop(q *inquiry) {
	why := q.doubt
	if q.best != nil {
		why = fmt.Sprintf("only %d of %d replays showed it", q.replays.Hits, q.replays.Tries)
	}
	p.options.Log.Debug("suspicion dropped", "what", q.finding.Title, "why", "unproven: "+why, "page", q.finding.URL, "id", q.finding.ID)
}

// play replays a route. Others who wait for the same route share the replay.
func (p *Prover) play(ctx context.Context, q *inquiry, way route, film bool) (route, Result, error) {
	key := way.key()
	script := Script{Actions: way.actions(), Sought: []journal.Finding{q.finding}, Clean: q.clean, StandIn: q.doubted}
	if film {
		script.PictureName = q.finding.ID
	}
	if film && q.clean { // it may come to nothing, and the earlier pictures then stand
		script.PictureName += "-clean"
	}
	p.mu.Lock()
	take, shared := p.spare[[2]string{q.finding.ID, key}]
	delete(p.spare, [2]string{q.finding.ID, key})
	for _, c := range p.waiting {
		_, has := p.spare[[2]string{c.inquiry.finding.ID, key}]
		if other := c.inquiry; !has && !q.clean && !q.disturbs && !other.disturbs &&
			other.doubted == q.doubted && other.phase == confirming && other.ways.first == key {
			script.Sought = append(script.Sought, other.finding)
		}
	}
	p.mu.Unlock()

	if !shared {
		began := time.Now()
		var err error
		if take, err = p.options.Replay(ctx, script); err != nil {
			return nil, take, err
		}
		p.mu.Lock()
		p.pace = (3*p.pace + time.Since(began)/time.Duration(len(way)+1)) / 4
		for _, other := range script.Sought[1:] {
			theirs := take
			theirs.Pictures, theirs.Account = nil, nil
			p.spare[[2]string{other.ID, key}] = theirs
		}
		p.mu.Unlock()
	}
	if moves := take.Raised[q.finding.ID]; moves > 0 {
		return take.Done[:moves], take, nil
	}
	return nil, take, nil
}

// Finish is called when no goroutine works any more. It records the guesses
// that each replay so far has borne out, and lists those that had none, or none whose checks worked.
func (p *Prover) Finish() (untested []journal.Unreached, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.waiting {
		q := c.inquiry
		if !c.recorded && q.proof() != journal.Reproduced {
			p.logDrop(q)
		}
		switch {
		case c.recorded:
		case q.proof() == journal.Reproduced:
			q.phase = closed
			err = cmp.Or(err, p.report(c))
		case q.best != nil || q.doubted:
		case untested == nil:
			untested = []journal.Unreached{{What: "suspected faults", URL: q.finding.URL,
				Reason: "the run ended before they were replayed", Count: 1}}
		default:
			untested[0].Count++
		}
	}
	for _, id := range slices.Sorted(maps.Keys(p.causes)) {
		if c := p.causes[id]; c.idle && !c.recorded && c.inquiry.broken != "" {
			q := c.inquiry
			untested = append(untested,
				journal.Unreached{What: "a suspected fault (" + q.finding.Title + ")", URL: q.finding.URL, Reason: q.doubt, Count: 1})
		}
	}
	return untested, err
}

// Unjudged lists, after Finish, the titles of the errors of which nobody can tell whether they follow from a held request.
func (p *Prover) Unjudged() (titles []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.causes {
		if !c.recorded && c.inquiry.isUnjudged() {
			titles = append(titles, c.inquiry.finding.Title)
		}
	}
	slices.Sort(titles)
	return titles
}
