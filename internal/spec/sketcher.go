package spec

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// What the sketches of a run may hold.
const (
	mostSketches, mostOfTemplate = 150, 10
	longestWay                   = 14
	mostControls, mostParts      = 40, 12
	mostRecords                  = 8
	longestName, longestText     = 80, 2000
)

// Sketcher watches the explorers, and sketches each screen that offers something new. It is safe for concurrent use.
type Sketcher struct {
	mu sync.Mutex
	// ways holds the shortest to each state, and states the one that each worker is in.
	ways   map[string][]string
	states map[int]string
	// offered holds the controls of each template, and sketched the sketch of each state that has one.
	offered    map[string]map[string]bool
	ofTemplate map[string]int
	sketched   map[string]journal.Sketch
	openings   []Opening
	isOpened   map[Opening]bool
}

// NewSketcher gives one that has seen nothing.
func NewSketcher() *Sketcher {
	return &Sketcher{ways: map[string][]string{}, states: map[int]string{}, isOpened: map[Opening]bool{},
		offered: map[string]map[string]bool{}, ofTemplate: map[string]int{}, sketched: map[string]journal.Sketch{}}
}

// See takes in a step, and gives a sketch if its page is new or now has a shorter way. origin is that of the app.
func (s *Sketcher) See(step journal.Step, done page.Step, origin *url.URL, content func() *page.Content) *journal.Sketch {
	s.mu.Lock()
	defer s.mu.Unlock()
	from := s.states[step.Worker]
	s.states[step.Worker], s.isOpened[Opening{Address: done.Page.URL}] = step.State, true
	if on := done.Action.On.Locator; on != nil && done.Before != nil && opensForm.MatchString(on.Name) {
		s.isOpened[Opening{done.Before.URL, *on}] = true
	}
	way := s.wayAfter(from, done, origin)
	if options := page.Where(done.Page.Controls, func(c page.Control) bool { return c.InPicker == page.PickerOption }); len(options) > 0 {
		return s.withOptions(from, done, options)
	}
	// A record of peruse's own will be gone by the time that the sketch is used.
	if known := s.ways[step.State]; way == nil || guard.Marks.MatchString(done.Page.Text) || known != nil && len(known) <= len(way) {
		return nil
	}
	s.ways[step.State] = way
	sketch, isKnown := s.sketched[step.State]
	if !isKnown {
		// An address that has a sketch shows this state only after steps that the way does not have.
		isTaken := slices.ContainsFunc(slices.Collect(maps.Values(s.sketched)), func(other journal.Sketch) bool { return slices.Equal(other.Way, way) })
		if isTaken || !s.isNews(step.Template, done.Page, slices.Contains(way, fillIn)) {
			return nil
		}
		sketch = sketchOf(done.Page, content())
		sketch.N, sketch.Template, sketch.Path = len(s.sketched)+1, step.Template, pathOf(done.Page.URL, origin)
		s.ofTemplate[step.Template]++
		s.noteOpenings(done.Page, len(way) == 1)
	}
	sketch.Way = way
	s.sketched[step.State] = sketch
	return &sketch
}

// withOptions adds to the sketch of a state what the list that a step has opened there offers.
func (s *Sketcher) withOptions(state string, done page.Step, options []page.Control) *journal.Sketch {
	sketch, isKnown := s.sketched[state]
	if !isKnown || done.Action.Kind != page.Click || done.Action.On.Locator == nil {
		return nil
	}
	isNews := false
	learn := func(controls []journal.SketchedControl) []journal.SketchedControl {
		controls = slices.Clone(controls) // the journal has the old ones
		for i, c := range controls {
			if c.Role == "field" && c.Name == done.Action.On.Locator.Name && c.Options == nil {
				for _, option := range first(options, mostParts) {
					controls[i].Options, isNews = append(controls[i].Options, option.Name), true
				}
			}
		}
		return controls
	}
	sketch.Controls, sketch.Forms = learn(sketch.Controls), slices.Clone(sketch.Forms)
	for i := range sketch.Forms {
		sketch.Forms[i].Fields = learn(sketch.Forms[i].Fields)
	}
	if s.sketched[state] = sketch; !isNews {
		return nil
	}
	return &sketch
}

// Opening is an address that a menu leads to or, with a Button, one on that page which may bring up a form.
type Opening struct {
	Address string
	Button  page.Locator
}

// Unopened gives an opening of the sketched screens that no step has tried, and gives it only once.
func (s *Sketcher) Unopened() (Opening, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, opening := range s.openings {
		if !s.isOpened[opening] {
			s.isOpened[opening] = true
			return opening, true
		}
	}
	return Opening{}, false
}

