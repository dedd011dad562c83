package explore

import (
	"slices"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
)

// hop is the actions that tried one offer.
type hop []page.Action

// path is an address and what was done from there.
type path struct {
	address string
	hops    []hop
}

// then adds an action, as a hop of its own or as part of the last.
func (p path) then(action page.Action, continues bool) path {
	p.hops = slices.Clip(p.hops)
	return p.onward(action, continues)
}

// onward is then for a path that never forks, whose earlier states can share its memory.
func (p path) onward(action page.Action, continues bool) path {
	if last := len(p.hops) - 1; continues && last >= 0 {
		p.hops = append(slices.Clone(p.hops[:last]), append(slices.Clip(p.hops[last]), action))
	} else {
		p.hops = append(p.hops, hop{action})
	}
	return p
}

func (p path) actions() (n int) {
	for _, h := range p.hops {
		n += len(h)
	}
	return n
}

// route is the known ways to a screen, the shortest first.
type route struct {
	// direct starts at the screen's own address.
	direct path
	// around starts on an earlier page, for screens whose address does not
	// work or that need what was done there, such as a full cart.
	around path
	// walked is everything that was done since an address was last opened.
	walked path
	state  string
	// leftTraces is set when an action of around has stored or sent something.
	leftTraces bool
	// wasHeld is set when its last action has lost a request, and isDamaged when any since the last load has.
	wasHeld, isDamaged bool
	// isOwn is set when it goes through an action that other shards do not take.
	isOwn bool
	// needsAll is set once an abridged way has failed.
	needsAll bool
	// arrivals and failures count the tasks that it has and has not led back to.
	arrivals, failures int
}

// isBroken spares the rest of a screen's tasks the search for it.
func (r *route) isBroken() bool { return r.arrivals == 0 && r.failures >= 3 }

func routeTo(address string) route {
	opened := path{address: address}
	return route{direct: opened, around: opened, walked: opened}
}

// maxHops keeps routes worth replaying.
const maxHops = 24

// journey is the way from where an explorer is to a task. Each attempt is
// given up as soon as the task's offer shows.
type journey struct {
	attempts []attempt
	// ahead is what is left of the current attempt.
	ahead    []page.Action
	hasBegun bool
	// current is the attempt under way, and route the one that it is of.
	current attempt
	route   *route
	// shortcuts counts the abridged ways that have failed on the task's page, less those that have worked.
	shortcuts *history
}

type attempt struct {
	// path has no address if it starts from the current screen.
	path
	afresh, isAbridged bool
}

// journeyTo lists the ways to try, the cheapest first.
func (e *Explorer) journeyTo(t *task) *journey {
	j, way := &journey{route: t.route}, t.route
	afresh := attempt{path: way.around, afresh: true}
	if t.class == strolling && t.round%2 == 1 && e.hasStored && e.graph.isSmall() {
		return &journey{attempts: []attempt{afresh}}
	}
	if t.isFar {
		// What shows only once, such as a cookie banner, needs empty storage.
		return &journey{attempts: []attempt{{path: way.walked}, afresh}}
	}
	j.shortcuts = e.graph.ofSame.of("shortcuts in " + t.home)
	mayAbridge := t.place == nil && !way.needsAll && j.shortcuts.withoutNews < mostFailedShortcuts && way.direct.actions() > shortWay
	if near := e.nearWay(t); near != nil {
		j.attempts = append(j.attempts, attempt{path: path{hops: near}, isAbridged: mayAbridge})
	}
	if mayAbridge {
		j.attempts = append(j.attempts, attempt{path: way.direct, isAbridged: true})
	}
	j.attempts = append(j.attempts, attempt{path: way.direct})
	if way.around.address != way.direct.address && (t.class == strolling || !e.graph.isDispensable(t)) {
		j.attempts = append(j.attempts, attempt{path: way.around})
	}
	return j
}

// A way of more than shortWay actions is first tried abridged, until that has
// failed mostFailedShortcuts times more often than it has worked on the page.
const shortWay, mostFailedShortcuts = 3, 3

// abridged starts at the latest control that is already there, since what came
// before was not needed to bring it up. A date picker mostly needs only its own
// field, and not the rest of the form.
func abridged(actions []page.Action, page *page.Page) []page.Action {
	for i, action := range slices.Backward(actions) {
		if on := action.On.Locator; on != nil && canDo(action, page) {
			for i > 0 && actions[i-1].On.Locator != nil && *actions[i-1].On.Locator == *on {
				i--
			}
			return actions[i:]
		}
	}
	return actions
}

// isDispensable reports whether the like of a task has been or will be tried elsewhere, so that it is not worth a long way.
func (g *Graph) isDispensable(t *task) bool {
	return t.isSpare || g.ofSame.of(t.sameKey).tries > 0 && (t.class != operating || t.isOnOwnData())
}

// nearWay is a way that loads nothing, or nil.
func (e *Explorer) nearWay(t *task) []hop {
	s, direct := e.screen, t.route.direct
	if !e.isFresh() || t.isRetried {
		return nil
	}
	if s.address == t.address || t.scope == "" && t.link == nil {
		for i, h := range slices.Backward(direct.hops) {
			if h[0].On.Locator != nil && canDo(h[0], s.page) {
				return direct.hops[i:]
			}
		}
		if actions := e.graph.app.exits.path(s.state, t.route.state); actions != nil {
			return []hop{actions}
		}
	}
	if e.graph.app.isServerRouted() || s.address == t.address {
		return nil
	}
	if link, found := s.find(linkKey(t.address)); found {
		return append([]hop{{link.action}}, direct.hops...)
	}
	if e.cameFrom == t.address {
		return append([]hop{{{Kind: page.Back}}}, direct.hops...)
	}
	if entry, known := e.graph.app.entries[urlshape.Screen(t.address)]; known && canDo(entry, s.page) {
		return append([]hop{{entry}}, direct.hops...)
	}
	return nil
}

// next returns false when every way has been tried.
func (j *journey) next(shown *page.Page) (action page.Action, afresh, found bool) {
	if j.current.isAbridged {
		j.ahead = abridged(j.ahead, shown)
	}
	for len(j.ahead) > 0 {
		action, j.ahead = j.ahead[0], j.ahead[1:]
		if canDo(action, shown) {
			return action, false, true
		}
	}
	if j.current.isAbridged && j.current.address != "" {
		j.route.needsAll = true
		j.shortcuts.withoutNews++
	}
	if len(j.attempts) == 0 {
		return action, false, false
	}
	a := j.attempts[0]
	j.current, j.attempts, j.ahead = a, j.attempts[1:], slices.Concat(a.hops...)
	if a.address == "" {
		return j.next(shown)
	}
	return page.Action{Kind: page.Navigate, Text: a.address}, a.afresh, true
}

// end notes that the journey has led to its task.
func (j *journey) end() {
	if j.current.isAbridged {
		j.shortcuts.withoutNews--
	}
}

func canDo(action page.Action, page *page.Page) bool {
	if action.On.Locator == nil {
		return true
	}
	control, found := page.Find(*action.On.Locator)
	return found && !control.Disabled && control.Forbidden == ""
}
