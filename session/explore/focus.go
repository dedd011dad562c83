package explore

import (
	"net/http"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
)

// Focus narrows or steers the work. The zero value does neither.
type Focus struct {
	// Only has other pages opened just to find these.
	Only urlshape.Only
	// Knows, if set, reports whether a control has been tried in another build. Without a control it is asked about the page.
	Knows func(address string, control *page.Control) bool
	// Wants, if set, says from 0 to 1 how likely a control, or else its page, is to run code that has changed.
	Wants func(address string, control *page.Control) float64
}

// mostUnknown bounds the tasks on what another build lacks, since each new page leads on to others.
const mostUnknown = 120

// focus is what a graph has found of its Focus.
type focus struct {
	Focus
	// linked holds the patterns of Only to which a way is known, and opened those of which a page has shown.
	linked, opened map[string]bool
	unknown        int
}

// narrow takes in a screen, and leaves it the offers that are in focus.
func (f *focus) narrow(s *screen, known map[string]*task) []offer {
	for _, pattern := range f.Only {
		if urlshape.IsOnly(s.address, pattern) && s.page.Status < http.StatusBadRequest {
			f.linked[pattern], f.opened[pattern] = true, true
		}
		f.linked[pattern] = f.linked[pattern] || slices.ContainsFunc(s.offers, func(o offer) bool {
			return o.class == following && urlshape.IsOnly(o.control.Href, pattern)
		})
	}
	if f.Knows == nil && len(f.Only) == 0 {
		return s.offers
	}
	return slices.DeleteFunc(slices.Clone(s.offers), func(o offer) bool {
		if _, isKnown := known[o.key]; isKnown || f.excludes(o, s.address) {
			return !isKnown
		}
		if f.Knows == nil || o.probe != nil && (o.probe.Writes || o.probe.LeadsToFlow) {
			return false
		}
		if f.unknown >= mostUnknown || o.class == strolling || f.Knows(s.address, o.control) {
			return true
		}
		f.unknown++
		return false
	})
}

// targetOf gives the page that an offer works on.
func targetOf(o offer, address string) string {
	if o.class == following {
		return o.control.Href
	}
	return address
}

// excludes reports whether an offer lies outside Only, and is no way in.
func (f *focus) excludes(o offer, address string) bool {
	target := targetOf(o, address)
	if f.Only.Has(target) {
		return false
	}
	return !slices.ContainsFunc(f.Only, func(pattern string) bool {
		if !f.linked[pattern] {
			return o.class == following || o.class == operating || o.isCommon()
		}
		return o.class == following && leadsInto(target, pattern)
	})
}

// leadsInto reports whether a page may list those of a pattern: /orders for /orders/*, and also /orders/7 for /orders/*/edit.
func leadsInto(address, pattern string) bool {
	parent, rest, hasStar := strings.Cut(pattern, "*")
	return hasStar && (urlshape.IsOnly(address, parent) || rest != "" && urlshape.IsOnly(address, parent+"*"))
}

// bonus puts a task before those that are only a way to it, or are far from the changed code.
func (f *focus) bonus(t *task) (bonus int) {
	target := targetOf(t.offer, t.address)
	if len(f.Only) > 0 && f.Only.Has(target) {
		bonus += inFocus
	} else if slices.ContainsFunc(f.Only, func(pattern string) bool { return leadsInto(target, pattern) }) {
		bonus += inFocus / 2
	}
	if f.Wants != nil && t.class != strolling && t.class != guessing && t.class != repeating {
		bonus += int(inFocus * f.Wants(t.address, t.control))
	}
	return bonus
}

// Unmet lists the patterns of Focus.Only of which no page has opened.
func (g *Graph) Unmet() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(g.focus.Only), func(pattern string) bool { return g.focus.opened[pattern] })
}

// Rerank is for when Focus.Wants has learned more.
func (g *Graph) Rerank() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.rerank()
}

// dropExcluded takes off the frontier what was only a way in.
func (g *Graph) dropExcluded() {
	for _, t := range slices.Clone(g.frontier) {
		if t.place == nil && g.focus.excludes(t.offer, t.address) {
			g.drop(t, spent)
		}
	}
}

// nextEntrance gives an address to open that no link is known for, or "". A page of Only that links have led to needs none.
func (g *Graph) nextEntrance() string {
	for len(g.options.Entrances) > 0 {
		address := g.options.Entrances[0]
		g.options.Entrances = g.options.Entrances[1:]
		isLinked := func(pattern string) bool { return g.focus.linked[pattern] && urlshape.IsOnly(address, pattern) }
		if _, isKnown := g.tasks[linkKey(address)]; !isKnown && !slices.ContainsFunc(g.focus.Only, isLinked) {
			return address
		}
	}
	return ""
}
