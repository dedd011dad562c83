package explore

import (
	"slices"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/page"
)

// stage is the part of a tester's round that a task belongs to.
type stage int

const (
	newScreen stage = iota
	mainFlow
	theRest
)

func (r *ranking) stageOf(t *task) stage {
	switch {
	case t.link != nil && (t.link.isVariant || t.link.family.opened > 0) && !r.isRoutedScreen(t.link) &&
		r.graph.options.Claims.isOthers(t, r.graph):
		return theRest // one member is enough to see whether it is another screen
	case t.place != nil && t.place.hasLinks, t.link != nil && (t.isRetried || r.leadsToScreen(t.link)):
		return newScreen
	case t.link != nil || t.control == nil || t.route.isDamaged:
		return theRest
	case r.unfoldsNewLinks(t), r.mayOpenScreen(t):
		return newScreen
	case t.isSpare || r.graph.options.Claims.isOthers(t, r.graph):
		return theRest
	case r.runsNewCode(t) && t.earlier != wasBarren:
		return mainFlow
	case r.graph.ofSame.of(t.sameKey).tries > 0:
		return theRest
	case t.class == filling: // a search would narrow the list that the probes need whole
		if t.trial.IsValid() && !slices.ContainsFunc(t.form.Fields, form.IsSearch) {
			return mainFlow
		}
	case t.earlier == hasPaid || t.earlier == unheardOf && t.class == operating && t.control.Row == "":
		return mainFlow
	}
	return theRest
}

// headStart puts the stages in their order, unless the user has said what comes first.
func (r *ranking) headStart(t *task) int {
	if r.graph.focus.Wants != nil || t.place == nil && !r.graph.focus.Only.Has(targetOf(t.offer, t.address)) {
		return 0
	}
	switch stage := r.stageOf(t); {
	case stage == newScreen:
		return r.headStartOfScreens()
	case stage == mainFlow && r.stepsPastScreens/stepsInTurn%2 == 0:
		return ofFlows
	}
	return 0
}

func (r *ranking) headStartOfScreens() int {
	return max(0, ofScreens-2*max(0, r.screensOpened-mostScreens))
}

// isOpeningScreens reports whether a new screen leads the frontier by its head start.
func (r *ranking) isOpeningScreens() bool {
	waiting := r.graph.frontier
	return len(waiting) > 0 && r.headStartOfScreens() > 0 && r.stageOf(waiting[0]) == newScreen
}

// noteStep counts a step toward the turns of the flows and the probes.
func (r *ranking) noteStep() {
	if r.isOpeningScreens() {
		return
	}
	if r.stepsPastScreens++; r.stepsPastScreens%(2*stepsInTurn) == 0 {
		r.graph.rerank()
	}
}

// noteTaken counts a task that is about to be done.
func (r *ranking) noteTaken(t *task) {
	if t.class == probing {
		r.probesLike(t).tries++
	}
	if r.stageOf(t) == newScreen {
		r.screensOpened++
	}
}

// leadsToScreen reports whether a link probably leads to a kind of page that has not been seen.
func (r *ranking) leadsToScreen(l *link) bool {
	const mostDullVariants = 3
	f := l.family
	switch {
	case r.graph.app.onlyFiles[f.pattern], r.graph.app.pageOf(f.pattern) != f.pattern:
		return false
	case r.isRoutedScreen(l):
		return true
	case f.opened > 0:
		return f.mayBeSections() && f.dull == 0 && r.graph.app.pagesOf[f.name] == nil
	case l.isVariant:
		return r.dullVariants < mostDullVariants
	}
	return r.graph.ofSame.of(l.namesake).tries == 0 && r.graph.app.pagesOf[f.name] == nil
}

// isRoutedScreen reports whether a link has a query where that chooses the screen, and its like have each shown another.
func (r *ranking) isRoutedScreen(l *link) bool {
	f := l.family
	return r.graph.app.queryRouted[f.pattern] && f.dull < 2 && f.opened < f.all && (f.dull == 0 || f.all == allInMenus)
}

// mayOpenScreen reports whether a control that is no link may do a link's work: a tab, the
// first of its look in a menu, or one of a look that has been leading to new kinds of page.
func (r *ranking) mayOpenScreen(t *task) bool {
	if t.class != operating || t.action.Kind != page.Click || t.control == nil || t.isSpare || r.graph.ofSame.of(t.sameKey).tries > 0 {
		return false
	}
	look := r.graph.ofAlike.of(t.alikeKey)
	isEntry := t.control.InMenu && (t.control.Role == "menuitem" || t.control.Role == "treeitem" || t.control.Code != "")
	return t.control.Role == "tab" || look.opensScreens && look.withoutNews < 2 || look.tries == 0 && isEntry && !r.graph.app.isServerRouted()
}
