package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// Map is an app's screens, as a scan has sketched them. The first is the start page.
type Map []journal.Sketch

// Screen finds the sketch with a number.
func (m Map) Screen(n int) (journal.Sketch, bool) {
	if i := slices.IndexFunc(m, func(s journal.Sketch) bool { return s.N == n }); i >= 0 {
		return m[i], true
	}
	return journal.Sketch{}, false
}

// byWay has the screens that are quickest to reach first.
func (m Map) byWay() Map {
	return slices.SortedStableFunc(slices.Values(m), func(a, b journal.Sketch) int { return cmp.Compare(len(a.Way), len(b.Way)) })
}

// Text tells the screens from offset on, in about limit characters, and where to go on or 0. No control is told twice in a menu.
func (m Map) Text(offset, limit int) (_ string, next int) {
	var text strings.Builder
	told := map[string]bool{}
	for i, screen := range m.byWay() {
		part := describe(screen, told, briefly)
		if i > offset && text.Len()+len(part) > limit {
			return text.String(), i
		}
		if i >= offset && strings.Count(part, "\n") > 1 { // else it has nothing but its way to tell
			text.WriteString(part)
		}
	}
	return text.String(), 0
}

// detail is how many records of a list are told in full, and how many characters of a screen's text.
type detail struct{ records, text int }

var briefly, fully = detail{1, 0}, detail{mostRecords, longestText}

// Describe tells all that is known of a screen.
func Describe(screen journal.Sketch) string { return describe(screen, map[string]bool{}, fully) }

// describe leaves out what has been told: a link anywhere, and anything else on a page of the same template.
func describe(screen journal.Sketch, told map[string]bool, how detail) string {
	var text strings.Builder
	isNews := func(scope, words string) bool {
		was := told[scope+words]
		told[scope+words] = true
		return !was
	}
	add := func(label string, parts ...string) {
		if line := inert.Line(strings.Join(parts, ", ")); line != "" && isNews(screen.Template, "line "+label+line) {
			fmt.Fprintf(&text, "  %s%s\n", label, line)
		}
	}
	way := strings.Join(screen.Way, "; ")
	if len(screen.Way) > 1 {
		way += " (at " + screen.Path + ")"
	}
	fmt.Fprintf(&text, "[%d] %s\n", screen.N, inert.Line(way))
	add("headings: ", slices.DeleteFunc(quoted(screen.Headings), func(heading string) bool { return !isNews(screen.Template, heading) })...)
	var controls []string
	for _, c := range screen.Controls {
		scope := screen.Template
		if c.Role == "link" {
			scope = ""
		}
		if words := controlWords(c); isNews(scope, words) {
			controls = append(controls, words)
		}
	}
	add("", controls...)
	for _, f := range screen.Forms {
		if isNews(screen.Template, fmt.Sprint(namesOf(f.Fields), f.Button.Name)) {
			add("form: ", eachControl(append(slices.Clone(f.Fields), f.Button))...)
		}
	}
	for _, list := range screen.Lists {
		if len(list.Records) > 0 && isNews(screen.Template, fmt.Sprint(list.Title, list.Records[0][0], list.Count)) {
			add(fmt.Sprintf("list of %d: ", list.Count), listWords(list, how.records))
		}
	}
	add("values: ", screen.Values...)
	if how.text > 0 {
		add("text: ", strings.ReplaceAll(inert.Cut(screen.Text, how.text), "\n", " | "))
	}
	return text.String()
}

func listWords(list journal.SketchedList, inFull int) string {
	var parts []string
	if len(list.Columns) > 0 {
		parts = append(parts, "columns "+strings.Join(list.Columns, " | "))
	}
	for i, record := range list.Records {
		words := strconv.Quote(inert.Cut(record[0], longestName))
		if i < inFull && len(record) > 1 {
			words += " (" + strings.Join(record[1:], " | ") + ")"
		}
		if i == 0 && len(list.Controls) > 0 {
			words += " with " + strings.Join(eachControl(list.Controls), ", ")
		}
		parts = append(parts, words)
	}
	return strings.Join(parts, "; ")
}

func eachControl(controls []journal.SketchedControl) (words []string) {
	for _, c := range controls {
		if c.Role != "" && !slices.Contains(words, controlWords(c)) {
			words = append(words, controlWords(c))
		}
	}
	return words
}

