package explore

import (
	"fmt"
	"slices"

	"github.com/peruse/peruse/page"
)

// Some faults need two or three actions together. A stroll is a run of moves
// with no load between them, each chosen to make a pair or triple that has not
// been tried, so that a combination costs one step.
const (
	strollLength = 16
	// Strolls end after appPatience steps without news. Of those a page gets its share, or pagePatience if that is more.
	pagePatience, appPatience = 200, 1000
)

// combination is three moves in a row, by their twins. A pair has no first.
type combination struct{ first, second, third string }

// walk is the strolling that one page has had.
type walk struct {
	// moves counts its offers that change something, and idle its steps since the last news.
	moves, idle int
	isQueued    bool
}

type stroll struct {
	// before and last are the latest moves that changed something.
	before, last string
	// lasts is set while one of them may show on another page, or after a reload.
	lasts bool
	// moves counts them all, fresh those that made a new combination, and stale the latest that did not.
	moves, fresh, stale int
	hasNews             bool
}

func (s *stroll) note(m *move, isNews bool) {
	s.hasNews = s.hasNews || isNews
	if m.changed || m.stored {
		s.before, s.last = s.last, m.sameKey
		s.lasts = m.stored || m.sent || s.lasts && !m.moved && !m.loaded
	}
}

func (g *Graph) strollLimit() int {
	if g.options.Brief {
		return appPatience / 10
	}
	return appPatience / max(1, g.options.Shard.Count)
}

// isSmall reports whether the app is one whose pages are cheap to start again on.
func (g *Graph) isSmall() bool {
	const fewTemplates = 12
	return len(g.app.pagesOf) <= fewTemplates
}

// noteMove has a page strolled once something on it has been seen to change it.
func (g *Graph) noteMove(t *task) {
	isExtraPage := g.app.pagesOf[t.home] == nil
	if isExtraPage || t.isSpare || t.isCommon() || t.isHarmful || t.setsLanguage || t.isSignIn() || !t.trial.IsValid() {
		return
	}
	if g.walks[t.home] == nil {
		g.walks[t.home] = &walk{}
	}
	w := g.walks[t.home]
	w.moves++
	if !w.isQueued {
		g.queueStroll(t, 0)
	}
}

func (g *Graph) queueStroll(from *task, round int) {
	g.walks[from.home].isQueued = true
	key := fmt.Sprint(from.home, " stroll ", g.queued)
	t := &task{offer: offer{class: strolling, key: key, sameKey: "stroll", alikeKey: "stroll", scope: from.home},
		goal: from.goal, round: round}
	g.queue(t, &screen{address: from.address, scope: from.home}, from.route)
}

// continueStroll begins the next move, or ends the stroll.
func (e *Explorer) continueStroll() {
	const mostStale = 5
	g, s, t := e.graph, e.stroll, e.task
	w := g.walks[t.home]
	patience := min(max(pagePatience, appPatience/len(g.walks)), 4+2*w.moves*w.moves*w.moves)
	if !s.hasNews && e.screen != nil && !e.lostRequest && !e.isSpoiled && s.moves < strollLength && s.stale < mostStale && w.idle < patience {
		if o, found := e.nextMove(); found {
			s.moves++
			e.begin(o)
			e.move.thought = "in combination"
			return
		}
	}
	if s.hasNews {
		w.idle, g.strolled = 0, 0
	}
	w.isQueued = false
	if s.fresh > 0 && w.idle < patience {
		g.queueStroll(t, t.round+1)
	} else {
		g.saver.noteDone(t.lastingKey())
	}
	e.putDown()
}

// nextMove draws a move, with better odds for a new pair than for a new triple, and for what changes the page.
func (e *Explorer) nextMove() (offer, bool) {
	g, s := e.graph, e.stroll
	var best offer
	total := 0
	moves := e.moves()
	for _, o := range moves {
		weight := 1
		changes := g.ofSame.of(o.sameKey).changed
		isPlain := changes && o.class != following && o.control != nil
		opensTriple := func(third offer) bool { return !g.combined[combination{s.last, o.sameKey, third.sameKey}] }
		switch {
		case s.last != "" && !g.combined[combination{"", s.last, o.sameKey}]:
			weight = 1000
		case s.before != "" && !g.combined[combination{s.before, s.last, o.sameKey}]:
			weight = 200
		case !isPlain:
			continue
		case slices.ContainsFunc(moves, opensTriple):
			weight = 15
		}
		if isPlain {
			weight *= 3
		}
		total += weight
		if g.random.IntN(total) < weight {
			best = o
		}
	}
	if total == 0 {
		return best, false
	}
	pair, triple := combination{"", s.last, best.sameKey}, combination{s.before, s.last, best.sameKey}
	s.stale++
	if s.last != "" && (!g.combined[pair] || s.before != "" && !g.combined[triple]) {
		s.fresh, s.stale = s.fresh+1, 0
	}
	g.combined[pair], g.combined[triple] = true, true
	return best, true
}

// moves lists what a stroll may do on the screen.
func (e *Explorer) moves() (moves []offer) {
	const mostLinks = 6
	g, s := e.graph, e.stroll
	// Without a load, what a page keeps in memory may show on the next.
	mayLeave := s.last != "" && (s.lasts || !g.app.isServerRouted())
	var families []*family
	for _, o := range e.screen.offers {
		t, twin := g.tasks[o.key], g.ofSame[o.sameKey]
		switch {
		case o.setsLanguage:
		case o.class == following:
			if mayLeave && len(families) < mostLinks &&
				(t == nil || !t.isWaiting() && !slices.Contains(families, t.link.family)) && (twin == nil || !twin.isAvoided) {
				moves = append(moves, o)
				if t != nil {
					families = append(families, t.link.family)
				} else {
					families = append(families, nil)
				}
			}
		case t == nil || twin == nil || twin.tries == 0 || twin.isAvoided || o.isSpare && !o.isOnOwnData() && !isToggle(o):
		case o.class == repeating || o.isSignIn() || o.isCommon() || o.class == guessing && !twin.changed:
		case o.scope == "" && !twin.changed, t.isHarmful && twin.sent && !o.isOnOwnData():
		default:
			moves = append(moves, o)
		}
	}
	history := func(kind page.ActionKind) {
		moves = append(moves, offer{class: guessing, sameKey: string(kind), action: page.Action{Kind: kind}})
	}
	if s.lasts && s.last != string(page.Reload) {
		history(page.Reload)
	}
	if s.last == string(page.Back) {
		history(page.Forward)
	} else if e.cameFrom != "" {
		history(page.Back)
	}
	return moves
}

func isToggle(o offer) bool { return o.control != nil && o.control.Role == "checkbox" }
