package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
)

// Follow takes a tab of the follower through one lane of the walk. It calls inspect after a step that has shown a new difference.
func (c *Comparison) Follow(lane int, tab Tab, inspect func() error) error {
	w := &walker{comparison: c, tab: tab, inspect: inspect, page: &page.Page{}, names: map[page.Locator]page.Locator{}}
	for _, leg := range c.lanes[lane] {
		for _, move := range leg {
			if err := w.take(move); err != nil {
				return err
			}
		}
	}
	return nil
}

// walker follows one lane.
type walker struct {
	comparison *Comparison
	tab        Tab
	inspect    func() error
	page       *page.Page
	// names holds what the follower calls the guide's controls, where that differs.
	names map[page.Locator]page.Locator
	// isAstray is set from a step that had another outcome until the two are on one page again.
	isAstray bool
	// patched is the screen on which a step of this leg has been left out.
	patched string
	trail
}

// trail is what has been done in a tab.
type trail struct {
	// leg is since an address was opened, and onPage since the latest one was reached.
	leg, onPage []hop
	// stored has the earlier legs that have stored something in both builds, and stores is set if this one has.
	stored [][]hop
	stores bool
	at     string
}

func (t *trail) add(done hop, move *Move) {
	const mostStored = 8
	if t.at != "" && len(t.onPage) == 0 {
		t.onPage = []hop{opening(t.at)}
	}
	if done[guide].Kind == page.Navigate {
		if t.stores {
			t.stored = append(slices.Clip(t.stored[max(0, len(t.stored)-mostStored):]), t.leg)
		}
		t.leg, t.onPage, t.stores = nil, nil, false
	}
	if move.Afresh {
		t.stored = nil
	}
	t.leg, t.onPage, t.stores = append(t.leg, done), append(t.onPage, done), t.stores || move.Stores && !move.Afresh
}

// arrive is called once the ways to a move are no longer needed.
func (t *trail) arrive(move *Move) {
	if move.URL != t.at && move.Action.Kind != page.Navigate {
		t.onPage = nil
	}
	t.at = move.URL
}

// ways gives shortcuts to the latest move, and then the ways that the walk has taken, each the shortest first.
func (t *trail) ways() (shortcuts, walked [][]hop) {
	shortcuts = [][]hop{t.onPage}
	if last := t.leg[len(t.leg)-1]; len(t.onPage) > 2 && last[guide].On.Locator != nil {
		shortcuts = slices.Insert(shortcuts, 0, []hop{opening(t.at), last})
	}
	return shortcuts, distinct([][]hop{t.leg, slices.Concat(slices.Concat(t.stored...), t.leg)})
}

func distinct(ways [][]hop) [][]hop {
	return slices.CompactFunc(ways, func(a, b []hop) bool { return keyOf(a) == keyOf(b) })
}

func keyOf(way []hop) string {
	var key strings.Builder
	for _, done := range way {
		key.WriteString(done[guide].String() + "\n")
	}
	return key.String()
}

// take does one move. After one with another outcome the two builds are no longer alike, and the walk goes on as far as it can.
func (w *walker) take(move *Move) error {
	from, isCompared := w.at, false
	defer func() {
		w.arrive(move)
		w.comparison.count(move, isCompared)
	}()
	isOpening := move.Action.Kind == page.Navigate
	if isOpening {
		w.isAstray, w.patched = false, ""
	}
	w.isAstray = w.isAstray && (move.URL == from || !w.leavesByMenu(move.Action))
	if !w.isAstray || move.URL == from && urlshape.Page(w.page.URL) == from {
		var err error
		if isCompared, err = w.do(move, from); err != nil {
			return err
		}
	}
	if !w.isAstray || isOpening || move.URL == from || !strings.HasPrefix(move.URL, "http") {
		return nil
	}
	w.isAstray = false
	_, err := w.do(&Move{Action: opening(move.URL)[guide], URL: move.URL, Sight: asOpened(move.Sight)}, from)
	isCompared = true
	return err
}

// leavesByMenu reports whether an action follows a link that the follower has in a menu too, whatever went before.
func (w *walker) leavesByMenu(action page.Action) bool {
	action, fits := w.refit(action)
	link, _ := w.page.TargetOf(action)
	return fits && action.Kind == page.Click && link.InMenu && link.Href != ""
}

