package verify

import (
	"slices"

	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
)

// deed is an action that has been done.
type deed struct {
	action  script.Action
	control page.Control
	// after is the scene as it was just before the next action.
	before, after *fact.Scene
	// asked is set when the instructions account for the action, and is not for a model's detour.
	asked bool
}

// loads reports whether the action gets a page anew, so that all on it is news.
func (d deed) loads() bool {
	return d.action.Kind == page.Navigate || d.action.Kind == page.Reload
}

func (d deed) fills() bool { return d.action.Kind == page.Type }

// onlyLooks reports whether the action leaves the app as it is.
func (d deed) onlyLooks() bool {
	return slices.Contains([]page.ActionKind{page.Scroll, page.Wait, page.Hover, page.SwitchTab}, d.action.Kind)
}

// stage is the actions between two groups of checks.
type stage struct {
	first *fact.Scene
	deeds []deed
	// doubt says why a check that fails might be no fault of the app.
	doubt string
	// isMadeUp is set once peruse has chosen a form's values.
	isMadeUp bool
	// previous is the last deed of the stages before.
	previous *deed
	// neighbours are the Planner's.
	neighbours []Neighbour
}

func (p *Planner) beginStage() {
	p.scene = p.scene.Afresh()
	p.stage = stage{first: p.scene, previous: p.stage.last(), doubt: p.neighboursDoubt(), neighbours: p.neighbours}
}

func (s *stage) last() *deed {
	if len(s.deeds) == 0 {
		return s.previous
	}
	return &s.deeds[len(s.deeds)-1]
}

func (s *stage) waited(now *fact.Scene) {
	if len(s.deeds) > 0 {
		s.last().after = now
	}
}

// add takes in the action that has just been done.
func (p *Planner) add(done deed) {
	done.after = p.scene
	switch {
	case done.fills() && done.action.Text != "":
		p.scene.Typed, p.scene.LastTyped = append(p.scene.Typed, done.action.Text), done.action.Text
	case done.loads():
		// A field that is filled from the address has not been stored either.
		p.scene.Typed = slices.DeleteFunc(slices.Clone(p.scene.Typed), func(typed string) bool { return !p.scene.HasInQuery(typed) })
	}
	p.stage.deeds = append(p.stage.deeds, done)
	p.trouble.note(p.turn.Last.Events, &done)
}

func (s *stage) forFacts(due []script.Step) fact.Stage {
	facts := fact.Stage{First: s.first}
	for _, done := range s.deeds {
		if done.control.Name != "" {
			facts.Operated = append(facts.Operated, done.control.Name)
		}
	}
	facts.WantsErrorPage = slices.ContainsFunc(due, func(step script.Step) bool {
		return !step.Check.Not && slices.ContainsFunc(step.Check.Texts, fact.IsErrorPage)
	})
	return facts
}

// cause finds the latest action that gave a check a reason to hold, or gives -1.
func (s *stage) cause(facts fact.Stage, check script.Check) int {
	if check.Kind == script.Typed {
		check.Kind, check.Texts = script.Text, []string{s.last().after.LastTyped}
	}
	for i, done := range slices.Backward(s.deeds) {
		// What a page repeats while it is typed has not been taken in yet.
		echoes := done.fills() && i < len(s.deeds)-1 && slices.ContainsFunc(check.Texts, func(text string) bool {
			// A search's hit holds the words that were sought, and may come before they are sent.
			return fact.Has(done.action.Text, text) || fact.Has(text, done.action.Text) && !isSearch(done.control)
		})
		if !echoes && facts.Read(check, done.after).IsNewSince(facts.Read(check, done.before)) {
			return i
		}
		if done.loads() && done.asked {
			break
		}
	}
	return -1
}

// startOfWork is the page at the end of the stage as it first was, or else the stage's first scene.
func (s *stage) startOfWork() *fact.Scene {
	for _, done := range s.deeds {
		if !done.loads() && done.before.Route() == s.last().after.Route() {
			return done.before
		}
	}
	return s.first
}

// sets reports whether the check asks for the very value that an action gave, which "still" cannot excuse.
func (s *stage) sets(check script.Check) bool {
	return !check.Not && s.endsInLoad() && slices.ContainsFunc(s.deeds, func(done deed) bool {
		gives := done.action.Kind == page.Type || done.action.Kind == page.Select
		return gives && slices.Contains(check.Texts, done.action.Text) ||
			done.action.Kind == page.Check && fact.Same(done.control.Name, check.On.Name)
	})
}

// endsInLoad reports whether no action has worked on the page since it was loaded.
func (s *stage) endsInLoad() bool {
	for _, done := range slices.Backward(s.deeds) {
		if done.action.Kind != page.Wait && done.action.Kind != page.Scroll {
			return done.asked && (done.loads() || done.action.Kind == page.Back || done.action.Kind == page.SwitchTab)
		}
	}
	return true
}
