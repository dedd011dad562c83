package agent

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/page"
)

const (
	// A loop is maxRepeats of one action, or at most two actions in cycleWindow steps.
	maxRepeats, cycleWindow = 7, 12
	// It shows sooner when the page does not change, or only goes to and fro.
	maxIdleRepeats, maxIdle, staleWindow = 3, 5, 6
	// untriedNamed is how many controls a nudge suggests.
	untriedNamed = 4
)

// move is a step as loop detection sees it.
type move struct {
	action page.Action
	// changed is set when the action had an effect, fresh when it led somewhere new.
	changed, fresh bool
}

// findLoop returns the moves at the end that form a loop, or nil.
func findLoop(moves []move) []move {
	for _, rule := range []struct {
		length, distinct int
		breaks           func(move) bool
	}{
		{maxIdleRepeats, 1, func(m move) bool { return m.changed }},
		{maxIdle, maxIdle, func(m move) bool { return m.changed }},
		{staleWindow, 2, func(m move) bool { return m.fresh }},
		{maxRepeats, 1, func(move) bool { return false }},
		{cycleWindow, 2, func(move) bool { return false }},
		{cycleWindow, cycleWindow / 3, func(m move) bool { return m.fresh }},
	} {
		if len(moves) < rule.length {
			continue
		}
		if last := moves[len(moves)-rule.length:]; len(distinctActions(last)) <= rule.distinct && !slices.ContainsFunc(last, rule.breaks) {
			return last
		}
	}
	return nil
}

func distinctActions(moves []move) []string {
	var actions []string
	for _, m := range moves {
		if action := plain(m.action.String(), maxDetail); !slices.Contains(actions, action) {
			actions = append(actions, action)
		}
	}
	return actions
}

// controlState sums up the controls and the scroll position of a page.
func controlState(page *page.Page) uint64 {
	sum := fnv.New64a()
	line := fmt.Appendln(nil, page.URL, page.Above)
	_, _ = sum.Write(line) // a hash never fails to write
	for i := range page.Controls {
		c := &page.Controls[i]
		line = append(line[:0], c.Role+"\n"+c.Name+"\n"+c.Value+"\n"...)
		for _, flag := range [...]bool{c.Checked, c.Expanded, c.Disabled, c.InView} {
			line = strconv.AppendBool(line, flag)
		}
		_, _ = sum.Write(line)
	}
	return sum.Sum64()
}

// loopGuard watches for loops and keeps the model out of those it has found.
type loopGuard struct {
	moves  []move
	nudges int
	seen   map[string]bool
	tried  map[page.Locator]bool
	// blocked maps what is withdrawn, by blockKey, to the loop that it was part of.
	blocked map[string]string
}

func newLoopGuard() loopGuard {
	return loopGuard{seen: map[string]bool{}, tried: map[page.Locator]bool{}, blocked: map[string]string{}}
}

// observe takes in a step; asked says that the model asked for it.
func (g *loopGuard) observe(step outcome, asked bool) {
	text := fnv.New64a()
	_, _ = text.Write([]byte(step.page.Text))
	place := fmt.Sprint(controlState(step.page))
	view := fmt.Sprint(place, text.Sum64())
	// Coming back to a page is not progress just because it shows a clock or a render time.
	fresh := step.progressed() && !g.seen[view] && (!step.left || !g.seen[place])
	g.seen[view], g.seen[place] = true, true
	if on := step.Action.On.Locator; on != nil {
		g.tried[*on] = true
	}
	if !asked {
		return
	}
	// A button that did nothing may work now that something else has changed.
	if fresh {
		clear(g.blocked)
	}
	g.moves = append(g.moves[max(len(g.moves)-cycleWindow, 0):], move{step.Action, step.progressed(), fresh})
}

// detect words the loop that the model is in, if any, and blocks its actions.
// One that keeps reaching something new, as paging does, is left open.
func (g *loopGuard) detect() string {
	loop := findLoop(g.moves)
	if loop == nil {
		return ""
	}
	g.moves = nil
	looping := fmt.Sprintf("%d steps of %s", len(loop), strings.Join(distinctActions(loop), ", "))
	if slices.ContainsFunc(loop, func(m move) bool { return !m.fresh }) {
		looping += " led nowhere"
		for _, m := range loop {
			g.blocked[blockKey(m.action)] = looping
		}
	}
	return looping
}

// blockKey is the control that an action is aimed at or, without one, the action.
func blockKey(action page.Action) string {
	if on := action.On.Locator; on != nil && action.Kind != page.Scroll && action.Kind != page.Key {
		return fmt.Sprintf("%#v", *on)
	}
	return action.String()
}

func (g *loopGuard) blocks(c page.Control) bool {
	return len(g.blocked) > 0 && g.blocked[blockKey(page.Action{On: c.Target()})] != ""
}

// blockedError says that the model went back to a loop.
type blockedError struct{ looping string }

func (e blockedError) Error() string { return "That action is blocked: " + e.looping + "." }

// admit cuts a batch at its first blocked action.
func (g *loopGuard) admit(batch ...page.Action) ([]page.Action, error) {
	for i, action := range batch {
		if looping := g.blocked[blockKey(action)]; looping != "" {
			return batch[:i], blockedError{looping}
		}
	}
	return batch, nil
}

// nudge counts a warning and words it, naming the best controls not yet tried.
func (g *loopGuard) nudge(looping string, controls []ranked) string {
	g.nudges++
	var untried []string
	for _, c := range controls {
		if len(untried) < untriedNamed && !g.tried[c.Locator] && !c.Disabled && c.Forbidden == "" {
			untried = append(untried, label(*c.Control))
		}
	}
	text := "You are repeating yourself: " + looping + "."
	if len(g.blocked) > 0 {
		text += " That is now blocked."
	}
	if len(untried) > 0 {
		text += " Not yet tried: " + strings.Join(untried, ", ") + "."
	}
	return text + " If the task is finished, reply done."
}
