package form

import (
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/page"
)

// Trial is one way of filling in a form and sending it. The zero value fills it in properly.
type Trial struct {
	// Name tells a form's trials apart, and says what is odd about this one.
	Name string
	// Untouched sends the form with nothing typed in.
	Untouched bool
	// Own, if it has a mark, fills the form in as a record of peruse's own.
	Own Own
	// values are texts, options or, for a box to flip, anything, by field.
	values map[string]string
	// button is pressed in place of the form's first; key in place of any.
	button, key string
	// isTheirs is set in a Completion.
	isTheirs func(page.Control) bool
}

// Untouched is the trial that sends a form as it comes.
func Untouched() Trial { return Trial{Name: "nothing filled in", Untouched: true} }

// IsValid reports whether the trial is the proper one.
func (t Trial) IsValid() bool { return t.Name == "" }

type edge struct{ name, value string }

// These are what people really type. None is meant to break into anything.
var (
	textEdges = []edge{
		{"punctuation", `Sample O'Brien "Jr." (50% off & more? a+b \ [#1 <3`},
		{"other scripts", "Sample Zoë Ñandú 山田 مرحبا 🙂👍🏽"},
		{"only spaces", "   "},
		{"a very long text", "Sample " + strings.Repeat("long text ", 60) + "end"},
		{"nothing", ""},
	}
	numberEdges = []edge{{"zero", "0"}, {"a negative number", "-1"}, {"a fraction", "1.5"}, {"a huge number", "99999999999"}, {"nothing", ""}}
	dateEdges   = []edge{{"a date long past", "1900-01-01"}, {"a leap day", "2028-02-29"}, {"a date far ahead", "2999-12-31"}, {"nothing", ""}}
	emailEdges  = []edge{{"an unusual address", "Tester.O'Brien+tag@mail.example.com"}, {"nothing", ""}}
)

// maxTrials bounds the work on one form.
const maxTrials = 32

// Trials lists what a tester tries once a form has been sent properly, the most telling first.
func (f Form) Trials() []Trial {
	if f.Purpose == SignIn {
		return nil
	}
	var texts []page.Control
	columns := [][]Trial{f.endings()}
	for _, field := range f.Fields {
		switch kind := kindOf(field); {
		case field.Disabled || field.Forbidden != "" || f.identifies(field):
		case !field.Editable():
			columns = append(columns, f.choices(field))
		case field.Facts.Pattern != "" || kind == password || field.Facts.Segments > 0 && kind == number:
		case kind == number || kind == date && (field.Type == "date" || field.Facts.Segments > 0) || kind == email:
			columns = append(columns, f.limits(field))
		case kind == query || IsMadeUp(string(kind)):
			texts = append(texts, field)
		case !field.Required && field.Type != "color":
			columns = append(columns, []Trial{with(edge{"nothing", ""}, field)})
		}
	}
	return interleave(append(textTrials(texts), columns...))
}

// textTrials gives all text fields the same odd text at once, unless they are
// few. One that is refused would hide the others, so empty ones are tried singly.
func textTrials(fields []page.Control) (columns [][]Trial) {
	const few = 2
	var together []Trial
	for i, field := range fields {
		var alone []Trial
		for _, odd := range textEdges {
			isEmpty := strings.TrimSpace(odd.value) == ""
			switch {
			case odd.value == "" && field.Required:
			case isEmpty || len(fields) <= few:
				alone = append(alone, with(odd, field))
			case i == 0:
				together = append(together, with(odd, fields...))
			}
		}
		columns = append(columns, alone)
	}
	return append([][]Trial{together}, columns...)
}

func with(odd edge, fields ...page.Control) Trial {
	trial := Trial{Name: fmt.Sprintf("%s in %q", odd.name, fields[0].Name), values: map[string]string{}}
	if len(fields) > 1 {
		trial.Name += " and the other text fields"
	}
	for _, field := range fields {
		value := []rune(odd.value)
		if most := field.Facts.MaxLength; most > 0 {
			value = value[:min(len(value), most)]
		}
		trial.values[ID(field)] = string(value)
	}
	return trial
}

