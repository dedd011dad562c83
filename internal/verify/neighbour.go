package verify

import (
	"fmt"
	"slices"

	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/page"
)

// Neighbour is another verification, whose data may still be in the app.
type Neighbour struct {
	Name string
	// Entered are the values that it has typed or chosen.
	Entered []string
}

// Follow says, before the first turn, who has changed the app's data since it was reset.
func (p *Planner) Follow(neighbours []Neighbour) { p.neighbours = neighbours }

// AsNeighbour is what the verification so far means for those after it.
func (p *Planner) AsNeighbour(name string) Neighbour {
	neighbour := Neighbour{Name: name}
	for _, step := range p.made.Steps() {
		if action := step.Action; action != nil && (action.Kind == page.Type || action.Kind == page.Select) {
			neighbour.Entered = append(neighbour.Entered, action.Text)
		}
	}
	return neighbour
}

// neighboursDoubt says why no failed check is surely the app's fault, or is empty.
func (p *Planner) neighboursDoubt() string {
	earlier := p.neighbours
	if len(earlier) == 0 {
		return ""
	}
	who := earlier[0].Name
	if len(earlier) > 1 {
		who += fmt.Sprintf(" and %d more", len(earlier)-1)
	}
	return who + " had changed the app's data before, which may be why; add --reset-command, or verify this file alone"
}

// leftBy names a neighbour that has entered the text which a check finds, unless that was seen to appear on its page.
func (h hearing) leftBy(i int) string {
	check := h.checks[i]
	for _, neighbour := range h.neighbours {
		isTheirs := slices.ContainsFunc(check.Texts, func(text string) bool {
			return slices.ContainsFunc(neighbour.Entered, func(value string) bool { return fact.Same(value, text) })
		})
		if isTheirs && !check.Not && !h.sawAppear(i) {
			return neighbour.Name
		}
	}
	return ""
}

func (h hearing) sawAppear(i int) bool {
	isBefore := func(scene *fact.Scene) bool {
		return scene.Path() == h.scene.Path() && h.facts.Read(h.checks[i], scene).Truth == fact.No
	}
	return slices.ContainsFunc(h.deeds, func(done deed) bool { return isBefore(done.before) })
}
