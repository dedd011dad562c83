package explore

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// How often a repeating offer is done: more than a year of months, and a few screens of an endless list,
// and the parts of a long page that are drawn as they come into view.
const mostRepeats, mostScrolls, mostTourStops = 13, 4, 25

// move is the trying of one offer, and what has come of it so far.
type move struct {
	offer
	filler  *form.Filler
	thought string
	// isByAddress is set when a link's address is opened instead of the link clicked.
	isByAddress bool
	// isOnRoute is set once an action of the move has been added to the route.
	isOnRoute bool
	// encores are done after the offer itself, once that is over.
	encores           []page.Action
	isOver, hasWaited bool
	// hasToured is set once it has scrolled through all of the page.
	hasToured bool

	actions, discovered int
	// changed is set by any action, and lastChanged by the latest.
	changed, lastChanged bool
	// hasPaid is set once it has shown anything that payoff takes for news, and openedScreen if that was a kind of page.
	hasPaid, openedScreen bool
	// reacted is set once the app has answered with more than the content of a field.
	reacted bool
	// loaded is set for a new document, and moved for a new address.
	loaded, moved bool
	// from is the scope in which it began.
	from string
	// stored and sent say what it has left behind.
	stored, sent bool
	// failure is why the offer's own action could not be done.
	failure                  string
	events                   []page.Event
	isSlow                   bool
	waitedInVain, waitedLong bool
}

func (e *Explorer) begin(o offer) {
	e.move = (&move{offer: o})
	if e.screen != nil {
		e.move.from = e.screen.scope
	}
	if o.form == nil {
		return
	}
	e.move.filler, e.move.thought = o.form.Fill(o.trial, e.graph.notesOf(o, e.screen.page)), o.trial.Name
}

// note takes in one of the move's actions. The move, and either screen, may be nil.
func (m *move) note(action page.Action, last journal.Step, before, after *screen, novel int) {
	const slowMS = 3000
	if m == nil || m.actions == 0 {
		return
	}
	m.discovered += novel
	m.events = append(m.events, last.Events...)
	m.changed, m.lastChanged = m.changed || last.Changed, last.Changed
	m.hasToured = last.Result == page.ScrolledThrough
	if action.Kind == page.Wait {
		m.waitedInVain, m.waitedLong = novel == 0 && len(last.Events) == 0, last.TookMS > slowMS/2
	} else {
		m.isSlow = m.isSlow || last.TookMS > slowMS && !last.Changed
	}
	if last.Failed && m.failure == "" && !m.isOver && (m.actions == 1 || m.filler != nil && action.Kind == page.Click) {
		m.failure = last.Result
	}
	if before == nil || after == nil {
		m.loaded = true
		return
	}
	if !m.isOver {
		m.loaded = m.loaded || before.page.Document != after.page.Document
		m.moved = m.moved || before.address != after.address
	}
	m.reacted = m.reacted || before.page.Text != after.page.Text || before.state != after.state || len(after.page.Notices)+len(last.Events) > 0
	m.stored = m.stored || before.page.Traces.Stored != after.page.Traces.Stored
	m.sent = m.sent || before.page.Traces.Sent < after.page.Traces.Sent
}

// continueMove returns the move's next action, or false when it is over.
func (e *Explorer) continueMove(current *page.Page) (action page.Action, found bool) {
	m := e.move
	if m.actions > 0 && e.screen == nil {
		return action, false
	}
	if !m.isOver {
		action, found = e.ownAction(current)
	}
	if !found && e.shouldWait(current) {
		action, found = page.Action{Kind: page.Wait}, true
		m.hasWaited, m.thought = true, "a timer is running"
	}
	if !found && !m.isOver {
		m.isOver = true
		m.encores, m.thought = e.encoresOf(m)
	}
	if !found && len(m.encores) > 0 && canDo(m.encores[0], current) {
		action, found, m.encores = m.encores[0], true, m.encores[1:]
	}
	if found {
		m.actions++
	}
	return action, found
}