// limits tries the ends of a field's range, and what else the browser lets through.
func (f Form) limits(field page.Control) (trials []Trial) {
	facts := field.Facts
	edges := map[kind][]edge{number: numberEdges, date: dateEdges, email: emailEdges}[kindOf(field)]
	// The browser checks a field only as its <form> is submitted.
	isChecked := field.Form != 0 && (len(f.Buttons) == 0 || f.Buttons[0].Type == "submit") || field.Type == "range"
	edges = slices.DeleteFunc(slices.Clone(edges), func(e edge) bool {
		return e.value == facts.Min && e.value != "" || isChecked && !fits(field, e.value)
	})
	for _, limit := range []edge{{"the most allowed", facts.Max}, {"the least allowed", facts.Min}} {
		if limit.value != "" {
			edges = slices.Insert(edges, 0, limit)
		}
	}
	if field.Type == "range" && facts.Max == "" {
		edges = append(edges, edge{"the most allowed", "100"})
	}
	if field.Type == "text" && facts.Segments == 0 {
		edges = append(edges, edge{"a word", "many"})
	}
	for _, odd := range edges {
		trials = append(trials, with(odd, field))
	}
	return trials
}

func fits(field page.Control, value string) bool {
	facts := field.Facts
	n, isNumber := parseNumber(value)
	switch {
	case value == "":
		return !field.Required && field.Type != "range"
	case field.Type == "text" || field.Type == "email":
		return true
	case !isNumber:
		return value >= facts.Min && (facts.Max == "" || value <= facts.Max)
	}
	least, hasLeast := parseNumber(facts.Min)
	most, hasMost := parseNumber(facts.Max)
	return (!hasLeast || n >= least) && (!hasMost || n <= most) && (facts.Step != "" && facts.Step != "1" || !strings.Contains(value, "."))
}

// choices sends the form with each other setting of a list or box.
func (f Form) choices(field page.Control) (trials []Trial) {
	if len(f.Buttons) == 0 || SetsLanguage(field) {
		return nil
	}
	if isToggle(field) && (field.Role != "radio" || !field.Checked) && !field.Required {
		return []Trial{with(edge{"the other setting", "flip"}, field)}
	}
	for _, option := range OptionsToTry(field) {
		trials = append(trials, with(edge{fmt.Sprintf("%q", option), option}, field))
	}
	return trials
}

// OptionsToTry returns all options of a short native list, and a sample of a long one.
func OptionsToTry(list page.Control) []string { return SampleOf(list.Options) }

// SampleOf returns all of a few options, and the first two, the middle and the last of many.
func SampleOf[Option any](options []Option) []Option {
	const short = 8
	if n := len(options); n > short {
		options = []Option{options[0], options[1], options[n/2], options[n-1]}
	}
	return options
}

// endings are the other ways of leaving the form once it is filled in.
func (f Form) endings() (trials []Trial) {
	for i, button := range f.Buttons {
		if i > 0 && button.Forbidden == "" {
			trials = append(trials, Trial{Name: "sent by " + button.String(), button: button.Name})
		}
	}
	if _, isAlone := f.Only(); !isAlone {
		return trials
	}
	var keys []string
	switch field := f.Fields[0]; {
	case len(f.Buttons) > 0 && f.Buttons[0].Forbidden == "":
		keys = []string{"Enter"}
	case len(f.Buttons) == 0 && (len(field.Gestures.Keys) > 0 || field.Value != ""):
		keys = []string{"Escape", "Tab"} // which cancel and save an edit in place
	}
	for _, key := range keys {
		trials = append(trials, Trial{Name: "left by " + key, key: key})
	}
	return trials
}

// interleave takes from each column in turn, so that the bound leaves no field out.
func interleave(columns [][]Trial) (trials []Trial) {
	for row, more := 0, true; more; row++ {
		more = false
		for _, column := range columns {
			if row < len(column) && len(trials) < maxTrials {
				trials, more = append(trials, column[row]), true
			}
		}
	}
	return trials
}
