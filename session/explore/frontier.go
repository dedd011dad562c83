package explore

import (
	"container/heap"
	"hash/fnv"
	"strconv"

	"github.com/peruse/peruse/session/journal"
)

// task is an offer that has been seen, with the way back to it.
type task struct {
	offer
	// link is set if it follows one.
	link *link
	// place is set if it returns to one.
	place *place
	// goal is the key of the offer that shows when the explorer has arrived.
	goal  string
	route *route
	// address is the page that it was seen on, and area the part of the app that it works in.
	address, area string
	// home is the scope of that page, even for a menu's control.
	home string
	// widget is as widgetOf gives it, and earlier is what came of it in an earlier scan.
	widget  string
	earlier outcome
	// round counts the earlier strolls on its page, or the earlier trials of its form.
	round      int
	isHarmful  bool
	isRetried  bool
	wasSetBack bool
	// isFar is set once the short ways have not led back to it, and isLost once none has.
	isFar, isLost bool
	// Each gets one second chance.
	wasNear, wasRevived bool
	tally               *tally
	// reported is the group that counts it as not reached, if any does.
	reported *journal.Unreached

	// score is as last computed. order breaks ties. slot is its index in the frontier plus one, or 0.
	score, order, slot int
}

func (t *task) isWaiting() bool { return t.slot > 0 }

// frontier is a heap of the waiting tasks. Scores mostly fall as a run goes on,
// so only the top's is ever brought up to date.
type frontier []*task

func (f frontier) Len() int { return len(f) }

func (f frontier) Less(i, j int) bool { return f[i].isBefore(f[j]) }

func (t *task) isBefore(other *task) bool {
	return t.score > other.score || t.score == other.score && t.order > other.order
}

func (f frontier) Swap(i, j int) {
	f[i], f[j] = f[j], f[i]
	f[i].slot, f[j].slot = i+1, j+1
}

func (f *frontier) Push(item any) {
	t := item.(*task)
	*f = append(*f, t)
	t.slot = len(*f)
}

func (f *frontier) Pop() any {
	t := (*f)[len(*f)-1]
	*f, t.slot = (*f)[:len(*f)-1], 0
	return t
}

// push puts a task on the frontier, or back on it.
func (g *Graph) push(t *task) {
	t.score = g.ranking.score(t)
	heap.Push(&g.frontier, t)
	g.progress.count(t.tally, 1)
}

// remove takes a task off the frontier.
func (g *Graph) remove(t *task) {
	heap.Remove(&g.frontier, t.slot-1)
	g.progress.count(t.tally, -1)
}

// rerank is for when scores have risen.
func (g *Graph) rerank() {
	for _, t := range g.frontier {
		t.score = g.ranking.score(t)
	}
	heap.Init(&g.frontier)
}

func (g *Graph) drop(t *task, reason string) {
	g.remove(t)
	g.giveUp(t, reason)
}

// top returns the best task without taking it, or nil.
func (g *Graph) top() *task {
	// Past this much work for one step, a score that is out of date will do.
	const mostRescored = 2000
	for rescored := 0; len(g.frontier) > 0; rescored++ {
		t := g.frontier[0]
		if reason := g.ranking.reasonToSkip(t); reason != "" {
			g.drop(t, reason)
			continue
		}
		was := t.score
		t.score = g.ranking.score(t)
		heap.Fix(&g.frontier, 0)
		if t.score >= was || rescored >= mostRescored {
			return t
		}
	}
	return nil
}

// best returns the most promising task for an explorer without taking it, or nil, and what it is worth there.
func (g *Graph) best(e *Explorer) (best *task, lead int) {
	best = g.topApartFrom(e)
	if best == nil || best.score <= lastResort && g.busy > 1 { // the others are not done
		return nil, 0
	}
	lead = best.score
	if e.screen == nil {
		return best, lead
	}
	consider := func(t *task, bonus int) {
		if t == nil || !t.isWaiting() || t.isRetried || !e.isFresh() && !t.followsHold() || g.ranking.reasonToSkip(t) != "" {
			return
		}
		if t.link != nil && g.app.isServerRouted() {
			bonus = 2 // it costs a load from anywhere
		}
		if t.isFar && bonus != atHandBonus || t.isHarmful && !t.isOnOwnData() && len(t.route.direct.hops) == 0 {
			return
		}
		if bonus == atHandBonus && g.ranking.effort[t.area] < tasksInGlance && g.ranking.stageOf(t) == mainFlow {
			bonus += min(glance, g.ranking.headStart(t))
		}
		if score := g.ranking.score(t) + bonus; score > lead || score == lead && t.order > best.order {
			best, lead = t, score
		}
	}
	for _, t := range g.waitingOn(e.screen.scope) {
		if t.address == e.screen.address {
			consider(t, nearBonus)
		}
	}
	for _, o := range e.screen.offers {
		consider(g.tasks[o.key], atHandBonus)
		for _, trial := range g.trials[o.key] {
			consider(trial, atHandBonus)
		}
	}
	return best, lead
}

// waitingOn returns the newest of a scope's waiting tasks.
func (g *Graph) waitingOn(scope string) []*task {
	const most = 200
	tasks := g.byScope[scope]
	for len(tasks) > 0 && !tasks[len(tasks)-1].isWaiting() {
		tasks = tasks[:len(tasks)-1]
	}
	g.byScope[scope] = tasks
	return tasks[max(0, len(tasks)-most):]
}

// topApartFrom prefers a page that no other explorer is on, since each would have to load it.
func (g *Graph) topApartFrom(e *Explorer) *task {
	const mostPassed, worthIt = 100, 20
	first := g.top()
	var passed []*task
	defer func() {
		for _, t := range passed {
			heap.Push(&g.frontier, t)
		}
	}()
	for t := first; t != nil && len(passed) < mostPassed && t.score > first.score-worthIt; t = g.top() {
		if t.link != nil || !g.isOccupied(t.scope, e) {
			return t
		}
		passed = append(passed, heap.Pop(&g.frontier).(*task))
	}
	return first
}

func (g *Graph) isOccupied(scope string, by *Explorer) bool {
	for _, other := range g.explorers {
		if other != by && other.task != nil && other.task.scope == scope {
			return true
		}
	}
	return false
}

// hash is the same on every machine.
func hash(text string, seed int64) uint32 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text + strconv.FormatInt(seed, 10)))
	// FNV's low bits follow its input's too closely to divide by.
	const goldenRatio = 0x9E3779B97F4A7C15
	return uint32(h.Sum64() * goldenRatio >> 32)
}
