package form

import (
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
)

// Notes are what has been learned of one form. They are not safe for concurrent use.
type Notes struct {
	wants map[string]*wants
	// given holds what the fields held before anything was typed.
	given map[string]string
	// quiet is the page's text before the form had been sent.
	quiet string
	// thorough is set once the form has refused what was optional being left out.
	thorough bool
	lessons  []Lesson
}

// NewNotes starts on a form that has not been touched.
func NewNotes(form Form, page *page.Page) *Notes {
	notes := &Notes{wants: map[string]*wants{}, given: map[string]string{}, quiet: page.Text}
	for _, field := range form.Fields {
		if field.Editable() && kindOf(field) != password && field.Type != "range" && field.Type != "color" {
			notes.given[ID(field)] = field.Value
		}
	}
	return notes
}

func (n *Notes) of(field page.Control) *wants {
	id := ID(field)
	if n.wants[id] == nil {
		w := wantsOf(field)
		n.wants[id] = &w
	}
	return n.wants[id]
}

var repeats = lazyregexp.New(`confirm|repeat|again|re-?(type|enter)|verif`)

// original returns the field that this one must repeat, or else itself.
func (f Form) original(field page.Control) page.Control {
	kind := kindOf(field)
	if kind != password && !repeats.MatchString(labelOf(field)) {
		return field
	}
	return f.Fields[slices.IndexFunc(f.Fields, func(other page.Control) bool { return kindOf(other) == kind })]
}

// complaint is an error message, with the fields that it seems to be about.
type complaint struct {
	text   string
	fields []page.Control
}

var objects = lazyregexp.New(`(?i)\b(must|should|invalid|required|at (least|` +
	`most)|too (short|long|weak|small|large|low|high)|cannot|can't|not (a )?valid|` +
	`please (enter|choose|select|provide|accept|agree|fill|check|tick|pick|use|match|` +
	`include|lengthen)|^(enter|choose|select|pick|use)|already|taken|match|format|` +
	`incorrect|wrong|needs?|missing|only|minimum|maximum|unknown|not (allowed|accepted|recogni[sz]ed))\b`)

// complaints lists what the page has against the form as it was sent.
func (n *Notes) complaints(form Form, current *page.Page) []complaint {
	var all []complaint
	isNew := func(text string) bool {
		return !strings.Contains(n.quiet, text) && !slices.ContainsFunc(all, func(c complaint) bool { return strings.Contains(c.text, text) })
	}
	for _, field := range form.Fields {
		if text := field.Facts.Validation; text != "" && !strings.Contains(n.quiet, text) {
			all = append(all, complaint{text, []page.Control{field}})
		}
	}
	const longestMessage = 200
	var above []page.Control
	for _, line := range slices.Concat(strings.Split(current.Text, "\n"), []string{""}, current.Notices) {
		named := form.namedIn(line)
		if len(line) > longestMessage || !objects.MatchString(line) || !isNew(line) {
			if len(named) > 0 || line == "" {
				above = named // a message that names no field stands under its label
			}
			continue
		}
		if len(named) == 0 {
			named = above
		}
		if len(named) == 0 {
			named = form.plainTexts()
		}
		all = append(all, complaint{line, named})
	}
	return all
}

var (
	labelNoise = lazyregexp.New(`\(.*\)|[*:]`)
	kindWords  = map[kind]string{password: "password", email: "mail", phone: "phone", date: "date"}
)

// namedIn returns the text fields that a line speaks of. The longest name wins, so "Username" is not about "Name".
func (f Form) namedIn(line string) (named []page.Control) {
	line, longest := strings.ToLower(line), 2
	for _, field := range f.Fields {
		for _, name := range []string{labelNoise.ReplaceAllString(field.Name, ""), field.Field, kindWords[kindOf(field)]} {
			name = strings.ToLower(strings.TrimSpace(name))
			if field.Editable() && len(name) > longest && strings.Contains(line, name) {
				named, longest = []page.Control{field}, len(name)
			}
		}
	}
	return named
}

// plainTexts are the fields whose value was a guess, or the only text field.
func (f Form) plainTexts() []page.Control {
	texts := slices.DeleteFunc(slices.Clone(f.Fields), func(c page.Control) bool { return !c.Editable() })
	if len(texts) == 1 {
		return texts
	}
	return slices.DeleteFunc(texts, func(c page.Control) bool { return kindOf(c) != anyText })
}

// learn reports whether another try would be filled in differently.
func (n *Notes) learn(form Form, complaints []complaint) (learned bool) {
	for _, said := range complaints {
		for _, field := range said.fields {
			field = form.original(field)
			if n.of(field).read(said.text) {
				delete(n.given, ID(field))
				n.lessons, learned = append(n.lessons, Lesson{said.text, []string{ID(field)}}), true
			}
		}
	}
	if learned || n.thorough || form.Purpose == SignIn {
		return learned
	}
	// The messages were no help, so take the form's own examples, and leave nothing out.
	n.thorough, n.lessons = true, append(n.lessons, Lesson{})
	for _, field := range form.Fields {
		if example := exampleIn(field.Facts.Placeholder); example != "" && field.Editable() && n.of(field).example == "" {
			n.of(field).example, learned = example, true
		}
		learned = learned || field.Role == "checkbox" && !field.Checked || field.Role == "combobox" || field.Role == page.RoleFile
	}
	return learned
}

var exampleMark = lazyregexp.New(`(?i)^(e\.?g\.?|ex\.|example:),? *`)

// exampleIn tells a placeholder such as "AB-1234" from one such as "Your code".
func exampleIn(placeholder string) string {
	if exampleMark.MatchString(placeholder) || digits.MatchString(placeholder) && strings.Count(placeholder, " ") < 3 {
		return fillMask(exampleMark.ReplaceAllString(placeholder, ""))
	}
	return ""
}