func (w *walker) do(move *Move, from string) (isCompared bool, err error) {
	action, fits := w.refit(move.Action)
	if !fits && w.page.Pending && !w.isAstray {
		if w.page, err = w.tab.Do(page.Action{Kind: page.Wait}, false); err != nil {
			return false, err
		}
		action, fits = w.refit(move.Action)
	}
	if !fits && w.isAstray { // the guide may have a dialog open, which the follower has not
		return false, nil
	}
	sight, wasAstray := &Sight{Failure: noSuchControl}, w.isAstray
	if fits {
		if w.page, err = w.tab.Do(action, move.Afresh); err == nil && move.Sight != nil {
			sight, err = w.tab.See(len(move.Sight.Looks) > 0)
		}
	}
	if err != nil {
		return false, err
	}
	w.add(hop{move.Action, action}, move)
	was, is := urlshape.Of(move.URL), urlshape.Of(w.page.URL)
	if action.Kind == page.Type { // a search may put its words in the address a moment later
		was, is = urlshape.WithoutQuery(was), urlshape.WithoutQuery(is)
	}
	hasDiverged := !fits || was != is
	if move.Sight != nil {
		var isOther bool
		isOther, err = w.judge(move, from, sight)
		hasDiverged = hasDiverged || isOther
	}
	if w.isAstray = wasAstray || hasDiverged; hasDiverged && move.Action.Kind != page.Navigate {
		// Later ways do without the step, so that what only follows from it does not show in their replays.
		w.leg, w.onPage, w.stores = slices.Clip(w.leg[:len(w.leg)-1]), slices.Clip(w.onPage[:len(w.onPage)-1]), false
		w.patched = urlshape.Screen(move.URL)
	}
	return true, err
}

const noSuchControl = "there is no such control"

// asOpened gives a sight as it would be after opening its address.
func asOpened(sight *Sight) *Sight {
	if sight == nil {
		return nil
	}
	opened := *sight
	opened.Requests, opened.Messages, opened.Looks = nil, nil, nil
	return &opened
}

func (c *Comparison) count(move *Move, isCompared bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if move.Sight != nil {
		c.due--
	}
	if move.Sight != nil && isCompared {
		c.compared++
	}
}

// refit aims an action at the follower's controls.
func (w *walker) refit(action page.Action) (_ page.Action, fits bool) {
	for _, target := range []*page.Target{&action.On, &action.To} {
		if target.Locator == nil {
			continue
		}
		control, found := w.page.Refind(*target.Locator)
		if renamed, isRenamed := w.names[*target.Locator]; !found && isRenamed {
			control, found = w.page.Refind(renamed)
		}
		if !found {
			return action, false
		}
		*target = page.Target{Locator: new(control.Locator)}
	}
	return action, true
}

// judge notes what differs, and reports whether the step has had another outcome.
func (w *walker) judge(move *Move, from string, sight *Sight) (hasDiverged bool, err error) {
	c, sights := w.comparison, [2]*Sight{move.Sight, sight}
	found := c.diff(move.Action, sights)
	if w.isAstray && c.options.Guide == nil { // the saved sight shows what came of a step that had another outcome
		found = slices.DeleteFunc(found, func(d Difference) bool { return d.Kind != Sent })
	}
	hasOthers := slices.ContainsFunc(found, func(d Difference) bool { return !isOutOfPicture(d, move.Sight) })
	if !hasOthers && !w.isAstray && move.Screenshot != "" && len(sight.Looks) > 0 {
		picture, _ := w.tab.Picture(page.Box{})
		found = append(found, c.diffPictures(sights, [2][]byte{c.options.Walk.picture(move), picture})...)
	}
	hasNews := false
	for _, d := range found {
		if was, is := oldAndNew(c, d.renames); was != is {
			w.names[was] = is
		}
		hasDiverged = hasDiverged || d.Kind == Outcome
		if d.Kind == Outcome && c.options.Guide == nil && w.patched == urlshape.Screen(from) {
			continue // in the saved walk it may have come of the step that was left out
		}
		hasNews = c.note(d, move, from, &w.trail) && !c.isVarying(d) || hasNews
	}
	if hasNews && sight.Failure != noSuchControl {
		err = w.inspect()
	}
	return hasDiverged || sight.Failure != "", err
}