func (e *Explorer) ownAction(current *page.Page) (page.Action, bool) {
	m := e.move
	switch {
	case m.hasWaited || m.failure != "":
		return page.Action{}, false
	case m.filler != nil:
		if slices.ContainsFunc(m.events, isStopped) {
			return page.Action{}, false // its complaints would be about the lost request
		}
		return m.filler.Next(current)
	case m.isByAddress:
		return page.Action{Kind: page.Navigate, Text: e.task.link.address}, m.actions == 0
	case m.actions == 0:
		return m.action, true
	case e.task.link != nil && m.isRoutedByServer():
		m.isByAddress, m.thought = true, "its click was held"
		return page.Action{Kind: page.Navigate, Text: e.task.link.address}, true
	case m.action.IsTour():
		return page.Action{Kind: page.Scroll, Text: page.Onward}, !m.hasToured && !m.loaded && m.actions < mostTourStops
	case m.class != repeating || !m.lastChanged || m.loaded || m.hasFailed():
		return page.Action{}, false
	case m.action.Kind == page.Scroll:
		return m.action, m.actions < mostScrolls && current.Below > 0
	}
	m.thought = "and again"
	return m.action, m.actions < mostRepeats && canDo(m.action, current)
}

// isRoutedByServer reports whether a link's click asked for its page by a request that was held. A link
// that posts to its own address, or from outside a menu, may be an order that its address would carry out.
func (m *move) isRoutedByServer() bool {
	return !m.loaded && slices.ContainsFunc(m.events, func(event page.Event) bool {
		return event.IsHeld() && (event.Method == guard.SocketMethod || m.control.InMenu && !strings.HasPrefix(m.control.Href, event.URL))
	})
}

// shouldWait lets a timer that the move has set run out, unless such waits have come to nothing here.
func (e *Explorer) shouldWait(page *page.Page) bool {
	const mostIdle = 4
	m := e.move
	if !page.Pending || m.hasWaited || m.isOver || m.failure != "" || e.lostRequest || e.graph.idleWaits[e.screen.template] >= mostIdle {
		return false
	}
	// Where waits take real time, those after each load would use up the run. A cover may be a splash screen.
	if t := e.task; t.link != nil {
		return page.Cover != nil || t.link.standsOut && e.graph.ofSame.of(slowWaits).tries < mostIdle/2
	}
	return e.graph.ofSame.of(m.sameKey).tries == 0 || e.stroll == nil && m.class == operating
}

// encoresOf is what a person may well do next: the same again, or back and forth through the history.
func (e *Explorer) encoresOf(m *move) (actions []page.Action, thought string) {
	const crowded = 500
	g, t, mostHistories := e.graph, e.task, 12
	if g.ranking.isOpeningScreens() {
		mostHistories = 3
	}
	switch {
	case e.stroll != nil || m.hasFailed() || m.loaded || t.isHarmful || e.isSpoiled:
	case m.moved && m.action.Kind == page.Click && (t.link == nil && e.screen.scope != m.from ||
		t.link != nil && t.link.family.opened == 1) && g.ofSame.of(historyTries).tries < mostHistories:
		g.ofSame.of(historyTries).tries++
		return []page.Action{{Kind: page.Back}, {Kind: page.Forward}}, "back and forth"
	case m.class == operating && m.action.Kind == page.Click && m.changed &&
		!m.moved && !m.sent && m.discovered == 0 && !m.isSpare && !m.isCommon() &&
		(len(g.frontier) < crowded || m.control.Type == "checkbox") && g.ofAlike.of(m.alikeKey).withoutNews < 2 &&
		g.ofSame.of(m.sameKey).tries == 0 && m.control.Role != "radio" && m.control.Role != "tab":
		// This also undoes most toggles, which leaves the page as the next task expects it.
		return []page.Action{m.action}, "once more"
	}
	return nil, ""
}

