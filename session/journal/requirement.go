package journal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// RequirementState is what became of a requirement.
type RequirementState string

// The states. Met and Broken rest on facts that were read off the page.
const (
	Met       RequirementState = "met"
	Broken    RequirementState = "broken"
	Undecided RequirementState = "undecided"
)

// Requirement is one thing that a spec asks of the app. Each is recorded as undecided at first, and again once it has been tried.
type Requirement struct {
	// N counts from 1.
	N     int              `json:"n"`
	Text  string           `json:"text"`
	State RequirementState `json:"state"`
	// Evidence is what the page showed or, for Undecided, why that settles nothing.
	Evidence string `json:"evidence"`
	// Opinion is set if a model thinks that the app falls short, which peruse could not confirm.
	Opinion bool `json:"opinion,omitempty"`
	// Steps are those that were tried, as a script has them, and Script is the file that holds them once they have decided.
	Steps  []string `json:"steps,omitempty"`
	Script string   `json:"script,omitempty"`
	// Shown is the page on which steps ended undecided, in brief.
	Shown string `json:"shown,omitempty"`
	// URL and Screenshot, which is relative to the run's folder, show where the steps ended.
	URL        string `json:"url,omitempty"`
	Screenshot string `json:"screenshot,omitempty"`
}

// SpecAnswer is how a model reads the spec on a question. It makes no finding until a person agrees.
type SpecAnswer struct {
	Meant bool `json:"meant"`
	// Quote is the line of the spec that says so.
	Quote string `json:"quote"`
}

// Sketch is one screen of the app in brief, for a model to plan on.
type Sketch struct {
	// N counts from 1. A later sketch with the same N has a shorter Way.
	N int `json:"n"`
	// Path is the address without its origin, and Way the steps that lead there, as a script has them.
	Path     string   `json:"path"`
	Way      []string `json:"way"`
	Template string   `json:"template"`
	Headings []string `json:"headings,omitempty"`
	// Controls are those outside its forms' fields and its lists' records.
	Controls []SketchedControl `json:"controls,omitempty"`
	Forms    []SketchedForm    `json:"forms,omitempty"`
	Lists    []SketchedList    `json:"lists,omitempty"`
	// Values read as "Total: $12".
	Values []string `json:"values,omitempty"`
	// Text is the start of all that it shows.
	Text string `json:"text,omitempty"`
}

// SketchedControl is a control as a script names it.
type SketchedControl struct {
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	Icon string `json:"icon,omitempty"`
	// Type is a field's: that of its input, "select", "search", or "text" for one that takes any.
	Type     string   `json:"type,omitempty"`
	Value    string   `json:"value,omitempty"`
	Options  []string `json:"options,omitempty"`
	Required bool     `json:"required,omitempty"`
}

// SketchedForm is fields with the button that sends them, which is zero if Enter does.
type SketchedForm struct {
	Fields []SketchedControl `json:"fields"`
	Button SketchedControl   `json:"button,omitzero"`
	// OfAccount is set if it signs in, or changes how the user does.
	OfAccount bool `json:"of_account,omitempty"`
}

// SketchedList has the first few of Count records, each with its title first, and the Controls of the first.
type SketchedList struct {
	Title    string            `json:"title,omitempty"`
	Count    int               `json:"count"`
	Columns  []string          `json:"columns,omitempty"`
	Records  [][]string        `json:"records,omitempty"`
	Controls []SketchedControl `json:"controls,omitempty"`
}

// Spec is what a run's requirements and sketches add up to.
type Spec struct {
	// Requirements are in the order in which they were given.
	Requirements []Requirement
	Sketches     []Sketch
}

func (r *Run) addSpec(record Record) {
	switch requirement, sketch := record.Requirement, record.Sketch; {
	case requirement != nil:
		r.Spec.Requirements = put(r.Spec.Requirements, *requirement, func(other Requirement) bool { return other.N == requirement.N })
	case sketch != nil:
		r.Spec.Sketches = put(r.Spec.Sketches, *sketch, func(other Sketch) bool { return other.N == sketch.N })
	}
}

// In lists the requirements in a state.
func (s Spec) In(state RequirementState) []Requirement {
	return slices.DeleteFunc(slices.Clone(s.Requirements), func(r Requirement) bool { return r.State != state })
}

// WorstFirst has the broken requirements, the opinions, the other undecided ones, and then those that are met.
func (s Spec) WorstFirst() []Requirement {
	rank := func(r Requirement) int {
		return slices.Index([]bool{r.State == Broken, r.Opinion, r.State == Undecided, true}, true)
	}
	return slices.SortedStableFunc(slices.Values(s.Requirements), func(a, b Requirement) int { return cmp.Compare(rank(a), rank(b)) })
}

// Tally reads "5 requirements: 1 broken, 2 undecided, 2 met.", and is empty for a run that has none.
func (s Spec) Tally() string {
	var parts []string
	for _, state := range []RequirementState{Broken, Undecided, Met} {
		if n := len(s.In(state)); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, state))
		}
	}
	if parts == nil {
		return ""
	}
	return Count(len(s.Requirements), "requirement") + ": " + strings.Join(parts, ", ") + "."
}

// Label is the state, or "opinion" for an undecided requirement that has one.
func (r Requirement) Label() string {
	if r.Opinion {
		return string(Opinion)
	}
	return string(r.State)
}

// Outcome is the state as a check would have it.
func (r Requirement) Outcome() Outcome {
	return cmp.Or(map[RequirementState]Outcome{Met: OutcomePassed, Broken: OutcomeFailed}[r.State], OutcomeUndecided)
}

func (a SpecAnswer) String() string {
	word := "no"
	if a.Meant {
		word = "yes"
	}
	return fmt.Sprintf("As the model reads the spec, %s: %q", word, a.Quote)
}