// isOutOfPicture reports whether a difference is one of a text below the screen, such as a footer's clock.
func isOutOfPicture(d Difference, sight *Sight) bool {
	return (d.Kind == Text || d.Kind == Value) && d.Old.Y >= float64(sight.Height) && d.New.Y >= float64(sight.Height)
}

func (c *Comparison) isVarying(d Difference) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.varying[d.key()]
}

// Match compares the walk with that of the other build, where the two have done the same. Neither is running, so nothing is replayed.
func (c *Comparison) Match(other *Walk) {
	c.learnFromLoads(other)
	each := func(lanes [][][]*Move, visit func(key string, move *Move, from string, t *trail)) {
		for _, lane := range lanes {
			var t trail
			for _, move := range slices.Concat(lane...) {
				t.add(hop{move.Action, move.Action}, move)
				if move.Sight != nil {
					visit(keyOf(slices.Concat(slices.Concat(t.stored...), t.leg)), move, t.at, &t)
				}
				t.arrive(move)
			}
		}
	}
	twins := map[string]*Move{}
	each(New(Options{Walk: other}).lanes, func(key string, move *Move, _ string, _ *trail) { twins[key] = move })
	each(c.lanes, func(key string, move *Move, from string, t *trail) {
		twin := twins[key]
		if twin == nil {
			return
		}
		c.count(move, true)
		for _, d := range c.diff(move.Action, [2]*Sight{move.Sight, twin.Sight}) {
			c.note(d, move, from, t)
			if g := c.groups[d.key()]; g != nil && g.examples[0].move == move && !c.varying[d.spot] {
				g.proof = &proof{example: g.examples[0], way: t.leg, boxes: [2]page.Box{d.Old, d.New},
					pictures: [2][]byte{c.options.Walk.picture(move), other.picture(twin)}}
			}
		}
	})
	for _, g := range c.groups {
		g.isDropped = g.proof == nil
	}
}

// WaysTo gives the ways to a few screens of the walk whose texts weigh most. A text counts for less the more screens have it.
func (w *Walk) WaysTo(weigh func(text string) float64, most int) (ways [][]page.Action) {
	type screen struct {
		way   []hop
		texts map[string]bool
		score float64
	}
	var screens []*screen
	byTexts, spread := map[string]*screen{}, map[string]map[string]bool{}
	for _, lane := range w.Lanes {
		var t trail
		for _, move := range slices.Concat(legs(lane)...) {
			t.add(hop{move.Action, move.Action}, move)
			way := t.onPage
			if move.URL != t.at {
				way = []hop{opening(move.URL)}
			}
			if t.arrive(move); move.Sight == nil {
				continue
			}
			s, place := &screen{way: slices.Clone(way), texts: map[string]bool{}}, urlshape.Screen(urlshape.Of(move.URL))
			texts := slices.Clone(move.Sight.Lines)
			for _, control := range move.Sight.Controls {
				texts = append(texts, control.Name)
			}
			for _, text := range slices.DeleteFunc(texts, func(text string) bool { return weigh(text) == 0 }) {
				if s.texts[text] = true; spread[text] == nil {
					spread[text] = map[string]bool{}
				}
				spread[text][place] = true
			}
			key := place + strings.Join(slices.Sorted(maps.Keys(s.texts)), "\n")
			if known := byTexts[key]; known == nil {
				byTexts[key], screens = s, append(screens, s)
			} else if len(s.way) < len(known.way) {
				known.way = s.way
			}
		}
	}
	for _, s := range screens {
		for text := range s.texts {
			s.score += weigh(text) * weigh(text) / float64(len(spread[text]))
		}
	}
	slices.SortStableFunc(screens, func(a, b *screen) int { return cmp.Compare(b.score, a.score) })
	for _, s := range screens[:min(len(screens), most)] {
		if s.score > 0 && s.score >= screens[0].score/3 {
			ways = append(ways, actionsOf(s.way, guide))
		}
	}
	return ways
}

func actionsOf(way []hop, side int) (actions []page.Action) {
	for _, done := range way {
		actions = append(actions, done[side])
	}
	return actions
}
