// Package explore is the planner that needs no model. Its explorers share a
// graph of the app's states and a frontier of what has been seen and not yet
// tried, and work through it until nothing is left.
package explore

import (
	"cmp"
	"context"
	"slices"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// maxWandering is how many actions may follow the opening of an address before
// the next task opens one again. That keeps one trial from spoiling the next,
// and a finding's steps quick to shrink.
const maxWandering = 30

// Explorer is the plan.Planner of one worker. With one worker, its choices
// depend only on the seed and on the pages that it is shown.
type Explorer struct {
	graph *Graph
	// screen is nil while the page is not one of the app's.
	screen *screen
	here   route
	// cameFrom is the address that Back would lead to without a load, if known.
	cameFrom string
	wandered int
	// hasArrived is set if the last action opened a page, and reloads counts the times in a row that it was asked for again.
	hasArrived bool
	reloads    int
	// lostRequest is set while the page has lost a request to the guard, and so is not to be trusted.
	lostRequest bool
	// hasStored is set once the context's storage differs from a new one's.
	hasStored bool
	// isSpoiled is set once the whole app has changed in this context, as by another language, in which all that is known looks new.
	isSpoiled bool

	// task is in hand: first the journey to it, then its move, its stroll of many, or its probe.
	task    *task
	journey *journey
	move    *move
	stroll  *stroll
	probing *plan.Probing
	// steps counts those that the task has taken.
	steps   int
	recheck *recheck
	// chosen is the choice under way, or zero if another planner made it.
	chosen plan.Choice

	help                 helper
	hasWaitedAtEnd, left bool
}

// Name implements plan.Planner.
func (e *Explorer) Name() string {
	if e.help.planner != nil {
		return e.help.planner.Name()
	}
	return string(plan.ByExplorer)
}

// Leave hands back the task in hand, so that no other explorer waits for this
// one. It may be called more than once, and Next joins again.
func (e *Explorer) Leave() {
	e.graph.mu.Lock()
	defer e.graph.mu.Unlock()
	e.leave()
}

func (e *Explorer) leave() {
	if e.left {
		return
	}
	e.left = true
	if e.task != nil && e.help.goal == "" && e.stroll == nil {
		e.graph.push(e.task)
	}
	e.putDown()
	e.graph.busy--
	e.graph.wake()
}

// startOver hands back a move that has lost its page midway, as a half-filled form does, once.
func (e *Explorer) startOver() {
	if t := e.task; t != nil && e.help.goal == "" && e.stroll == nil && !t.wasSetBack && (e.move == nil || !e.move.isByAddress) {
		t.wasSetBack = true
		e.graph.push(t)
		e.putDown()
	}
}

func (e *Explorer) putDown() {
	if e.probing != nil {
		e.probing.Stop()
		e.probing = nil
	}
	e.task, e.journey, e.move, e.stroll, e.help.planner, e.help.goal = nil, nil, nil, nil, nil, ""
}

// Watch takes in a step that another planner has chosen, so that what it opens up is explored.
func (e *Explorer) Watch(turn plan.Turn) {
	e.graph.mu.Lock()
	defer e.graph.mu.Unlock()
	e.chosen = plan.Choice{}
	e.learn(turn)
}

// Next implements plan.Planner. It waits while there is nothing to do but another explorer may yet find something.
func (e *Explorer) Next(ctx context.Context, turn plan.Turn) (plan.Choice, error) {
	g := e.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	if e.left {
		e.left, g.busy = false, g.busy+1
	}
	if turn.Restarted {
		e.startOver()
	}
	e.learn(turn)
	choice, err := e.choose(ctx, turn)
	choice.Action, choice.By = detached(choice.Action), cmp.Or(choice.By, plan.ByExplorer)
	if err == nil && ctx.Err() == nil { // the checks of a step that was cut short are not done
		err = g.saver.saveNews()
	}
	if e.isSpoiled && choice.Action.Kind == page.Navigate && choice.Permit == nil {
		choice.Afresh, e.isSpoiled, e.hasStored = true, false, false
	}
	e.chosen = choice
	e.steps++
	g.ranking.noteStep()
	if choice.Model == nil {
		choice.Model, e.help.lastCall = e.help.lastCall, nil
	}
	choice.Untried = len(g.frontier)
	if choice.Stop == "" {
		choice.Progress = g.progress.news()
	}
	if choice.Untried > 0 && g.frontier[0].score > lastResort || len(g.obstacles) > 0 {
		g.wake()
	}
	return choice, err
}

func (e *Explorer) choose(ctx context.Context, turn plan.Turn) (plan.Choice, error) {
	g := e.graph
	if e.reloadsThrottled(turn.Last) {
		return plan.Choice{Action: page.Action{Kind: page.Navigate, Text: turn.Page.URL}, Thought: "it was refused as one request too many"}, nil
	}
	for {
		switch {
		case e.help.planner != nil:
			if choice, err := e.consult(ctx, turn); err != nil || choice.Stop == "" {
				return choice, err
			}
		case e.journey != nil:
			if choice, travelling := e.travel(turn.Page); travelling {
				return choice, nil
			}
		case e.move != nil:
			if action, moving := e.continueMove(turn.Page); moving {
				return plan.Choice{Action: action, Thought: e.move.thought, AnyText: form.IsAnyText(action)}, nil
			}
			e.finishMove()
		case e.stroll != nil:
			e.continueStroll()
		case e.probing != nil:
			if choice, probing := e.continueProbe(ctx, turn); probing {
				return choice, nil
			}
		case e.screen != nil && len(g.options.Entrances) > 0:
			if address := g.nextEntrance(); address != "" {
				return plan.Choice{Action: page.Action{Kind: page.Navigate, Text: address}, Thought: "a page to explore from"}, nil
			}
		default:
			if choice, isChosen, err := e.turnToNext(ctx, turn); isChosen || err != nil {
				return choice, err
			}
		}
	}
}

// turnToNext is for an explorer with nothing in hand. It may only take a task, or wait for one.
func (e *Explorer) turnToNext(ctx context.Context, turn plan.Turn) (_ plan.Choice, isChosen bool, _ error) {
	g := e.graph
	if choice, isChosen := e.fromMap(turn); isChosen {
		return choice, true, nil
	}
	switch {
	case e.takeTask():
	case !e.hasWaitedAtEnd && e.screen != nil:
		e.hasWaitedAtEnd = true
		return plan.Choice{Action: page.Action{Kind: page.Wait}, Thought: "for anything that comes late"}, true, nil
	case g.busy > 1:
		return plan.Choice{}, false, g.await(ctx)
	default:
		e.leave()
		return plan.Choice{Stop: journal.Completed, Thought: g.verdict()}, true, nil
	}
	return plan.Choice{}, false, nil
}

// reloadsThrottled reports whether to ask again for a page that met a 429 as it opened. The guard keeps the pause that the app asked for.
func (e *Explorer) reloadsThrottled(last journal.Step) bool {
	const mostReloads = 3
	i := slices.IndexFunc(last.Events, page.Event.IsThrottled)
	if i < 0 || !e.hasArrived || e.screen == nil {
		e.reloads = 0
		return false
	}
	refusals := e.graph.ofSame.of("429 " + last.Events[i].URL)
	e.reloads++
	refusals.isAvoided = refusals.isAvoided || e.reloads > mostReloads
	if refusals.isAvoided {
		e.reloads = 0
	}
	return !refusals.isAvoided
}

func (e *Explorer) isFresh() bool {
	return e.screen != nil && !e.lostRequest && !e.isSpoiled && e.wandered < maxWandering
}

func (e *Explorer) takeTask() bool {
	g := e.graph
	t, _ := g.best(e)
	if e.takeObstacle(t) {
		return true
	}
	if t == nil || g.mightSpoilFlow(t) {
		return false
	}
	g.remove(t)
	g.ranking.noteTaken(t)
	g.options.Claims.take(t, g)
	e.task, e.steps = t, 0
	if t.place != nil {
		t.place.size = len(t.place.unseen) // what has shown elsewhere is no sign of being back
	}
	o, isHere := e.atHand(t)
	if t.link != nil && !t.isRetried {
		t.link.family.opened++
		g.ranking.linksOpened++
		g.ofSame.of(t.link.namesake).tries++
	}
	g.ranking.effort[t.area]++
	if g.ranking.setsLanguage(t) {
		g.ofSame.of(languageTries).tries++
	}
	switch {
	case t.probe != nil && t.probe.From != "":
		e.probing = t.probe.Begin()
	case e.isSpoiled:
		e.journey = &journey{attempts: []attempt{{path: t.route.around}}}
	case t.link != nil && !t.isRetried &&
		(g.app.isServerRouted() && (!isHere || e.lostRequest || g.app.keepsLinks[e.screen.scope]) || e.screen == nil && t.isPlainLink()):
		// Where the server does the routing, or a page must be loaded anyway, opening a link's address saves the way to the link.
		e.begin(t.offer)
		e.move.isByAddress = true
	case isHere && (e.isFresh() || t.followsHold() || t.link != nil && g.app.isServerRouted()) &&
		!t.isRetried && (t.class != strolling || t.round == 0):
		e.arrive(o)
	default:
		e.journey = e.journeyTo(t)
	}
	return true
}

// isPlainLink reports whether the task's link shows as its page loads, and has no handler that only a click would run.
func (t *task) isPlainLink() bool { return len(t.route.direct.hops) == 0 && t.code() == "" }

// followsHold reports whether the task is a probe that a held request has called for, so that the page need not be whole.
func (t *task) followsHold() bool { return t.class == probing && t.route.wasHeld }

// atHand returns the task's offer as the current screen has it.
func (e *Explorer) atHand(t *task) (offer, bool) {
	if e.screen == nil {
		return offer{}, false
	}
	o, found := e.screen.find(t.goal)
	if found && t.class == filling && t.goal != t.key {
		o = o.with(t.trial)
	}
	return o, found
}

func (e *Explorer) travel(page *page.Page) (plan.Choice, bool) {
	t := e.task
	if t.place != nil && t.place.isBack(e.journey) {
		e.graph.saver.leavePlace(t)
		e.putDown()
		return plan.Choice{}, false
	}
	if o, found := e.atHand(t); found && e.journey.hasBegun {
		e.journey.end()
		e.journey = nil
		t.route.arrivals++
		e.arrive(o)
		return plan.Choice{}, false
	}
	action, afresh, found := e.journey.next(page)
	if !found {
		switch g := e.graph; {
		case e.help.goal != "":
		case !t.isFar && !g.isDispensable(t) && t.class != guessing && t.class != strolling && t.class != returning:
			t.isFar = true // the long ways can wait
			g.push(t)
		default:
			t.route.failures++
			if t.class == guessing {
				g.ofAlike.of(t.alikeKey).withoutNews++
			}
			g.giveUp(t, noWayBack)
		}
		e.putDown()
		return plan.Choice{}, false
	}
	if t.class == strolling {
		e.graph.walks[t.home].idle++
	}
	e.journey.hasBegun, e.hasStored = true, e.hasStored && !afresh
	return plan.Choice{Action: action, Afresh: afresh, Thought: "on the way to " + t.String()}, true
}

func (e *Explorer) arrive(o offer) {
	t := e.task
	// Of all that was done on this page, only what revealed the control belongs to its route.
	if t.address == e.screen.address || t.scope == "" {
		way := t.route
		if t.address == e.screen.address {
			e.here.around, e.here.leftTraces = way.around, way.leftTraces
		}
		e.here.direct.hops = way.direct.hops
	}
	e.here.isOwn = t.route.isOwn || !t.isCommon()
	switch {
	case e.help.goal != "":
		e.help.planner = e.help.PlannerFor(e.help.goal)
	case t.class == strolling:
		e.stroll = &stroll{}
	case t.class == probing:
		e.probing = o.probe.Begin()
	default:
		e.begin(o)
	}
}
