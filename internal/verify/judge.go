package verify

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// hearing is the checks that follow one stage, as they read in one scene.
type hearing struct {
	*stage
	facts    fact.Stage
	scene    *fact.Scene
	checks   []script.Check
	readings []fact.Reading
}

func (p *Planner) hear(due []script.Step) hearing {
	h := hearing{stage: &p.stage, facts: p.stage.forFacts(due), scene: p.scene}
	for _, step := range due {
		h.checks, h.readings = append(h.checks, *step.Check), append(h.readings, h.facts.Read(*step.Check, p.scene))
	}
	return h
}

func (h hearing) allHold() bool {
	return !slices.ContainsFunc(h.readings, func(r fact.Reading) bool { return r.Truth != fact.Yes })
}

// isSettled reports whether the checks hold, and there is no need to wait for them to hold better.
func (h hearing) isSettled() bool {
	if !h.allHold() {
		return false
	}
	for i := range h.checks {
		if h.objection(i) != "" {
			return false
		}
	}
	return true
}

// judge decides the checks that follow the actions so far. They must hold together, at one moment.
func (p *Planner) judge(ctx context.Context, due []script.Step) error {
	if len(due) == 0 {
		return nil
	}
	var h hearing
	err := p.await(ctx, due[0].String(), p.options.Patience, func() bool {
		h = p.hear(due)
		return h.isSettled()
	})
	if err == nil && p.trouble.fault+p.trouble.held == "" {
		h, err = p.lookThrough(ctx, due, h)
	}
	if err == nil {
		err = p.rule(ctx, h)
	}
	if err == nil {
		err = p.outlastTimers(ctx, due, h)
	}
	p.judged += len(due)
	p.beginStage()
	return err
}

// lookThrough scrolls through the page for what the checks miss, and for what they say is not there.
func (p *Planner) lookThrough(ctx context.Context, due []script.Step, h hearing) (hearing, error) {
	if !h.allHold() && slices.ContainsFunc(h.checks,
		func(check script.Check) bool { return !check.Not && check.Kind.IsOnPage() || check.In.Name != "" }) {
		var there hearing
		_, err := p.tour(ctx, due[0].String(), func() bool {
			there = p.hear(due)
			return there.allHold()
		})
		h = there
		if err != nil {
			return h, err
		}
	}
	var absences []int
	for i, reading := range h.readings {
		if reading.Absence && h.checks[i].Kind.IsOnPage() {
			absences = append(absences, i)
		}
	}
	if len(absences) == 0 || !h.allHold() {
		return h, nil
	}
	complete, err := p.tour(ctx, "what should not be there", func() bool {
		for _, i := range absences {
			if reading := h.facts.Read(h.checks[i], p.scene); reading.Truth == fact.No {
				h.readings[i] = reading
			}
		}
		return !h.allHold()
	})
	for _, i := range absences {
		if !complete && h.facts.Read(h.checks[i], h.first).Truth != fact.No {
			h.readings[i] = fact.Reading{Evidence: h.readings[i].Evidence + ", but the page goes on further than was scrolled"}
		}
	}
	return h, err
}

// outlastTimers lets the page's pending work run, since it may take a success back. A toast that merely leaves does not.
func (p *Planner) outlastTimers(ctx context.Context, due []script.Step, passed hearing) error {
	isLast := p.judged+len(due) == len(p.checks)-1
	if !p.scene.Page.Pending || !isLast && p.scene.OffersInMessage() {
		return nil
	}
	if err := p.wait(ctx, "the page's timers"); err != nil {
		return err
	}
	later, overturned := p.hear(due), false
	for i, reading := range later.readings {
		if reading.Truth == fact.No && (later.checks[i].Kind != script.Text || later.checks[i].Not || p.scene.HasNewError(passed.scene)) &&
			p.scene.Route() == passed.scene.Route() {
			overturned = true
		}
	}
	if !overturned {
		return nil
	}
	return p.rule(ctx, later)
}

// rule records what became of each check, and gives a halt unless all passed.
func (p *Planner) rule(ctx context.Context, h hearing) error {
	ended := halt{outcome: journal.OutcomePassed}
	for i, check := range h.checks {
		outcome, evidence := h.outcome(i)
		if p.trouble.held != "" {
			outcome = journal.OutcomeUndecided
		}
		if err := p.record(ctx, p.judged+i, outcome, evidence); err != nil {
			return err
		}
		if ended.outcome != journal.OutcomeFailed && outcome == journal.OutcomeFailed {
			ended = halt{outcome, fmt.Sprintf("Check %d, `%s`, does not hold. %s", p.judged+i+1, check, sentence(evidence))}
		} else if ended.outcome == journal.OutcomePassed && outcome == journal.OutcomeUndecided {
			ended = halt{outcome, fmt.Sprintf("Check %d, `%s`, cannot be decided. %s", p.judged+i+1, check, sentence(evidence))}
		}
	}
	if ended.outcome == journal.OutcomePassed {
		return nil
	}
	return ended
}

