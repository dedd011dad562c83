// Package statemap lays out the states that a run saw as a tree from its start
// page. It merges and folds them as far as it takes to stay readable.
package statemap

import (
	"cmp"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// Graph gathers states and the moves between them. The zero value is empty.
type Graph struct {
	states []state
	moves  []move
	known  map[move]bool
	// These lead to indexes of states: by its id, to the first of a page or template, and to the one in which a finding showed on a page.
	byID, byURL, byTemplate map[string]int
	byFinding               map[sighting]int
	// latest is where each worker is, and around where each step ended and began.
	latest map[numbered]visit
	around map[numbered][2]visit
}

// visit is a state at an address.
type visit struct {
	state int
	url   string
}

type sighting struct{ finding, url string }

// numbered is a worker or a step in one of a group's journals.
type numbered struct {
	journal string
	n       int
}

type state struct {
	template, title string
	// after is the action that first led here from the same template.
	after        string
	pages, steps int
}

type move struct {
	from, to int
	// sideways is set for a move that says little of where its target belongs.
	sideways bool
}

// Add takes the next record of the named journal. A group has several.
func (g *Graph) Add(name string, record journal.Record) {
	if g.known == nil {
		*g = Graph{
			known: map[move]bool{}, byID: map[string]int{}, byURL: map[string]int{}, byFinding: map[sighting]int{}, byTemplate: map[string]int{},
			latest: map[numbered]visit{}, around: map[numbered][2]visit{},
		}
	}
	if step := record.Step; step != nil && step.State != "" {
		g.addStep(name, step)
	}
	if finding := record.Finding; finding != nil {
		// A dead link is raised on the error page, and belongs to the page before it.
		for _, at := range g.around[numbered{name, finding.Step}] {
			key := sighting{finding.ID, at.url}
			if _, known := g.byFinding[key]; !known && at.url == finding.URL {
				g.byFinding[key] = at.state
			}
		}
	}
}

func (g *Graph) addStep(name string, step *journal.Step) {
	worker := numbered{name, step.Worker}
	before, walked := g.latest[worker]
	from := before.state
	walked = walked && isOffered(step.Action.Kind)
	to, seen := g.byID[step.State]
	if !seen {
		to = len(g.states)
		s := state{template: urlshape.WithoutQuery(cmp.Or(step.Template, urlshape.Of(step.URL))), title: step.Title}
		if walked && g.states[from].template == s.template {
			s.after = step.Action.String()
		}
		if _, seen := g.byTemplate[s.template]; !seen {
			g.byTemplate[s.template] = to
		}
		g.byID[step.State], g.states = to, append(g.states, s)
	}
	if _, seen := g.byURL[step.URL]; !seen {
		g.byURL[step.URL] = to
		g.states[to].pages++
	}
	g.states[to].steps++
	if m := (move{from, to, g.isSideways(from, to, step.Action)}); walked && from != to && !g.known[m] {
		g.known[m], g.moves = true, append(g.moves, m)
	}
	after := visit{to, step.URL}
	g.latest[worker], g.around[numbered{name, step.N}] = after, [2]visit{after, before}
}

// isSideways is true of a link between siblings, and of one in a menu: the
// explorer follows that from whichever page it happens to be on.
func (g *Graph) isSideways(from, to int, action page.Action) bool {
	here, there := g.states[from].template, g.states[to].template
	if here != there && g.byTemplate[there] != to {
		return true // a page's further states belong below its first
	}
	if from == 0 || strings.HasPrefix(there, here) {
		return false
	}
	landmark := ""
	if on := action.On.Locator; on != nil {
		landmark, _, _ = strings.Cut(on.Container, " ")
	}
	return slices.Contains([]string{"navigation", "banner", "contentinfo"}, landmark) || above(here) != "" && above(here) == above(there)
}

// above is the path without its last part, and empty at the top.
func above(path string) string { return path[:max(0, strings.LastIndexAny(path, "/#"))] }

// isOffered tells what the page offers from a jump that only the browser can make.
func isOffered(kind page.ActionKind) bool {
	return !slices.Contains([]page.ActionKind{page.Navigate, page.Back, page.Forward, page.TurnBack, page.SwitchTab}, kind)
}

// statesOf lists the states in which a finding showed. Of its further places only the page is known.
func (g *Graph) statesOf(finding journal.Finding) []int {
	var states []int
	for _, place := range finding.Places {
		at, known := g.byFinding[sighting{finding.ID, place}]
		if !known {
			at, known = g.byURL[place]
		}
		if !known { // the address lasted for less than a step
			at, known = g.byTemplate[urlshape.WithoutQuery(urlshape.Of(place))]
		}
		if known {
			states = append(states, at)
		}
	}
	return states
}
