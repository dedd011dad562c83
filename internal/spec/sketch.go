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
	"github.com/peruse/peruse/internal/inert"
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

// The types of field that the sketches add to those of HTML.
const (
	textField   = "text"
	searchField = "search"
	emailField  = "email"
	numberField = "number"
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
	// isOpened has the address of each link in a menu, and of each step.
	isOpened map[string]bool
}

// NewSketcher gives one that has seen nothing.
func NewSketcher() *Sketcher {
	return &Sketcher{ways: map[string][]string{}, states: map[int]string{}, isOpened: map[string]bool{},
		offered: map[string]map[string]bool{}, ofTemplate: map[string]int{}, sketched: map[string]journal.Sketch{}}
}

// See takes in a step, and gives a sketch if its page is new or now has a shorter way. origin is that of the app.
func (s *Sketcher) See(step journal.Step, done page.Step, origin *url.URL, content func() *page.Content) *journal.Sketch {
	s.mu.Lock()
	defer s.mu.Unlock()
	from := s.states[step.Worker]
	s.states[step.Worker], s.isOpened[done.Page.URL] = step.State, true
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

// Unopened lists the addresses that the sketched screens' menus lead to, and that no step has been at.
func (s *Sketcher) Unopened() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return first(slices.DeleteFunc(slices.Sorted(maps.Keys(s.isOpened)), func(address string) bool { return s.isOpened[address] }), mostParts)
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
		if c.InMenu && c.Href != "" && c.Forbidden == "" && !s.isOpened[c.Href] {
			s.isOpened[c.Href] = false
		}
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

func sketchOf(shown *page.Page, content *page.Content) journal.Sketch {
	sketch := journal.Sketch{Headings: content.Headings, Text: inert.Cut(shown.Text, longestText)}
	told := map[int]bool{}
	for _, found := range first(form.Find(shown), mostParts) {
		f := journal.SketchedForm{OfAccount: found.Purpose != form.Ordinary}
		for _, field := range first(found.Fields, mostControls) {
			f.Fields, told[field.ID] = append(f.Fields, sketchControl(field)), true
		}
		if len(found.Buttons) > 0 {
			f.Button, told[found.Buttons[0].ID] = sketchControl(found.Buttons[0]), true
		}
		sketch.Forms = append(sketch.Forms, f)
	}
	for _, list := range first(content.Lists, mostParts) {
		sketch.Lists = append(sketch.Lists, sketchList(list, shown))
		for _, record := range list.Records {
			for _, id := range record.Controls {
				told[id] = true
			}
		}
	}
	for _, control := range shown.Controls {
		c := sketchControl(control)
		isSame := func(other journal.SketchedControl) bool { return targetOf(other) == targetOf(c) }
		isLabel := c.Role == page.RoleClickable && slices.ContainsFunc(shown.Controls, func(field page.Control) bool {
			return field.Name == c.Name && fact.RoleOf(field) == "field"
		})
		if !told[control.ID] && !isLabel && c.Name+c.Icon != "" && len(sketch.Controls) < mostControls && !slices.ContainsFunc(sketch.Controls, isSame) {
			sketch.Controls = append(sketch.Controls, c)
		}
	}
	for _, value := range first(content.Values, mostParts) {
		sketch.Values = append(sketch.Values, value.Label+": "+inert.Cut(value.Text, longestName))
	}
	return sketch
}

func sketchList(list page.List, shown *page.Page) journal.SketchedList {
	sketch := journal.SketchedList{Title: list.Title, Count: len(list.Records) + list.Omitted}
	for _, column := range list.Columns {
		if column.Name != "" {
			sketch.Columns = append(sketch.Columns, column.Name)
		}
	}
	for i, record := range first(list.Records, mostRecords) {
		cells := []string{record.Title}
		for _, cell := range first(record.Cells, mostParts) {
			if cell != "" && cell != record.Title {
				cells = append(cells, inert.Cut(cell, longestName))
			}
		}
		sketch.Records = append(sketch.Records, cells)
		if i == 0 {
			for _, control := range first(shown.ControlsOf(record.Controls), mostParts) {
				if control.Role != "link" || !strings.Contains(control.Name, record.Title) { // that one goes without saying
					sketch.Controls = append(sketch.Controls, sketchControl(control))
				}
			}
		}
	}
	return sketch
}

func sketchControl(c page.Control) journal.SketchedControl {
	sketch := journal.SketchedControl{Role: fact.RoleOf(c), Name: c.Name, Icon: c.Icon}
	if sketch.Role != "field" {
		return sketch
	}
	sketch.Type, sketch.Options, sketch.Required = c.Type, first(c.Options, mostParts), c.Required
	sketch.Value = inert.Cut(c.Value, longestName/2)
	switch {
	case !c.Editable():
		sketch.Type = "select"
	case form.IsSearch(c):
		sketch.Type = searchField
	case form.IsEmail(c):
		sketch.Type = emailField
	case form.IsNumber(c):
		sketch.Type = numberField
	case form.TakesMark(c):
		sketch.Type = textField
	case c.Type == textField:
		sketch.Type = "" // it asks for something of its own, such as a postcode
	}
	return sketch
}

func targetOf(c journal.SketchedControl) script.Target {
	if c.Name != "" {
		c.Icon = ""
	}
	return script.Target{Role: c.Role, Name: c.Name, Icon: c.Icon}
}

func first[T any](all []T, n int) []T { return all[:min(len(all), n)] }
