package verify

import (
	"fmt"
	"slices"

	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
)

// Neighbour is another verification, whose data may still be in the app.
type Neighbour struct {
	Name string
	// Entered are the values that it has typed or chosen.
	Entered []string
}

// changing are the words of a step that may change the app's data by a GET, which no guard can tell from a read.
const changing = "add create post delete remove save update submit send buy pay checkout complete mark toggle like vote approve"

// SaysItWrites reports whether a step names a control, or a task, that changes data.
func (p *Planner) SaysItWrites() bool {
	return slices.ContainsFunc(p.given.Steps(), func(step script.Step) bool {
		switch action := step.Action; {
		case action == nil:
			return step.Intent == script.ToDo && inFamily(changing, stemsOf(step.Words)...)
		case action.Kind == page.Navigate:
			return inFamily(changing, stemsOf(action.Text)...)
		default:
			return action.Kind == page.Click && inFamily(changing, stemsOf(action.On.Name)...)
		}
	})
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
	who := "the file " + earlier[0].Name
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
