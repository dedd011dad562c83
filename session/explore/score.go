package explore

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
)

// ranking scores the tasks of a graph. weights.go has its numbers.
type ranking struct {
	graph       *Graph
	linksOpened int
	// screensOpened and stepsPastScreens decide the head starts.
	screensOpened, stepsPastScreens int
	// dullVariants counts the latest links that changed a page's query and not its screen.
	dullVariants int
	// effort counts the tasks taken in each area.
	effort map[string]int
}

var sweeps = regexp.MustCompile(`(?i)\b(all|everything|account|data|database)\b|shut ?down|restart|reboot`)

// These keys count tries of a kind, beside the twins.
const historyTries, languageTries, slowWaits, codelessClicks = "history", "language", "slow wait", "click without code"

// history is what has come of trying the same thing, or things of one look.
type history struct {
	tries int
	// withoutNews counts the latest tries that brought nothing new to light.
	withoutNews int
	// changed is set once a try has changed the page, and sent once one has written to the server.
	changed, sent bool
	// opensScreens is set once a try has led to a new kind of page.
	opensScreens bool
	// isAvoided is set for what has failed, been held or hung, which more tries would only repeat.
	isAvoided bool
	// rewordings counts the tries that have changed the language.
	rewordings int
	// queued counts the tasks of a look, or the pages that have proposed a kind of probe.
	queued int
}

type histories map[string]*history

func (r histories) of(key string) *history {
	if r[key] == nil {
		r[key] = &history{}
	}
	return r[key]
}

// score puts new kinds of page first, then new kinds of control, then the rest,
// spread over the app. Whatever stops paying off sinks, and what destroys comes last.
func (r *ranking) score(t *task) int {
	var score int
	switch {
	case t.place != nil:
		return t.place.score() + r.headStart(t)
	case r.setsLanguage(t):
		return 2 * lastResort
	case t.isHarmful && t.control != nil && sweeps.MatchString(t.String()):
		return lastResort
	case t.isHarmful && !t.isOnOwnData():
		return harmful - perHarmDone.after(r.graph.ofAlike.of(t.alikeKey).tries)
	case t.link != nil:
		score = r.scoreLink(t)
	case t.class == strolling:
		score = firstStroll - perStroll.after(t.round)
	case t.class == probing && (t.probe.Writes || t.probe.LeadsToFlow):
		return wholeFlow
	case t.class == probing && (t.probe.CanWait || r.graph.options.SeeksFlows || r.isRepeatedMishap(t)):
		score = patientProbe
	case t.class == probing && r.isEarly(t):
		score = earlyProbe
	case t.class == probing:
		score = newProbe
	case r.unfoldsNewLinks(t), r.mayOpenScreen(t):
		score = menuOfNewLinks
	default:
		score = r.scoreControl(t)
	}
	score = r.unlessClaimed(t, score+r.hearsay(t)) + r.graph.focus.bonus(t) + r.headStart(t)
	if t.isFar {
		score = min(score, farAway)
	}
	if seed := r.graph.options.Seed; seed != 0 {
		score += int(hash(t.sameKey[strings.LastIndex(t.sameKey, "/")+1:], seed) % 4) // without the host, whose port may change
	}
	return score
}

// setsLanguage is also true for the rest of a list of which two entries have turned out to.
func (r *ranking) setsLanguage(t *task) bool {
	look := r.graph.ofAlike[t.alikeKey]
	return t.setsLanguage || look != nil && look.rewordings > 1
}

// unlessClaimed puts what another member of a group has taken on after what none has. Each is to see every screen.
func (r *ranking) unlessClaimed(t *task, score int) int {
	if r.graph.options.Claims.isOthers(t, r.graph) && r.stageOf(t) != newScreen {
		return min(score, claimed+score/10)
	}
	return score
}

// hearsay is what an earlier scan has to say of a task.
func (r *ranking) hearsay(t *task) int {
	if len(r.graph.options.Map.Tasks) == 0 || t.class == strolling {
		return 0
	}
	return [...]int{unheardOf: changedBonus, leftUntried: untriedBonus, wasBarren: -barrenPenalty, hasPaid: 0}[t.earlier]
}