// hasFailed reports whether the move could not be done, was stopped, or made the app fail.
func (m *move) hasFailed() bool {
	return m.failure != "" || slices.ContainsFunc(m.events, func(event page.Event) bool {
		return isStopped(event) || event.Kind == page.Crash || event.Kind == page.Flood || !m.loaded && !m.moved && !event.ThirdParty &&
			(event.Kind == page.Exception || event.Kind == page.ConsoleError || event.Kind == page.HTTPError)
	})
}

// finishMove records what came of the move.
func (e *Explorer) finishMove() {
	g, m, t := e.graph, e.move, e.task
	e.move = nil
	if m.waitedInVain && e.screen != nil {
		g.idleWaits[e.screen.template]++
		if m.waitedLong {
			g.ofSame.of(slowWaits).tries++
		}
	}
	twin := g.ofSame.of(m.sameKey)
	isNews := m.discovered > 0 || m.hasFailed() && m.failure == "" && !twin.isAvoided && !slices.ContainsFunc(m.events, isStopped)
	if e.stroll == nil && e.wantsRetry(m) {
		t.isRetried = true
		g.push(t)
		e.putDown()
		return
	}
	if e.stroll == nil && e.wasKept(m) {
		g.app.keepsLinks[m.from] = true
		t.link.family.opened--
		g.push(t)
		e.putDown()
		return
	}
	m.hasPaid = m.hasPaid || m.failure == "" && g.ranking.hasUnrunCode(m.offer)
	twin.tries++
	g.ranking.noteCode(m)
	twin.changed, twin.sent = twin.changed || m.changed || m.stored, twin.sent || m.sent
	twin.isAvoided = twin.isAvoided || m.hasFailed() && m.failure == "" || m.isSlow || e.isSpoiled
	if e.stroll != nil {
		e.stroll.note(m, isNews)
		g.walks[t.home].idle += max(1, m.actions)
		g.strolled += max(1, m.actions)
		return
	}
	look := g.ofAlike.of(m.alikeKey)
	look.tries, look.withoutNews = look.tries+1, look.withoutNews+1
	if isNews {
		look.withoutNews = 0
	}
	if m.openedScreen && t.link == nil && !look.opensScreens {
		look.opensScreens = true
		g.rerank()
	}
	e.notePayoff(m)
	e.noteUntested(m)
	switch {
	case m.failure != "" && !slices.ContainsFunc(m.events, isStopped):
		g.giveUp(t, unusable)
		if t.class == operating {
			g.addObstacle(t, fmt.Sprintf("Get %s to work, and use it. When it was tried, %s.", t.control, m.failure))
		}
	case t.link != nil:
		e.followed(m)
	case m.filler != nil:
		e.filled(m)
	}
	isMove := t.link == nil && twin.changed && !twin.isAvoided && !m.loaded
	g.saver.noteTried(t, isMove)
	if isMove {
		g.noteMove(t)
	}
	if m.failure == "" && m.filler == nil { // the others may come back as obstacles
		g.finish(t)
	}
	e.putDown()
}

// notePayoff books the task in hand.
func (e *Explorer) notePayoff(m *move) {
	g, t := e.graph, e.task
	g.payoff.charge(t, e.steps, m.hasPaid)
	if m.class == operating && m.discovered > 0 && !m.moved {
		g.options.Claims.share(t)
	}
	if m.hasPaid || m.openedScreen {
		g.recall.noteTask(t, hasPaid)
	} else {
		g.recall.noteTask(t, wasBarren)
	}
}

// noteUntested lists a control whose request the app has not dealt with.
func (e *Explorer) noteUntested(m *move) {
	switch t := e.task; {
	case m.loaded || m.class == guessing || m.class == repeating || m.form != nil && !m.trial.IsValid():
	case slices.ContainsFunc(m.events, page.Event.IsHeld):
		e.graph.unreached.add(wasHeld, t.what(), t.address, 1)
	case !m.moved && slices.ContainsFunc(m.events, page.Event.IsThrottled):
		e.graph.unreached.add(throttled, t.what(), t.address, 1)
	}
}