var opensForm = lazyregexp.New(`(?i)^\W*(?:add|new|create|edit)\b`)

func (s *Sketcher) noteOpenings(shown *page.Page, isAtAddress bool) {
	for _, c := range shown.Controls {
		switch {
		case c.Forbidden != "":
		case c.InMenu && c.Href != "":
			s.openings = append(s.openings, Opening{Address: c.Href})
		case isAtAddress && c.Role == "button" && c.Form == 0 && c.Position == 0 && opensForm.MatchString(c.Name):
			s.openings = append(s.openings, Opening{shown.URL, c.Locator})
		}
	}
}

// wayAfter gives steps that lead to the page of a step from a state in a fresh browser, or nil.
func (s *Sketcher) wayAfter(from string, done page.Step, origin *url.URL) []string {
	control, _ := cmp.Or(done.Before, &page.Page{}).TargetOf(done.Action)
	line := wordsFor(done.Action, control, done.Before)
	switch {
	case done.Failed || done.Page.Status >= http.StatusBadRequest || done.Page.IsFile:
		return nil
	case done.Action.Kind == page.Navigate || control.Href == done.Page.URL && done.Before.URL != done.Page.URL:
		return []string{script.Action{Kind: page.Navigate, Text: pathOf(done.Page.URL, origin)}.String()}
	case line == "" || s.ways[from] == nil || done.Action.Kind == page.Type && len(form.Find(done.Page)) <= len(form.Find(done.Before)) ||
		done.Has(func(event page.Event) bool { return event.IsHeld() && !event.Telemetry }):
		return nil
	}
	way := slices.Clone(s.ways[from])
	if sent, isOfForm := formOf(done.Before, control); isOfForm && (done.Action.Kind == page.Key || control.Role == "button") {
		if only, isAlone := sent.Only(); isAlone && only.Value != "" {
			way = append(way, wordsFor(page.Action{Kind: page.Type, Text: only.Value}, only, done.Before))
		} else {
			way = append(way, fillIn)
		}
	}
	if way = append(way, line); len(way) > longestWay || slices.Contains(way, "") {
		return nil
	}
	return way
}

// formOf finds the form that a control is a field of, or sends.
func formOf(shown *page.Page, control page.Control) (form.Form, bool) {
	for _, f := range form.Find(shown) {
		if slices.ContainsFunc(slices.Concat(f.Fields, first(f.Buttons, 1)), func(c page.Control) bool { return c.ID == control.ID }) {
			return f, true
		}
	}
	return form.Form{}, false
}

// wordsFor gives an action as a script has it, or nothing if a script cannot say it.
func wordsFor(action page.Action, control page.Control, on *page.Page) string {
	if control.ID == 0 || len(action.Text) > longestName {
		return ""
	}
	worded := script.Action{Kind: action.Kind, Text: action.Text, On: targetOf(sketchControl(control))}
	namesakes := page.Where(on.Controls, func(c page.Control) bool { return targetOf(sketchControl(c)) == worded.On })
	if len(namesakes) > 1 {
		worded.On.Nth = 1 + slices.IndexFunc(namesakes, func(c page.Control) bool { return c.ID == control.ID })
	}
	if step, ok := script.Line(worded.String()); !ok || step.Action == nil || *step.Action != worded {
		return ""
	}
	return worded.String()
}

// isNews reports whether a page offers a control that no sketch of its template has, and takes its controls in.
// After a form was sent only a field counts, and no toast or busy button.
func (s *Sketcher) isNews(template string, shown *page.Page, isAfterForm bool) (isNews bool) {
	if len(s.sketched) >= mostSketches || s.ofTemplate[template] >= mostOfTemplate {
		return false
	}
	if s.offered[template] == nil {
		s.offered[template], isNews = map[string]bool{}, true
	}
	for _, c := range shown.Controls {
		key := c.Role + " " + c.Icon + strings.Map(dropDigits, c.Name)
		if c.Row != "" || c.Href != "" { // their names are data
			key = c.Role + " " + c.Shape
		}
		if !s.offered[template][key] && c.InPicker == "" && (!isAfterForm || fact.RoleOf(c) == "field") {
			s.offered[template][key], isNews = true, true
		}
	}
	return isNews
}

func dropDigits(r rune) rune {
	if r >= '0' && r <= '9' {
		return -1
	}
	return r
}

// pathOf drops the origin, if it is the app's.
func pathOf(address string, origin *url.URL) string {
	if path, isOwn := strings.CutPrefix(address, origin.Scheme+"://"+origin.Host+"/"); isOwn {
		return "/" + path
	}
	return address
}