// isEarly reports whether a probe's page is among the first few to propose its kind of experiment.
func (r *ranking) isEarly(t *task) bool {
	const mostPages = 10
	kind, onPage := r.graph.ofSame.of("probes "+t.probe.Why), r.probesLike(t)
	if onPage.queued == 0 {
		kind.queued++
		onPage.queued = kind.queued
	}
	return onPage.queued <= mostPages
}

// isRepeatedMishap reports whether a probe needs loads of its own, and its kind has been tried on its screen already.
func (r *ranking) isRepeatedMishap(t *task) bool {
	return t.probe.From != "" && r.probesLike(t).tries > 0
}

// probesLike is the history of a probe's kind on its screen.
func (r *ranking) probesLike(t *task) *history {
	return r.graph.ofSame.of("probes " + t.probe.Why + urlshape.Screen(t.address))
}

func (r *ranking) scoreLink(t *task) int {
	l, f := t.link, t.link.family
	var score int
	switch {
	case r.graph.app.onlyFiles[f.pattern]:
		return anotherExport
	case t.isRetried: // it may be dead, which only its click can show
		return newKindOfPage
	case f.opened == 0 && r.graph.ofSame.of(l.namesake).tries > 0:
		score = pageLikeAnother - perNamesakeOpened.after(r.graph.ofSame.of(l.namesake).tries)
	case f.opened == 0, f.mayBeSections(), r.isRoutedScreen(l):
		// Shallow pages and quiet areas go first. Only in an app or area of very many pages do controls overtake them.
		const manyPages, manyInArea, pagesInBatch, perBatch, perPage, most = 150, 30, 32, 5, 4, 60
		score = newKindOfPage - perPathSegment.after(strings.Count(f.name, "/")) - perTwoTasksInArea.after(r.effort[t.area]/2)
		score -= min(perBatch*(max(r.linksOpened-manyPages, 0)/pagesInBatch)+perPage*max(r.effort[t.area]-manyInArea, 0), most)
		score -= perBarrenLink.after(r.graph.payoff.spentOn(t) - freeLinks)
	case f.dull == 0 && f.opened > 1:
		score = variedPage
	case l.standsOut:
		score = oddPage - perDullOddPage.after(f.dull)
	default:
		score = knownKindOfPage - perDullPage.after(f.dull)
	}
	if l.isVariant && !r.leadsToScreen(l) {
		score -= score / 3
	}
	return score
}

// mayBeSections reports whether the links may only look alike, as a row of tabs
// does: they differ in a word, and their pages have not yet turned out to be of one kind.
func (f *family) mayBeSections() bool {
	const mostSections = 30
	return strings.HasSuffix(f.name, urlshape.Slug) && f.opened < mostSections && !f.isKnown()
}

func (r *ranking) scoreControl(t *task) int {
	twin, look := r.graph.ofSame.of(t.sameKey), r.graph.ofAlike.of(t.alikeKey)
	barren := perBarrenStep.after(r.graph.payoff.spentOn(t) - freeSteps)
	withoutNews, worked := perTryWithoutNews.after(look.withoutNews), perBatchOnPage.after(r.effort[t.area]/tasksInBatch)
	score := anyControl - perTryOfLook.after(look.tries) - withoutNews
	switch {
	case t.route.isDamaged:
		score = afterHold - withoutNews
	case t.class == filling && t.trial.IsValid():
		score = validForm - withoutNews
	case t.class == filling && t.trial.Untouched && len(t.form.Fields) > 1:
		score = emptyForm - withoutNews
	case t.class == filling:
		score = formEdgeCase - perEdgeCase.after(t.round)
	case t.class != operating:
		score -= guessPenalty
	case r.runsNewCode(t):
		return newCode - worked
	case t.isCodeless():
		score -= perDummyClick.after(r.graph.ofSame.of(codelessClicks).withoutNews) // in a template app most are dummies
	}
	if t.isSpare {
		score -= sparePenalty
	}
	if twin.tries > 0 {
		score = score/2 - perTryOfSame.after(twin.tries)
	}
	return score - worked - barren
}

func (r *ranking) runsNewCode(t *task) bool {
	return t.class == operating && r.hasUnrunCode(t.offer) && r.graph.ofSame.of(t.sameKey).tries == 0
}