// wasKept reports whether this page has kept a menu's link from loading its own, as such links do elsewhere in the app.
func (e *Explorer) wasKept(m *move) bool {
	return e.task.link != nil && !e.task.isRetried && !m.isByAddress && m.control.InMenu && e.graph.app.isServerRouted() &&
		m.changed && !m.loaded && !m.moved && !m.hasFailed() && !slices.ContainsFunc(m.events, isDownload) && !e.graph.app.keepsLinks[m.from]
}

func (e *Explorer) wantsRetry(m *move) bool {
	t := e.task
	switch {
	case t.isRetried || t.class == guessing || m.isSignIn() || slices.ContainsFunc(m.events, isUnanswered):
		return false
	case t.link != nil && e.screen != nil && e.screen.page.Status >= http.StatusBadGateway:
		return true // a proxy answers so while the app behind it restarts
	case !m.loaded && !m.moved && !m.sent && slices.ContainsFunc(m.events, page.Event.IsThrottled):
		return true
	case m.isByAddress:
		// Only a click shows what the link really does, and only the way to it may make its page open.
		return m.failure != "" && !slices.ContainsFunc(m.events, isDownload) || e.screen != nil &&
			(e.screen.page.Status == http.StatusNotFound || e.screen.page.Status == http.StatusGone ||
				t.route.leftTraces && e.screen.address != t.link.address)
	}
	// Something that an earlier action opened may be in the way.
	return m.failure != "" && !slices.ContainsFunc(m.events, isStopped) && e.wandered > len(t.route.direct.hops)+m.actions
}

func (e *Explorer) followed(m *move) {
	g := e.graph
	switch {
	case m.isByAddress:
	case m.loaded:
		g.app.serverRouted++
	case m.moved:
		g.app.serverRouted--
	}
	if e.screen != nil {
		g.opened(e.task.link, e.screen, m.events)
	}
}

// filled follows the proper filling of a form with its edge cases, or with a call for help.
func (e *Explorer) filled(m *move) {
	const fewTrials = 6
	g, t := e.graph, e.task
	if !t.trial.IsValid() || t.isSpare || t.isHarmful {
		return
	}
	if g.noteForm(t.offer, m.filler.Refusal == "") {
		g.push(t)
		return
	}
	if refusal := m.filler.Refusal; refusal != "" && !m.isSignIn() {
		g.giveUp(t, refused)
		g.addObstacle(t, fmt.Sprintf("Fill in %s with made-up values that it accepts, and send it. Its last answer was: %q.", t.form, refusal))
		return
	}
	trials := t.form.Trials()
	// A held form costs a load each time, and only the page's own code sees it. One that does nothing is a dummy.
	if slices.ContainsFunc(m.events, isStopped) || !m.reacted && !m.loaded && !m.moved && !m.stored && !m.sent {
		trials = trials[:min(len(trials), fewTrials)]
	}
	g.queueTrials(t, trials, func(string) bool { return true })
}

func (g *Graph) queueTrials(t *task, trials []form.Trial, wants func(key string) bool) {
	g.batches++
	for i, trial := range trials {
		o := t.with(trial)
		o.sameKey = trial.Name + " " + t.control.Shape // a form that grows or shrinks keeps its trials
		o.key = o.scope + " " + o.sameKey
		if _, known := g.tasks[o.key]; !known && wants(o.key) {
			edge := &task{offer: o, goal: t.key, round: i + 1}
			g.queue(edge, &screen{address: t.address, scope: t.home}, t.route)
			g.trials[t.key] = append(g.trials[t.key], edge)
		}
	}
}

func isStopped(event page.Event) bool {
	return event.IsHeld() || event.Kind == page.OutOfScope
}

func isDownload(event page.Event) bool { return event.Kind == page.Download }

func isUnanswered(event page.Event) bool {
	return event.Kind == page.RequestFailed && strings.HasPrefix(event.Text, page.NoAnswer)
}