func controlWords(c journal.SketchedControl) string {
	c.Name = inert.Cut(c.Name, longestName)
	var notes []string
	if c.Type != "" && c.Type != textField {
		notes = append(notes, strings.TrimSpace(c.Type+" "+strings.Join(c.Options, "|")))
	}
	if c.Value != "" && c.Value != c.Name {
		notes = append(notes, "= "+strconv.Quote(c.Value))
	}
	if c.Required {
		notes = append(notes, "required")
	}
	if notes == nil {
		return targetOf(c).String()
	}
	return targetOf(c).String() + " (" + strings.Join(notes, ", ") + ")"
}

func quoted(texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, strconv.Quote(text))
	}
	return all
}

func namesOf(controls []journal.SketchedControl) (names []string) {
	for _, c := range controls {
		names = append(names, cmp.Or(c.Name, c.Icon))
	}
	return names
}

// controlsOf lists all that can be operated on a screen.
func controlsOf(screen journal.Sketch) []journal.SketchedControl {
	all := slices.Clone(screen.Controls)
	for _, f := range screen.Forms {
		all = append(append(all, f.Fields...), f.Button)
	}
	for _, list := range screen.Lists {
		all = append(all, list.Controls...)
	}
	return all
}

// nameOf is how a person would call a screen.
func nameOf(screen journal.Sketch) string {
	return strings.TrimSpace(screen.Template + " " + strings.Join(quoted(first(screen.Headings, 2)), " "))
}

// shows reports whether the screen was seen with a text.
func shows(screen journal.Sketch, text string) bool {
	seen := slices.Concat([]string{screen.Text}, screen.Headings, screen.Values, namesOf(controlsOf(screen)))
	for _, list := range screen.Lists {
		seen = slices.Concat(seen, list.Columns, slices.Concat(list.Records...))
	}
	return fact.Has(strings.Join(seen, "\n"), text)
}

func (m Map) shows(text string) bool {
	return slices.ContainsFunc(m, func(screen journal.Sketch) bool { return shows(screen, text) })
}

// startsFor lists the screens on which a step could be the first, the nearest first.
func (m Map) startsFor(step script.Step) Map {
	return slices.DeleteFunc(m.byWay(), func(screen journal.Sketch) bool {
		switch {
		case step.Action != nil && step.Action.On.In.Kind == "row":
			return !shows(screen, step.Action.On.In.Name)
		case step.Action != nil && step.Action.Kind == script.Open:
			return !shows(screen, step.Action.On.Name)
		case step.Action != nil && step.Action.Kind != page.Navigate:
			names := namesOf(controlsOf(screen))
			for _, list := range screen.Lists {
				names = append(names, list.Columns...)
			}
			return !slices.ContainsFunc(names, func(name string) bool {
				return page.Compare(name, cmp.Or(step.Action.On.Name, step.Action.On.Icon)) >= page.SameButCount
			})
		case step.Check != nil && !step.Check.Not:
			return !slices.ContainsFunc(textsOf(*step.Check), func(text string) bool { return shows(screen, text) })
		}
		return true
	})
}

// glance tells a page in a line, so that steps which went wrong there can be put right without a look.
func glance(shown *page.Page) string {
	const longest = 450
	var controls []string
	for _, c := range shown.Controls {
		if words := targetOf(sketchControl(c)).String(); !c.InMenu && !slices.Contains(controls, words) {
			controls = append(controls, words)
		}
	}
	return inert.Line(inert.Cut(strings.ReplaceAll(shown.Text, "\n", " | "), longest) + " Controls: " + inert.Cut(strings.Join(controls, ", "), longest))
}

// searched says where peruse has looked.
func (m Map) searched() string {
	const mostNamed = 12
	var templates []string
	for _, screen := range m {
		if !slices.Contains(templates, screen.Template) {
			templates = append(templates, screen.Template)
		}
	}
	where := strings.Join(first(templates, mostNamed), ", ")
	if more := len(templates) - mostNamed; more > 0 {
		where += fmt.Sprintf(" and %d more", more)
	}
	return fmt.Sprintf("peruse looked at %s, on %s.", journal.Count(len(m), "screen"), cmp.Or(where, "no page"))
}