func (r *ranking) hasUnrunCode(o offer) bool {
	return o.code() != "" && r.graph.ofSame.of(o.code()).tries == 0
}

// code is the key of the handlers that the offer's click runs, or "".
func (o offer) code() string {
	if o.action.Kind != page.Click || o.control == nil || o.control.Code == "" {
		return ""
	}
	return "code " + o.control.Code
}

// isCodeless reports whether the offer clicks a button or link for which no handler is known.
func (o offer) isCodeless() bool {
	return o.class == operating && o.action.Kind == page.Click && o.code() == "" &&
		o.control.Type != "submit" && (o.control.Role == "button" || o.control.Role == "link")
}

// noteCode records which code a move has run.
func (r *ranking) noteCode(m *move) {
	switch codeless := r.graph.ofSame.of(codelessClicks); {
	case m.code() != "" && m.failure == "":
		r.graph.ofSame.of(m.code()).tries++
	case !m.isCodeless():
	case m.reacted || m.moved:
		codeless.withoutNews = max(0, codeless.withoutNews-3)
	default:
		codeless.withoutNews = min(codeless.withoutNews+1, 12)
	}
}

func (r *ranking) unfoldsNewLinks(t *task) bool {
	// A click is the surer way, where there is one.
	if t.control == nil || !t.isCommon() || r.graph.ofSame.of(t.sameKey).tries > 0 ||
		t.class == guessing && t.control.Href == "" && t.control.Role != page.RoleItem {
		return false
	}
	here, _, _ := strings.Cut(t.address, "?")
	return slices.ContainsFunc(t.control.Unfolds, func(address string) bool {
		_, known := r.graph.tasks[linkKey(address)]
		return !known && !strings.HasPrefix(address, here+"?")
	})
}

// reasonToSkip says why a waiting task is no longer worth its steps, or returns "".
func (r *ranking) reasonToSkip(t *task) string {
	const enoughGuesses, enoughHarm = 2, 2
	twin, look := r.graph.ofSame.of(t.sameKey), r.graph.ofAlike.of(t.alikeKey)
	switch {
	case t.place != nil:
		if len(t.place.unseen) == 0 {
			return spent
		}
	case r.graph.focus.excludes(t.offer, t.address):
		return spent
	case t.route.isBroken() && (t.link == nil || t.isRetried || !r.graph.app.isServerRouted()):
		return noWayBack
	case r.setsLanguage(t) && r.graph.ofSame.of(languageTries).tries >= enoughGuesses:
		return likeOthers
	case t.link != nil:
		if t.link.isNeedless() {
			return likeOthers
		}
	case t.class == strolling:
		if r.graph.strolled >= r.graph.strollLimit() {
			return spent
		}
	case r.isOneOfACrowd(t):
		return likeOthers
	case t.isHarmful && (look.tries >= enoughHarm && twin.tries > 0 || t.isSpare):
		return likeOthers
	case t.class == guessing && !r.unfoldsNewLinks(t) &&
		(twin.tries >= enoughGuesses || look.withoutNews > enoughGuesses || t.isSpare && look.tries > 0):
		return likeOthers
	case t.class != operating && twin.tries >= enoughGuesses && (t.round > 0 || t.class == repeating && t.control != nil):
		return likeOthers
	case t.control != nil && len(t.control.Unfolds) > 0 && twin.tries > 0 && t.class == operating:
		return likeOthers // a menu that pages share without saying so
	}
	return ""
}

// isOneOfACrowd reports whether the task is a row, a day or a swatch on a page
// with very much to do, or in a widget, whose like has long stopped showing anything new.
func (r *ranking) isOneOfACrowd(t *task) bool {
	const crowded, enough = 100, 8
	if t.class != operating && t.class != repeating || t.control == nil || r.hasUnrunCode(t.offer) {
		return false
	}
	if (t.tally.total < crowded || r.graph.ofAlike.of(t.alikeKey).withoutNews < enough) &&
		(len(t.route.direct.hops) == 0 || r.graph.payoff.spentOn(t) < starvedSteps) {
		return false
	}
	return t.isSpare || t.control.Row != "" && !t.control.InMenu || !hasLetters(t.control.Name+t.control.Icon)
}

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
