package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/plan"
)

// payoff knows what the app has shown so far, and what each widget has cost since it last showed anything new.
// More of the same, such as another month's days, is no news, however many things to try it brings.
type payoff struct {
	// seen holds digests of the kinds of content, control, call and error.
	seen map[int64]bool
	// barren counts the steps since the last news, by account.
	barren map[string]int
}

// isNew notes a kind, and reports whether it is the first of it.
func (p *payoff) isNew(kind string) bool {
	id := idOf(kind)
	known := p.seen[id]
	p.seen[id] = true
	return !known
}

// hasNews takes in a step and the screen that it has led to.
func (p *payoff) hasNews(s *screen, turn plan.Turn) (hasNews bool) {
	note := func(kind string) { hasNews = p.isNew(kind) || hasNews }
	if p.isNew("state " + s.state) {
		for _, control := range s.page.Controls {
			note(control.Role + control.Shape)
		}
	}
	for _, kind := range s.page.Outline {
		note(kind)
	}
	for _, address := range turn.Reads {
		note("call " + endpointOf(address))
	}
	for _, event := range turn.Last.Events {
		note(fmt.Sprint(event.Kind, event.Method, event.Status, endpointOf(event.URL)))
	}
	return hasNews
}

func endpointOf(address string) string {
	path, _, _ := strings.Cut(urlshape.Of(address), "?")
	return path
}

// charge books a task's steps, those of the way to it included.
func (p *payoff) charge(t *task, steps int, paid bool) {
	for _, account := range t.accounts() {
		p.barren[account] += steps
		if paid {
			delete(p.barren, account)
		}
	}
}

// spentOn gives the steps that the like of a task has cost in vain.
func (p *payoff) spentOn(t *task) (steps int) {
	for _, account := range t.accounts() {
		steps = max(steps, p.barren[account])
	}
	return steps
}

// accounts are the task's widget and, for a guess, that gesture anywhere in the app. Links have one between them.
func (t *task) accounts() []string {
	if t.link != nil {
		return []string{"links"}
	}
	if t.class == guessing {
		return []string{t.widget, "gesture " + string(t.action.Kind)}
	}
	return []string{t.widget}
}

// widgetOf is equal for the controls of one look on a page, and for all that one control has brought up.
func widgetOf(o offer, home string, way *route) string {
	for _, h := range way.direct.hops {
		if opener := h[len(h)-1].On.Locator; opener != nil && o.form == nil {
			return home + " behind " + opener.Role + withoutNumbers(opener.Name)
		}
	}
	return home + " " + o.alikeKey
}

// rewordsApp reports whether the same controls stand there under other names, as after a change of language.
// One list of new answers or rows does not make that, so the names must be of several looks.
func (s *screen) rewordsApp(before *screen) bool {
	const fewestLooks = 3
	labelled := func(shown *page.Page) []page.Control {
		return page.Where(shown.Controls, func(c page.Control) bool { return c.InMenu && hasLetters(c.Name) })
	}
	was, is := labelled(before.page), labelled(s.page)
	kept, looks := 0, map[string]bool{}
	for _, control := range is {
		switch {
		case slices.ContainsFunc(was, func(c page.Control) bool { return c.Name == control.Name }):
			kept++
		case control.Href != "" &&
			slices.ContainsFunc(was, func(c page.Control) bool { return c.Href == control.Href && c.Shape == control.Shape }):
			looks[control.Href] = true
		case s.address == before.address && slices.ContainsFunc(was, func(c page.Control) bool { return c.Shape == control.Shape }):
			looks[control.Shape] = true
		}
	}
	return len(looks) >= fewestLooks && 2*kept < min(len(was), len(is)) && 4*max(len(was), len(is)) <= 5*min(len(was), len(is))
}
