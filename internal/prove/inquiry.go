package prove

import (
	"cmp"
	"context"
	"slices"

	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
)

const (
	// A route that always works is replayed steadyReplays times, and any other mostReplays times.
	steadyReplays, mostReplays = 3, 5
	// maxOccasions is how many sightings of one suspicion are followed up.
	maxOccasions = 3
)

// phase is what is to be done next in an inquiry.
type phase int

const (
	confirming phase = iota
	shrinking
	repeating
	// cleaning waits for the exploring to end, since it resets the app's data.
	cleaning
	closed
)

// inquiry is the work on one suspicion. One goroutine has it at a time.
type inquiry struct {
	finding     journal.Finding
	needsProof  bool
	needsRepeat bool
	disturbs    bool
	// doubted is as in check.Suspicion, and staysDoubted is set once a replay has failed to settle that.
	doubted, staysDoubted bool
	ways                  Ways

	phase phase
	// best is the shortest route known to raise the finding.
	best    route
	replays journal.Replays
	film    []string
	account *journal.Account
	doubt   string
	// cutPatiently is set once the route has been shortened as that of a flaky finding.
	cutPatiently bool
	// wrote is set if best sends a write, and clean while replays start from reset data.
	wrote, clean bool
	// withheld is set if a replay was kept from a write that the run had made.
	withheld bool
	// broken is the Take.Broken of a replay that did not raise the finding.
	broken string
}

// player replays a route for an inquiry, and gives the part of it that raised the finding, if any did.
type player func(ctx context.Context, q *inquiry, way route, film bool) (route, Result, error)

func (q *inquiry) advance(ctx context.Context, play player) error {
	switch q.phase {
	case confirming:
		return q.confirm(ctx, play)
	case shrinking:
		return q.shrink(ctx, play)
	case repeating:
		return q.repeat(ctx, play)
	default:
		return q.tryClean(ctx, play)
	}
}

// confirm looks for any way that raises the finding again.
func (q *inquiry) confirm(ctx context.Context, play player) error {
	tries, doubt := q.ways.all(), ""
	// What was certainly seen and does not come back may depend on chance or timing.
	if q.disturbs {
		tries = tries[:min(len(tries), 2)]
	} else if !q.needsProof {
		tries = append(slices.Clip(tries), q.ways.told, append(slices.Clip(q.ways.told), waiting(q.finding.URL)))
	}
	misses := map[string]int{}
	for i, way := range tries {
		// One action is as short as steps get, and a run may end before it is replayed again.
		raising, take, err := play(ctx, q, way, i == 0 && len(way) <= 2 && !q.canWait())
		if err != nil {
			return err
		}
		if raising != nil {
			q.best, q.wrote, q.replays, q.phase = raising, take.Wrote,
				journal.Replays{Hits: 1, Tries: 1 + max(misses[way.key()], misses[raising.key()])}, shrinking
			q.keepFilm(take)
			return nil
		}
		q.withheld, q.broken = q.withheld || take.Withheld, cmp.Or(q.broken, take.Broken)
		q.staysDoubted = q.staysDoubted || take.Doubted[q.finding.ID]
		misses[way.key()]++
		if way.key() == q.ways.told.key() {
			doubt = take.obstacle()
		}
	}
	if q.broken != "" {
		doubt = "in its replay, " + q.broken
	}
	q.doubt, q.phase = cmp.Or(doubt, "it did not show again in "+journal.Count(len(tries), "replay")), closed
	return nil
}

func (t Result) obstacle() string {
	switch {
	case t.Withheld:
		return "a replay would repeat a write; --reset-command lets it"
	case t.Missed != "":
		return "in a replay, " + t.Missed
	}
	return ""
}

// repeat replays the final route until it is clear how steadily it works.
func (q *inquiry) repeat(ctx context.Context, play player) error {
	const mostVoid = 2
	for void := 0; q.replays.Tries < q.wantedReplays(); {
		wantsFilm := q.film == nil && q.finding.Severity != journal.Info
		raising, take, err := play(ctx, q, q.best, wantsFilm)
		if err != nil {
			return err
		}
		// A replay that could not do the steps, or make the checks, says nothing about the fault.
		if raising == nil && take.Broken != "" {
			void++
			if void > mostVoid {
				break
			}
			continue
		}
		if raising == nil && take.Missed != "" && void < mostVoid {
			void++
			continue
		}
		q.replays.Tries++
		if raising == nil {
			if !q.cutPatiently && !q.needsProof && len(q.best) > 2 {
				q.phase = shrinking
				return nil
			}
			continue
		}
		q.replays.Hits++
		q.keepFilm(take)
	}
	q.phase = closed
	return nil
}

// keepFilm takes the pictures of a replay that has raised the finding, if they show the best route.
func (q *inquiry) keepFilm(take Result) {
	if len(take.Pictures) == len(q.best) && take.Missed == "" {
		q.film, q.account = take.Pictures, take.Account
	}
}

// canWait reports whether the finding can wait for spare time. An app may
// break accessibility rules in a hundred small ways, and trying one out with real keys is slow.
func (q *inquiry) canWait() bool {
	return q.finding.Severity == journal.Info || q.finding.Kind == "a11y" && (q.finding.Severity == journal.Minor || q.disturbs)
}

func (q *inquiry) wantedReplays() int {
	switch {
	case q.replays.Hits < q.replays.Tries || q.cutPatiently:
		return mostReplays
	case q.finding.Severity == journal.Info || q.finding.Kind == "a11y" && len(q.best) == 1:
		return 1 // there are many of these, and markup does not depend on chance
	}
	return steadyReplays
}

// tryClean starts over from reset data. Steps that work from there are better
// than those that need what the run left in the app.
func (q *inquiry) tryClean(ctx context.Context, play player) error {
	again := inquiry{finding: q.finding, needsProof: q.needsProof, doubted: q.doubted, ways: q.ways, clean: true}
	if q.best != nil {
		again.ways.tries = append([]route{q.best}, q.ways.tries...)
	}
	for again.phase != closed {
		if err := again.advance(ctx, play); err != nil {
			return err
		}
	}
	q.phase, q.clean = closed, true
	if again.best != nil && (q.proof() != journal.Reproduced || again.proof() == journal.Reproduced) {
		*q = again
	}
	return nil
}

func (q *inquiry) proof() journal.Proof {
	switch {
	case q.best == nil:
		return journal.Unproven
	case q.replays.Hits < q.replays.Tries:
		return journal.Flaky
	}
	return journal.Reproduced
}

func (q *inquiry) trial() journal.Trial {
	trial := journal.Trial{Finding: q.finding.ID, Proof: q.proof(), Doubt: q.doubt}
	if q.best != nil {
		trial.Replays, trial.Actions, trial.Film, trial.Writes, trial.Doubt = q.replays, q.best.actions(), q.film, q.wrote, ""
	}
	if q.film != nil {
		trial.Account = q.account
	}
	finding := q.finding
	finding.Apply(trial)
	trial.Title = check.Title(finding)
	return trial
}

// isReportable keeps back a guess that has not shown in every one of its replays,
// and what needs a repeat until it has had one, or cannot have.
func (q *inquiry) isReportable() bool {
	if q.needsRepeat && q.best == nil {
		return q.withheld
	}
	return !q.needsProof || q.phase >= cleaning && q.proof() == journal.Reproduced
}

// isUnjudged reports whether it is still open whether the error follows from a held request.
// One that does not show when held calls seem to succeed is known to.
func (q *inquiry) isUnjudged() bool {
	return q.doubted && (q.staysDoubted || q.phase != closed || q.best != nil)
}
