package explore

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// Options describe a graph. The zero value explores the whole app.
type Options struct {
	// Seed picks among choices that are about as good.
	Seed int64
	// Shard limits the work to one part of the app's page templates.
	Shard journal.Shard
	// Brief spends a tenth as many steps on actions in combination, for runs that share their time with others.
	Brief bool
	// SeeksFlows puts new pages and dialogs, which may have forms, before other probes.
	SeeksFlows bool
	// Entrances are addresses to explore from besides the start page, which need not link to them.
	Entrances []string
	Focus     Focus
	// LetsWrite, if set, reports whether what a form sends may reach the app.
	LetsWrite func() bool
	// Templates, if set, is where templates are learned, so that the caller can name pages as the graph does.
	Templates *urlshape.Templates
	// Record, if set, takes the records from which a Memory is made, and Memory is that of a scan to go on with.
	Record func(journal.Record) error
	Memory *Memory
	// Map is what an earlier scan has left.
	Map Map
	// Claims, if set, are shared with the other members of a group.
	Claims *Claims
}

// Graph shares out the work of one run's explorers: it holds what is left to try,
// and a map of the app. It is safe for concurrent use.
type Graph struct {
	options Options

	mu        sync.Mutex
	app       appMap
	ranking   ranking
	focus     focus
	saver     saver
	payoff    payoff
	recall    recall
	explorers []*Explorer
	// busy counts the explorers that may still add to the frontier.
	busy int
	// changed is closed and replaced when a waiting explorer should look again.
	changed chan struct{}

	// tasks has every key that has been seen, with nil for what is not to be tried.
	tasks    map[string]*task
	frontier frontier
	byScope  map[string][]*task
	// unshed is the length of the frontier after it was last shed.
	unshed int
	// trials are a form's edge cases, by its key.
	trials map[string][]*task
	// batches and queued make each task's order.
	batches, queued int
	obstacles       []obstacle

	// public holds the templates that every shard can reach.
	public map[string]bool
	// othersWork holds the offers that every shard can reach, and that another has.
	othersWork      map[string]bool
	ofSame, ofAlike histories
	// idleWaits counts the waits in each scope that nothing came of.
	idleWaits map[string]int

	random *rand.Rand
	walks  map[string]*walk
	// combined holds the pairs and triples that have been tried, and strolled counts the steps since one led anywhere.
	combined map[combination]bool
	strolled int

	progress  progress
	unreached unreached
}

// NewGraph returns a graph that knows nothing yet.
func NewGraph(options Options) *Graph {
	if options.Templates == nil {
		options.Templates = urlshape.NewTemplates()
	}
	g := &Graph{
		options: options, app: newAppMap(), changed: make(chan struct{}), random: rand.New(rand.NewPCG(uint64(options.Seed), 0)),
		tasks: map[string]*task{}, byScope: map[string][]*task{}, trials: map[string][]*task{},
		public: map[string]bool{}, othersWork: map[string]bool{}, ofSame: histories{}, ofAlike: histories{}, idleWaits: map[string]int{},
		walks: map[string]*walk{}, combined: map[combination]bool{},
		progress:  progress{byAddress: map[string]*tally{}},
		unreached: unreached{byKey: map[unreachedKey]*journal.Unreached{}},
	}
	g.focus = focus{Focus: options.Focus, linked: map[string]bool{}, opened: map[string]bool{}}
	g.ranking = ranking{graph: g, effort: map[string]int{}}
	g.payoff = payoff{seen: map[int64]bool{}, barren: map[string]int{}}
	g.recall = recall{earlier: options.Map, next: Map{Tasks: map[int64]outcome{}, Forms: map[int64][]form.Lesson{}}}
	maps.Copy(g.recall.next.Forms, options.Map.Forms)
	g.saver = saver{graph: g, memory: cmp.Or(options.Memory, &Memory{}), awaited: map[int64]*place{}}
	g.saver.recall(g.saver.memory)
	return g
}

// Explorer returns the planner of one more worker, whose first page may be
// blank. The others wait for it until it stops or leaves.
func (g *Graph) Explorer() *Explorer {
	g.mu.Lock()
	defer g.mu.Unlock()
	e := &Explorer{graph: g}
	g.busy, g.explorers = g.busy+1, append(g.explorers, e)
	return e
}

// Untried counts the tasks that nobody has taken on.
func (g *Graph) Untried() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.frontier)
}

// IsRushed reports whether screens or main flows are still ahead of all else, so that other work had better wait.
func (g *Graph) IsRushed() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.frontier) > 0 && g.frontier[0].score > earlyProbe
}

func (g *Graph) wake() {
	close(g.changed)
	g.changed = make(chan struct{})
}

// await gives up the lock until another explorer has done something.
func (g *Graph) await(ctx context.Context) error {
	changed := g.changed
	g.busy--
	g.mu.Unlock()
	select {
	case <-changed:
	case <-ctx.Done():
	}
	g.mu.Lock()
	g.busy++
	return ctx.Err()
}

// mostOfALook bounds the controls of one look on one page, whose names may never repeat.
const mostOfALook = 60