func (h hearing) outcome(i int) (journal.Outcome, string) {
	reading := h.readings[i]
	var doubt string
	switch reading.Truth {
	case fact.Yes:
		doubt = h.objection(i)
		if doubt == "" {
			return journal.OutcomePassed, reading.Evidence
		}
	case fact.No:
		doubt = h.excuse(i)
		if doubt == "" {
			return journal.OutcomeFailed, reading.Evidence
		}
	default:
		return journal.OutcomeUndecided, reading.Evidence
	}
	return journal.OutcomeUndecided, reading.Evidence + ". " + sentence(doubt)
}

// excuse says why a check that does not hold may be no fault of the app, or is empty.
func (h hearing) excuse(i int) string {
	if h.checks[i].Loose {
		return "the instructions do not give these exact words; quote what the page should show"
	}
	if h.isMadeUp && h.scene.HasNewError(h.first) {
		return "the app may have refused a value that peruse made up; type that one in a step of its own"
	}
	for _, event := range h.scene.Events {
		if event.Kind == page.OutOfScope {
			return fmt.Sprintf("the app tried to open %s, which is outside the scope; --allow-host widens it", event.URL)
		}
	}
	return h.doubt
}

// objection says why a check that holds proves nothing, or is empty.
func (h hearing) objection(i int) string {
	check := h.checks[i]
	cause := h.cause(h.facts, check)
	switch {
	case cause >= 0 && !h.deeds[cause].asked:
		return fmt.Sprintf("that came from `%s`, which the instructions do not ask for", h.deeds[cause].action)
	case cause < 0 && check.MustTurn, h.allHold() && !h.isTelling():
		return `that was so before the action too, so it does not show that the action worked; ` +
			`start from fresh data, expect something that changes, or say "still"`
	case h.leftBy(i) != "":
		return fmt.Sprintf("the file %s has entered that too, and may have left it there; use other values, or add --reset-command", h.leftBy(i))
	case h.readings[i].Absence && !h.isRightPage(i):
		return "the app has moved to another page, where that may always be so; also expect something that the page does show"
	}
	return h.refusedWrite()
}

// isTelling reports whether the checks could have told a working app from one that ignored the actions.
func (h hearing) isTelling() bool {
	loaded := h.endsInLoad()
	if loaded && !slices.ContainsFunc(h.deeds, func(done deed) bool { return !done.loads() && !done.onlyLooks() }) {
		return true
	}
	for _, check := range h.checks {
		// What a reload shows may be left from an earlier run.
		if loaded && h.facts.Read(check, h.startOfWork()).Truth != fact.Yes || !loaded && h.cause(h.facts, check) >= 0 {
			return true
		}
	}
	// "No error" says something once the app has answered the action at all.
	last := h.last()
	answered := last.before.DiffersFrom(last.after)
	return !slices.ContainsFunc(h.checks, func(check script.Check) bool {
		return (!check.Still || h.sets(check)) &&
			(!check.Not || !answered || check.Kind != script.Error && !slices.ContainsFunc(check.Texts, fact.SoundsLikeFailure))
	})
}

// isRightPage reports whether an absence was found where the thing would have been.
func (h hearing) isRightPage(i int) bool {
	if h.endsInLoad() || h.scene.Route() == h.first.Route() || h.checks[i].In.Name != "" || !h.checks[i].Kind.IsOnPage() {
		return true
	}
	for _, done := range h.deeds {
		if done.before.Route() == h.scene.Route() && h.facts.Read(h.checks[i], done.before).Truth == fact.No {
			return true
		}
	}
	// A link that was asked for leads where it should, unless it was turned aside.
	if last := h.last(); last.asked && last.control.Href == h.scene.Page.URL {
		return true
	}
	return slices.ContainsFunc(h.checks, func(check script.Check) bool { return !check.Not && check.Kind != script.Count })
}

// refusedWrite finds a write that the server turned down while the page made nothing of it.
func (h hearing) refusedWrite() string {
	wantsRefusal := slices.ContainsFunc(h.checks, func(check script.Check) bool {
		return check.Kind == script.Request && check.Number != "" ||
			!check.Not && (check.Kind == script.Error || slices.ContainsFunc(check.Texts, fact.SoundsLikeFailure))
	})
	for _, event := range h.scene.Events {
		if wantsRefusal || event.Kind != page.HTTPError || event.Method == http.MethodGet ||
			event.ThirdParty || event.Status >= http.StatusInternalServerError {
			continue
		}
		retried := slices.ContainsFunc(h.scene.Answers, func(answer page.Answer) bool {
			return answer.Method == event.Method && answer.URL == event.URL && answer.Status < http.StatusBadRequest
		})
		if !retried {
			return fmt.Sprintf("the server answered %s %s with %d; if it should, add a check such as: expect request %[1]s /path answered %[3]d",
				event.Method, event.URL, event.Status)
		}
	}
	return ""
}
