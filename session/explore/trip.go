package explore

import (
	"slices"

	"github.com/peruse/peruse/browser"
)

// route is a way to a state of the app: an address, then the actions that
// brought the state about.
type route struct {
	url     string
	actions []browser.Action
	// fallback is how the address was first reached, for apps whose addresses cannot be opened.
	fallback *route
}

func (r route) then(actions ...browser.Action) route {
	r.actions = slices.Concat(r.actions, actions)
	return r
}

// trip carries out one task: it travels the route until the task's control
// shows, then runs the task's script.
type trip struct {
	task   *task
	script []browser.Action
	route  route
	// direct is set when the script opens a link's address instead of clicking it.
	direct bool

	opened bool
	// ahead is what is left of the route's actions, and walked what was done of them.
	ahead, walked []browser.Action
	fallbacks     int
	arrived       bool
	// done counts the script's actions that have been chosen.
	done int
	// discovered counts the tasks that came to light on the way.
	discovered int
}

// next returns the trip's next action, or false if the task cannot be reached.
func (t *trip) next(page *browser.Page) (browser.Action, bool) {
	if !t.arrived {
		if action, travelling := t.travel(page); travelling {
			return action, true
		}
	}
	// Filling in one field can take another away.
	for t.arrived && t.done < len(t.script) {
		t.done++
		if action := t.script[t.done-1]; canDo(action, page) {
			return action, true
		}
	}
	return browser.Action{}, false
}

func (t *trip) travel(page *browser.Page) (browser.Action, bool) {
	const maxFallbacks = 2
	if !t.opened {
		t.opened, t.ahead, t.walked = true, t.route.actions, nil
		return browser.Action{Kind: browser.Navigate, Text: t.route.url}, true
	}
	first := t.script[0]
	if canDo(first, page) && (first.On.Locator != nil || len(t.ahead) == 0) {
		t.arrived = true
		return browser.Action{}, false
	}
	for len(t.ahead) > 0 {
		action := t.ahead[0]
		if t.ahead = t.ahead[1:]; canDo(action, page) {
			t.walked = append(t.walked, action)
			return action, true
		}
	}
	if t.route.fallback == nil || t.fallbacks == maxFallbacks {
		return browser.Action{}, false
	}
	t.route, t.opened = t.route.fallback.then(t.route.actions...), false
	t.fallbacks++
	return t.travel(page)
}

func canDo(action browser.Action, page *browser.Page) bool {
	if action.On.Locator == nil {
		return true
	}
	control, found := page.Find(*action.On.Locator)
	return found && !control.Disabled
}

func (t *trip) thought() string {
	if t.arrived {
		return ""
	}
	return "on the way to " + t.script[len(t.script)-1].String()
}