// add takes on what is new on the screen, and returns how much of it no other page has.
func (g *Graph) add(s *screen, here route) (novel int) {
	way := &here
	way.state = s.state
	g.public[s.template] = g.public[s.template] || !way.isOwn
	g.batches++
	var links []offer
	weight := s.weight()
	for _, o := range g.focus.narrow(s, g.tasks) {
		if known, seen := g.tasks[o.key]; seen {
			g.reroute(known, s, way)
			continue
		}
		if o.class == following {
			links = append(links, o)
			continue
		}
		if !g.takes(o, s, way, weight) {
			continue
		}
		t, alike := &task{offer: o, isHarmful: o.destroys(s.address)}, g.ofAlike.of(o.scope+" in "+o.alikeKey)
		alike.queued++
		if alike.queued > mostOfALook && !g.saver.memory.isDone(o.key) {
			g.tasks[o.key], t.address = nil, s.address
			g.giveUp(t, likeOthers)
			continue
		}
		if g.ofSame[o.sameKey] == nil && !g.saver.memory.isDone(o.key) {
			novel++
		}
		g.queue(t, s, way)
	}
	families := len(g.app.families)
	g.addLinks(s, links, way)
	if !g.focus.Only.Has(s.address) || g.focus.Knows != nil {
		s.passedOver = nil
	}
	for _, left := range s.passedOver {
		if _, seen := g.tasks[left.key]; !seen && g.takes(offer{key: left.key, scope: s.scope}, s, way, 0) && !g.saver.memory.isDone(left.key) {
			g.tasks[left.key] = nil
			g.saver.noteDone(left.key)
			g.unreached.add(left.reason, left.what, s.address, left.count)
		}
	}
	g.shed()
	return novel + len(g.app.families) - families
}

// queue puts a new task on the frontier. The newest screen's come first, each screen from its top.
func (g *Graph) queue(t *task, s *screen, way *route) {
	const batchSize = 1 << 20
	g.queued++
	t.order = g.batches*batchSize - g.queued%batchSize
	if t.goal == "" {
		t.goal = t.key
	}
	if t.link != nil {
		t.area, _, _ = strings.Cut(areaOf(t.link.family.name), "#") // the routes of one document are one area
	} else {
		t.area, t.widget = "on "+g.app.pageOf(s.scope), widgetOf(t.offer, s.scope, way)
		g.byScope[s.scope] = append(g.byScope[s.scope], t)
	}
	if t.form != nil && s.page != nil {
		g.notesOf(t.offer, s.page)
	}
	t.earlier = g.recall.outcomeOf(t)
	t.keepOnlyItsOwn()
	t.route, t.address, t.home, t.tally = way, s.address, s.scope, g.progress.of(s.address)
	t.tally.admit()
	g.tasks[t.key] = t
	if g.saver.memory.isDone(t.key) {
		g.saver.recallTried(t)
		return
	}
	g.saver.noteQueued(t)
	g.push(t)
}

// keepOnlyItsOwn copies the control, so that a task does not keep its whole page in memory.
func (t *task) keepOnlyItsOwn() {
	t.action = detached(t.action)
	if t.probe != nil && t.probe.From == "" { // it is proposed anew when its screen shows
		t.probe = &plan.Probe{Key: t.probe.Key, Why: t.probe.Why, CanWait: t.probe.CanWait, LeadsToFlow: t.probe.LeadsToFlow}
	}
	if t.control != nil {
		t.control = new(*t.control)
	}
}

// detached copies the action's locators, each of which would keep all the controls of its page in memory.
func detached(action page.Action) page.Action {
	for _, target := range []*page.Target{&action.On, &action.To} {
		if target.Locator != nil {
			target.Locator = new(*target.Locator)
		}
	}
	return action
}

// areaOf is the parent of a family's path, or the path itself for one with a query.
func areaOf(family string) string {
	if path, _, hasQuery := strings.Cut(family, "?"); hasQuery {
		return path
	}
	return family[:strings.LastIndex(strings.TrimSuffix(family, "/"), "/")+1]
}

// reroute gives a known task a shorter way, and one that was lost a second chance.
func (g *Graph) reroute(t *task, s *screen, way *route) {
	if t == nil || !t.isWaiting() && !t.isLost {
		return
	}
	isRevived := t.isLost && !t.wasRevived
	isShorter := len(way.direct.hops) < len(t.route.direct.hops) &&
		len(way.walked.hops) == len(way.direct.hops) && (t.route.isOwn || !way.isOwn)
	if !isRevived && (!t.isWaiting() || !isShorter && !t.isFar && !t.route.isBroken()) {
		return
	}
	t.route, t.address = way, s.address
	if t.isFar && !t.wasNear && t.isWaiting() && len(way.direct.hops) == 0 {
		// It shows as a page loads, so that load must have been slow or odd. Left to the end, a menu would keep its pages waiting.
		g.remove(t)
		t.isFar, t.wasNear = false, true
		g.push(t)
	}
	if isRevived {
		t.withdrawReport()
		t.isLost, t.wasRevived = false, true
		g.saver.noteQueued(t) // the journal has it as done
		g.push(t)
	}
}

// visited notes an address that was reached, by whatever way.
func (g *Graph) visited(address string) {
	key := linkKey(address)
	if t, seen := g.tasks[key]; !seen {
		g.tasks[key] = nil
		g.saver.noteDone(key)
	} else if t != nil && t.isWaiting() && !t.isRetried {
		g.remove(t)
		g.saver.noteDone(key)
	}
}
