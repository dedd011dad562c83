package explore

import (
	"cmp"
	"slices"

	"github.com/peruse/peruse/page"
)

// An app may offer ten new things with each step. Past mostWaiting, which is
// many minutes of work, the shedAtOnce controls that rank last are forgotten
// until their page is seen again, or as many links if those are the most.
const mostWaiting, shedAtOnce = 6000, 1500

// shed keeps the frontier within bounds. Whatever has had a try stays, and so do the links of a list.
func (g *Graph) shed() {
	if len(g.frontier) <= max(mostWaiting, g.unshed+shedAtOnce) {
		return
	}
	tasks := slices.DeleteFunc(slices.Clone(g.frontier), func(t *task) bool {
		return t.link != nil && t.link.family.seen > 1 || t.control == nil || t.goal != t.key || t.isRetried || t.isFar || t.wasRevived
	})
	slices.SortFunc(tasks, func(a, b *task) int { return cmp.Or(a.score-b.score, a.order-b.order) })
	isLink := func(t *task) bool { return t.link != nil }
	if controls := slices.DeleteFunc(slices.Clone(tasks), isLink); len(controls) >= len(tasks)/2 {
		tasks = controls
	} else {
		tasks = slices.DeleteFunc(tasks, func(t *task) bool { return !isLink(t) })
	}
	scopes := map[string]bool{}
	for _, t := range tasks[:min(len(tasks), shedAtOnce)] {
		g.forget(t)
		scopes[t.home] = true
	}
	for scope := range scopes {
		g.byScope[scope] = slices.DeleteFunc(g.byScope[scope], func(t *task) bool { return g.tasks[t.key] != t })
	}
	g.unshed = len(g.frontier)
}

// forget undoes the queueing of a task, but its page still counts it as untried.
func (g *Graph) forget(t *task) {
	g.remove(t)
	t.tally.left, t.tally.forgotten = t.tally.left+1, t.tally.forgotten+1
	delete(g.tasks, t.key)
	if t.link != nil {
		delete(g.app.families, t.link.family.name)
		return
	}
	g.ofAlike.of(t.scope+" in "+t.alikeKey).queued--
	for key, from := range map[string]histories{t.sameKey: g.ofSame, t.scope + " in " + t.alikeKey: g.ofAlike} {
		if *from.of(key) == (history{}) {
			delete(from, key)
		}
	}
}

// finish lets go of what only doing the task needed. Whose way it was still says which shard owns a link's page.
func (g *Graph) finish(t *task) {
	t.control, t.action, t.route = nil, page.Action{}, &route{isOwn: t.route.isOwn}
	if t.link != nil && t.link.family.seen == 1 && g.options.Shard.Count <= 1 {
		g.tasks[t.key] = nil
	}
}
