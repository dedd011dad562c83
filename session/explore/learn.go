package explore

import (
	"net/http"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// learn takes in what the last action led to.
func (e *Explorer) learn(turn plan.Turn) {
	g, current, before, action := e.graph, turn.Page, e.screen, e.chosen.Action
	if action.Kind == "" {
		action = turn.Last.Action
	}
	e.screen = nil
	templates := len(g.app.pagesOf)
	if current != nil && strings.HasPrefix(current.URL, "http") && !e.chosen.IsStale(turn.Last.State, turn.Last.Events) {
		e.screen = g.survey(current, before)
		g.recounts(e.screen)
		e.screen.addProbes(turn.Probes)
	}
	s := e.screen
	if s == nil {
		// What a page from the map throws late must not be taken for the next one's.
		e.isSpoiled = e.isSpoiled || e.chosen.State != "" && current != nil && current.Pending
		e.move.note(action, turn.Last, before, nil, 0)
		return
	}
	isLoaded := before == nil || before.page.Document != current.Document
	e.hasArrived = isLoaded || before.address != s.address
	if isLoaded {
		e.lostRequest = false
	} else if slices.ContainsFunc(turn.Last.Events, isStopped) {
		e.lostRequest = true
	}
	e.wandered++
	if action.Kind == page.Navigate {
		e.wandered = 0
	}
	e.retrace(action, turn.Last, before)
	g.visited(s.address)
	g.recall.dropForbidden(s)
	novel := 0
	if m := e.move; m != nil && m.actions > 0 && (m.setsLanguage || before != nil && s.rewordsApp(before)) {
		e.isSpoiled = true
		if m.class == operating {
			g.ofAlike.of(m.alikeKey).rewordings++
		}
	}
	isRefusedSignIn := e.move != nil && e.move.isSignIn() && s.hasSignIn()
	if isRefusedSignIn && action.Kind != page.Type {
		e.here = routeTo(current.URL) // so that no way back repeats it
	}
	if (current.Status < http.StatusBadRequest || turn.Last.N == 0) &&
		!isRefusedSignIn && !e.isSpoiled && !e.isInFlow() && len(e.here.direct.hops) <= maxHops {
		looks := len(g.ofAlike)
		novel = g.add(s, e.here)
		if e.stroll != nil && len(g.ofAlike) == looks {
			novel = 0 // more rows of a list would keep a stroll going for ever
		}
		hasNews := g.payoff.hasNews(s, turn)
		isNewScreen := len(g.app.pagesOf) > templates && (before == nil || g.app.pageOf(before.address) != g.app.pageOf(s.address))
		if isNewScreen {
			g.recall.noteScreen(s, turn.Last, e.here)
		}
		if m := e.move; m != nil {
			m.hasPaid, m.openedScreen = m.hasPaid || hasNews, m.openedScreen || isNewScreen
		}
	}
	e.move.note(action, turn.Last, before, s, novel)
}

// retrace brings the way to the current screen up to date.
func (e *Explorer) retrace(action page.Action, last journal.Step, before *screen) {
	s, here := e.screen, &e.here
	if before == nil || action.Kind == page.Navigate {
		e.cameFrom, *here = "", routeTo(s.page.URL)
		if t := e.task; t != nil && !last.Failed {
			here.isOwn = t.route.isOwn
			if e.move != nil && e.move.isByAddress && t.route.leftTraces {
				here.around, here.leftTraces = t.route.around.then(t.action, false), true
			}
		}
		return
	}
	isMoved, isLoaded := before.address != s.address, before.page.Document != s.page.Document
	leftTraces := before.page.Traces != s.page.Traces
	e.hasStored = e.hasStored || before.page.Traces.Stored != s.page.Traces.Stored
	here.wasHeld, here.isDamaged = slices.ContainsFunc(last.Events, isStopped), e.lostRequest
	if !last.Changed && !leftTraces && !here.wasHeld && (last.Failed || action.Kind != page.Type) {
		return
	}
	continues := e.move != nil && e.move.isOnRoute
	if e.move != nil {
		e.move.isOnRoute = true
	}
	here.direct, here.walked = here.direct.then(action, continues), here.walked.onward(action, continues)
	if isBackAndForth := e.move != nil && e.move.isOver && e.move.moved; !isBackAndForth {
		here.around = here.around.then(action, continues)
	}
	here.leftTraces = here.leftTraces || leftTraces && !isLoaded || isLoaded && action.On.Locator != nil && action.On.Locator.Role != "link"
	if !isMoved {
		if !isLoaded && !leftTraces && action.Kind != page.Type && (e.move == nil || e.move.filler == nil) {
			e.graph.app.exits.add(before.state, exit{action, s.state})
		}
		return
	}
	e.cameFrom = ""
	if !isLoaded && action.Kind == page.Click {
		e.cameFrom = before.address
		if entry, _ := before.page.TargetOf(action); entry.InMenu && urlshape.Screen(before.address) != urlshape.Screen(s.address) {
			e.graph.app.entries[urlshape.Screen(s.address)] = detached(action)
		}
	}
	here.direct = (path{address: s.page.URL})
	if isLoaded && !here.leftTraces || len(here.around.hops) > maxHops {
		here.around, here.leftTraces = here.direct, false
	}
	if len(here.walked.hops) > 2*maxHops { // a chain of links has no end, and each route would hold all of it
		here.walked = path{here.around.address, slices.Clip(here.around.hops)}
	}
}

func (s *screen) hasSignIn() bool {
	return slices.ContainsFunc(s.offers, offer.isSignIn)
}

func (o offer) isSignIn() bool { return o.form != nil && o.form.Purpose == form.SignIn }

func (o offer) isOnOwnData() bool { return o.control != nil && form.IsMadeUp(o.control.Row) }
