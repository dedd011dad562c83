package recheck

import (
	"cmp"
	"context"

	"github.com/peruse/peruse/internal/play"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// Options connect a Planner to its run.
type Options struct {
	// Run describes the run that replays.
	Run journal.Start
	// Seen reports whether the run has already found a finding by itself.
	Seen func(id string) bool
	// Blind says why the run's checks could not raise a finding, or gives "".
	Blind func(journal.Finding) string
	// Flow, if the run may write, gives the probe that repeats a finding's Experiment and tells its fate.
	Flow func(finding journal.Finding, tell func(journal.Fate, string)) plan.Probe
	// Record takes each fate.
	Record func(journal.Recheck) error
}

// Planner is the plan.Planner that goes through a baseline.
type Planner struct {
	options Options
	known   map[string]bool
	due     []journal.Finding
	// attempt is the replay under way of due[0], and clear counts those that went well without raising it.
	attempt *attempt
	clear   int
	// redone is set once one has been begun again after a setback.
	redone bool
	// probing repeats the Experiment of due[0], which sets fate and reason.
	probing *plan.Probing
	fate    journal.Fate
	reason  string
}

// NewPlanner returns a planner for the findings of the baseline that are due.
func NewPlanner(baseline *Baseline, options Options) *Planner {
	known := map[string]bool{}
	for _, finding := range baseline.Findings {
		known[finding.ID] = true
	}
	return &Planner{options: options, known: known, due: baseline.Due()}
}

// Name implements plan.Planner.
func (*Planner) Name() string { return string(plan.ByScript) }

// Next implements plan.Planner.
func (p *Planner) Next(ctx context.Context, turn plan.Turn) (plan.Choice, error) {
	for len(p.due) > 0 {
		choice, fate, reason := p.advance(ctx, turn)
		if fate == "" {
			choice.Untried = len(p.due) - 1
			return choice, nil
		}
		if err := p.options.Record(journal.Recheck{Known: p.due[0].Known(), Fate: fate, Reason: reason}); err != nil {
			return plan.Choice{}, err
		}
		p.due, p.attempt, p.clear, p.redone = p.due[1:], nil, 0, false
	}
	return plan.Choice{Stop: journal.Completed}, nil
}

// advance gives the next action for the first finding that is due, or else its fate.
func (p *Planner) advance(ctx context.Context, turn plan.Turn) (_ plan.Choice, _ journal.Fate, reason string) {
	finding := &p.due[0]
	if finding.Experiment != nil {
		return p.experiment(ctx, turn)
	}
	if p.attempt != nil && turn.Restarted && turn.Setback != plan.LoginLost && !p.redone {
		p.attempt, p.redone = nil, true
	}
	if a := p.attempt; a != nil {
		if a.learn(turn, p.known) {
			return plan.Choice{}, journal.StillThere, ""
		}
		if choice, more := a.next(turn.Page); more {
			return choice, "", ""
		}
		doubt, unfair := a.doubt(turn.Page), unfairness(finding, &p.options.Run)
		if doubt != "" && unfair != "" { // a missing login, say, is why the steps do not fit
			doubt += ", and " + unfair
		}
		if reason := cmp.Or(doubt, unfair, p.options.Blind(*finding)); reason != "" {
			return plan.Choice{}, journal.Unreachable, reason
		}
		p.clear++
		if p.clear >= replaysToClear(finding) {
			return plan.Choice{}, journal.Fixed, ""
		}
	}
	if p.options.Seen(finding.ID) {
		return plan.Choice{}, journal.StillThere, ""
	}
	if len(finding.Actions) == 0 || finding.Actions[0].Kind != page.Navigate {
		return plan.Choice{}, journal.Unreachable, "it was saved without steps that can be replayed"
	}
	if reason := p.options.Blind(*finding); reason != "" {
		return plan.Choice{}, journal.Unreachable, reason
	}
	p.attempt = &attempt{finding: finding, player: play.New(finding.Actions, play.Options{Loose: true})}
	choice, _ := p.attempt.next(turn.Page)
	return choice, "", ""
}

// experiment is advance for a finding that needs records of peruse's own.
func (p *Planner) experiment(ctx context.Context, turn plan.Turn) (_ plan.Choice, _ journal.Fate, reason string) {
	switch finding := p.due[0]; {
	case p.probing != nil:
	case p.options.Seen(finding.ID):
		return plan.Choice{}, journal.StillThere, ""
	case p.options.Flow == nil || len(finding.Actions) == 0:
		return plan.Choice{}, journal.Unreachable, "it needs records of peruse's own; add --writes own"
	default:
		p.probing = p.options.Flow(finding, func(fate journal.Fate, reason string) { p.fate, p.reason = fate, reason }).Begin()
	}
	if choice, more, _ := p.probing.Next(ctx, turn); more { // its error is in the reason
		return choice, "", ""
	}
	p.probing = nil
	return plan.Choice{}, p.fate, p.reason
}

// replaysToClear is how often a finding must stay away: for a flaky one, until
// chance would explain that less than once in a hundred.
func replaysToClear(finding *journal.Finding) int {
	const steady, most = 2, 25
	hits, tries := finding.Replays.Hits, finding.Replays.Tries
	if hits == tries {
		return steady
	}
	replays := 0
	for chance := 1.0; chance > 0.01 && replays < most; replays++ {
		chance *= 1 - float64(hits)/float64(tries+2) // few replays overrate how often it shows
	}
	return replays
}
