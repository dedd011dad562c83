package flow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// fault is what an experiment has seen: a finding or, if it has a question, a fact that may be meant.
type fault struct {
	journal.Finding
	question string
	rank     int
	// isFinal is set if repeating it could harm a record of the user's.
	isFinal bool
}

// trial is one run of an experiment.
type trial struct {
	experiment
	faults []fault
	routes []string
	why    string
}

func (f *flow) try(e experiment) trial {
	f.faults, f.raised, f.routes = nil, nil, nil
	why := e.run(f)
	for _, raised := range f.raised {
		if !f.tester.options.Knows(raised.ID) {
			raised.Experiment = &journal.Experiment{Opening: f.opening}
			raised.Screenshot, raised.Step = f.writer.Turn().Last.Screenshot, f.writer.Turn().Last.N
			f.faults = append(f.faults, fault{Finding: raised})
		}
	}
	var faults []fault
	for _, seen := range f.faults {
		isMeant, isAnswered := f.tester.options.Answer(seen.ID)
		if isAnswered {
			seen.question = ""
		}
		if len(f.routes) > 0 && seen.Cause == (journal.Cause{}) {
			seen.Cause.Call = f.routes[len(f.routes)-1]
		}
		seen.Experiment.Form, seen.Experiment.Name = f.kind.key, e.name
		if !isMeant && f.err == nil && !slices.ContainsFunc(faults, seen.isLike) {
			faults = append(faults, seen)
		}
	}
	return trial{e, faults, f.routes, why}
}

func (a fault) isLike(b fault) bool { return a.ID == b.ID }

// report notes a fault of the page that shows. Its cause must not depend on the record.
func (f *flow) report(kind, cause string, severity journal.Severity, title, evidence string, symptom *journal.Symptom) *fault {
	seen := fault{Finding: journal.Finding{
		ID: journal.IDOf(kind, f.kind.key, cause), Kind: kind, Severity: severity, Title: title, Evidence: evidence, Symptom: symptom,
		URL: f.kind.address, Step: f.writer.Turn().Last.N, Experiment: &journal.Experiment{Opening: f.opening},
	}}
	if f.err == nil && !f.tester.hasReported(seen.ID) && !slices.ContainsFunc(f.faults, seen.isLike) {
		seen.Screenshot = f.writer.Picture(seen.ID + ".jpg")
	}
	f.giveSteps(&seen.Finding)
	f.faults = append(f.faults, seen)
	return &f.faults[len(f.faults)-1]
}

func (f *flow) reportWrite(cause, title, evidence string, symptom *journal.Symptom) *fault {
	return f.report("write", cause, journal.Major, title, evidence, symptom)
}

// asks makes it a question, whose first sentence is its title.
func (a *fault) asks(rank int, ending string) {
	a.question, a.rank, a.Severity = a.Title+". "+ending, rank, journal.Minor
}

func (t *Tester) hasReported(id string) (has bool) {
	t.locked(func() { has = t.reported[id] })
	return has
}

// repeats is how often an experiment is done again, each time with a fresh record in a fresh context.
const repeats = 2

// prove repeats a trial for as long as a fault shows, and records what is left.
func (f *flow) prove(t trial) {
	var open []fault
	outcome := journal.TestPassed
	for _, seen := range t.faults {
		switch {
		case seen.question != "":
			f.record(seen)
		case f.tester.hasReported(seen.ID):
			outcome = journal.TestFailed
		default:
			open = append(open, seen)
		}
	}
	doubt := ""
	for n := 0; n < repeats && len(open) > 0 && doubt == ""; n++ {
		if n == repeats-1 { // its steps are those that are reported
			f.filmAs = open[0].ID
		}
		open, doubt = f.repeat(t.experiment, open)
		f.filmAs = ""
		if !f.known().isLocal && !f.canDelete() { // each repeat leaves a record
			break
		}
	}
	for _, seen := range open {
		switch {
		case seen.Replays.Hits > 0:
			seen.Proof = journal.Reproduced
		case seen.isFinal:
			seen.Proof, seen.Doubt = journal.Unproven, "it was not replayed, since that might hit a record of yours"
		default:
			t.why = fmt.Sprintf("a fault was suspected (%s), and not replayed: %s", seen.Title, doubt)
			continue
		}
		outcome = journal.TestFailed
		f.record(seen)
	}
	switch {
	case outcome == journal.TestFailed || t.why == "":
	case len(t.routes) > 0 || t.why == notListed:
		outcome = journal.Tried
	default:
		outcome = journal.NotReached
	}
	f.cover(t.part, outcome, t.why)
	f.coverRoutes(t.routes, outcome)
}

