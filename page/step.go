package page

import (
	"slices"
	"time"
)

// Step is an action and what came of it.
type Step struct {
	Action Action
	// Result reads back what was done or, if Failed, why it was not.
	Result string
	Failed bool
	// Waited is the time from the start of the action until the page had settled.
	Waited time.Duration
	// Before is the page before the action, and Page the one after it. Before a context's first step there is a blank one.
	Before, Page *Page
	Events       []Event
	// Reads are the URLs of the GET calls to the app that the action has started.
	Reads []string
}

// Operated gives the action's control, as it was before.
func (s Step) Operated() (Control, bool) { return s.Before.TargetOf(s.Action) }

// Has reports whether any of its events matches.
func (s Step) Has(match func(Event) bool) bool { return slices.ContainsFunc(s.Events, match) }

// TargetOf gives the control that an action is aimed at.
func (p *Page) TargetOf(action Action) (Control, bool) {
	if action.On.Locator == nil {
		return Control{}, false
	}
	return p.Find(*action.On.Locator)
}

// LooksLike reports whether a person could not tell the page from an earlier observation of its document.
func (p *Page) LooksLike(before *Page) bool {
	sameControl := func(a, b Control) bool {
		return a.Locator == b.Locator && a.Value == b.Value && a.Checked == b.Checked && a.Expanded == b.Expanded &&
			a.Disabled == b.Disabled && a.Box == b.Box
	}
	return before.Text == p.Text && before.URL == p.URL && before.Above == p.Above && len(p.Notices) == 0 &&
		len(before.Tabs) == len(p.Tabs) && slices.EqualFunc(before.Controls, p.Controls, sameControl)
}