// repeat gives the faults that show again or, with the reason, all of them if the experiment could not judge.
func (f *flow) repeat(e experiment, faults []fault) (shown []fault, doubt string) {
	f.cleanUp(f.made)
	f.startOver()
	f.isRepeating = true
	again := f.try(e)
	f.isRepeating = false
	for _, earlier := range faults {
		if seen, found := first(again.faults, earlier.isLike); found {
			seen.Replays = journal.Replays{Hits: earlier.Replays.Hits + 1, Tries: earlier.Replays.Tries + 1}
			shown = append(shown, seen)
		}
	}
	if f.err != nil {
		again.why = "the run ended first"
	}
	if len(shown) == 0 && again.why != "" {
		return faults, again.why
	}
	return shown, ""
}

// startOver has the next experiment begin with nothing, so that its steps stand alone.
func (f *flow) startOver() {
	f.ready, f.unsent, f.actions, f.afresh = nil, nil, nil, true
	f.page, f.content, f.view = &page.Page{}, &page.Content{}, view{}
}

func (f *flow) record(seen fault) {
	t, isNew := f.tester, false
	t.locked(func() { isNew, t.reported[seen.ID] = !t.reported[seen.ID], true })
	switch {
	case !isNew:
	case seen.question == "":
		seen.Writes = true
		f.fail(t.options.Adopt(seen.Finding))
	default:
		f.fail(t.options.Record(journal.Record{Question: &journal.Question{
			ID: seen.ID, Kind: seen.Kind, Text: seen.question, URL: seen.URL, Steps: lastAttempt(seen.Finding),
			Evidence: seen.Evidence, Screenshot: seen.Screenshot, Rank: seen.rank,
		}}))
	}
}

// lastAttempt is for steps that no repeat has shortened.
func lastAttempt(seen journal.Finding) []string {
	const most = 30
	if len(seen.Steps) <= most {
		return seen.Steps
	}
	return slices.Concat(seen.Steps[:min(seen.Experiment.Opening, most)], []string{"…"}, seen.Steps[len(seen.Steps)-most/2:])
}

func (f *flow) fail(err error) { f.err = cmp.Or(f.err, err) }

// cover keeps the most telling outcome of a part's experiments.
func (f *flow) cover(part string, outcome journal.TestOutcome, why string) {
	order := []journal.TestOutcome{"", journal.NotReached, journal.Tried, journal.TestPassed, journal.TestFailed}
	isNews := false
	f.tester.locked(func() {
		isNews = slices.Index(order, outcome) > slices.Index(order, f.kind.outcomes[part]) && (f.err == nil || outcome == journal.TestFailed)
		if isNews {
			f.kind.outcomes[part] = outcome
		}
	})
	if outcome == journal.TestPassed || outcome == journal.TestFailed {
		why = ""
	}
	if isNews {
		f.fail(f.tester.options.Record(journal.Record{Tested: &journal.Tested{Subject: f.kind.name, Part: part, Outcome: outcome, Why: why}}))
	}
}

// coverRoutes blames a fault on the last write of its experiment. Those before it made its records.
func (f *flow) coverRoutes(routes []string, outcome journal.TestOutcome) {
	if len(routes) == 0 || f.err != nil {
		return
	}
	route, t, hadFailed := routes[len(routes)-1], f.tester, false
	t.locked(func() { hadFailed, t.failed[route] = t.failed[route], t.failed[route] || outcome == journal.TestFailed })
	if !hadFailed {
		f.fail(t.options.Record(journal.Record{Tested: &journal.Tested{Subject: route, Outcome: outcome}}))
	}
}
