package form

import (
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/page"
)

const (
	// maxSends bounds the corrections of one trial; a sign-in form gets fewer.
	maxSends, maxSignIns = 6, 2
	maxActions           = 60
)

// Filler carries out one trial, an action at a time, since each can change the form.
type Filler struct {
	trial Trial
	notes *Notes
	form  Form
	// handled holds the fields that have been seen to since the form was last sent.
	handled map[string]bool
	typed   map[string]string
	picker  picker
	// hasLeft is set once the last field has been left by Tab.
	isSent, hasLeft bool
	sends, actions  int

	// Refusal is what the form had against the last try, or empty if it took it.
	Refusal string
}

// Fill starts a trial on a form of the current page.
func (f Form) Fill(trial Trial, notes *Notes) *Filler {
	return &Filler{trial: trial, notes: notes, form: f, handled: map[string]bool{}, typed: map[string]string{}}
}

// Next returns the action to take on the page, or false when the trial is over.
func (f *Filler) Next(current *page.Page) (page.Action, bool) {
	if action, found := f.pick(current); found {
		return action, true
	}
	f.actions++
	if f.actions > maxActions || f.isNeedless() || !f.locate(current) || f.isSent && !f.correct(current) {
		return page.Action{}, false
	}
	for _, field := range f.form.Fields {
		if id := ID(field); !f.handled[id] && !field.Disabled && field.Forbidden == "" && !f.trial.spares(field) {
			f.handled[id] = true
			if action, needed := f.fill(field, current); needed {
				return action, true
			}
		}
	}
	if field, found := f.fieldToLeave(); found {
		f.hasLeft = true
		return page.Action{Kind: page.Key, On: field.Target(), Text: "Tab"}, true
	}
	f.isSent, f.hasLeft, f.Refusal = true, false, "" // if this try is held, no answer to it is read
	f.sends++
	return f.send(current)
}

// fieldToLeave finds the field with the focus if the button is disabled, since a form may check a field only once it is left.
func (f *Filler) fieldToLeave() (page.Control, bool) {
	i := slices.IndexFunc(f.form.Fields, func(c page.Control) bool { return c.Focused && c.Editable() })
	if i < 0 || f.hasLeft || !f.trial.IsValid() || !f.isBarred() {
		return page.Control{}, false
	}
	return f.form.Fields[i], true
}

func (f *Filler) isThorough() bool { return f.notes.thorough || f.trial.Own.IsVaried }

// HasSent reports whether the latest action sends the form.
func (f *Filler) HasSent() bool { return f.isSent }

// Form is the form as it was last seen.
func (f *Filler) Form() Form { return f.form }

// locate finds the form again, as the one that shares most of its fields.
func (f *Filler) locate(page *page.Page) bool {
	known := map[string]bool{}
	for _, field := range f.form.Fields {
		known[ID(field)+field.String()] = true
	}
	most := 0
	for _, form := range Find(page) {
		shared := 0
		for _, field := range form.Fields {
			if known[ID(field)+field.String()] {
				shared++
			}
		}
		if shared > most {
			f.form, most = form, shared
		}
	}
	if most == 0 && f.isSent {
		f.Refusal = ""
	}
	return most > 0
}

// correct reads the form's answer, and reports whether to send it again.
func (f *Filler) correct(page *page.Page) bool {
	complaints := f.notes.complaints(f.form, page)
	if len(complaints) == 0 && f.isBarred() {
		complaints = []complaint{{text: "its button stays disabled"}}
	}
	f.Refusal = ""
	if len(complaints) == 0 {
		return false
	}
	f.Refusal = complaints[0].text
	if !f.trial.IsValid() || f.sends == maxSends || f.form.Purpose == SignIn && f.sends == maxSignIns {
		return false
	}
	f.isSent = false
	clear(f.handled)
	return f.notes.learn(f.form, complaints)
}

// isBarred reports whether the button is disabled though the form is still filled in.
func (f *Filler) isBarred() bool {
	return len(f.form.Buttons) > 0 && f.form.Buttons[0].Disabled &&
		slices.ContainsFunc(f.form.Fields, func(c page.Control) bool {
			return c.Value != "" && (f.typed[ID(c)] != "" || f.trial.isTheirs != nil)
		})
}

var (
	agrees      = lazyregexp.New(`(?i)agree|accept|terms|consent|confirm|acknowledge|privacy`)
	isPrompting = lazyregexp.New(`(?i)^\W*($|select|choose|pick|please|none\b)`)
)

func (f *Filler) fill(field page.Control, current *page.Page) (page.Action, bool) {
	action := page.Action{On: field.Target()}
	odd, isOdd := f.trial.values[ID(field)]
	switch {
	case field.Editable() && field.Role == "combobox" && f.trial.Own.Mark != "" && !IsRequired(field) && !f.notes.thorough:
		return action, false // a suggestion takes several steps, and a form that needs one says so
	case field.Editable():
		return f.write(field, current)
	case f.trial.Untouched:
		return action, false
	case isToggle(field) && isOdd:
		action.Kind = page.Click
		return action, field.Role != "radio" || !field.Checked
	case field.Role == "radio":
		action.Kind = page.Check
		return action, !slices.ContainsFunc(f.form.Fields, func(other page.Control) bool {
			_, isWanted := f.trial.values[ID(other)]
			return other.Role == "radio" && other.Field == field.Field && (other.Checked || isWanted)
		})
	case isToggle(field):
		action.Kind = page.Check
		return action, !field.Checked && (field.Required || f.isThorough() || agrees.MatchString(field.Name))
	case field.Role == page.RoleFile:
		action.Kind = page.Upload
		return action, field.Value == ""
	case field.Type == "select":
		return f.choose(field, odd, isOdd)
	}
	action.Kind = page.Click
	if isPrompting.MatchString(field.Value) {
		f.picker.unopened, f.picker.field = current, field
	}
	return action, f.picker.unopened != nil
}

func (f *Filler) choose(list page.Control, odd string, isOdd bool) (page.Action, bool) {
	action := page.Action{Kind: page.Select, On: list.Target(), Text: odd}
	if isOdd {
		return action, list.Value != odd
	}
	if i := f.trial.Own.prefers(list.Options); i >= 0 {
		action.Text = list.Options[i]
		return action, list.Value != action.Text
	}
	isUnset := isPrompting.MatchString(list.Value) || !slices.Contains(list.Options, list.Value) ||
		(f.isThorough() || list.Required) && list.Value == list.Options[0] && !SetsLanguage(list)
	i := slices.IndexFunc(list.Options, func(option string) bool {
		return option != list.Value && !isPrompting.MatchString(option) && !guard.Marks.MatchString(option)
	})
	if i < 0 || !isUnset {
		return action, false
	}
	action.Text = list.Options[i]
	return action, true
}

func (f *Filler) write(field page.Control, current *page.Page) (page.Action, bool) {
	id, source := ID(field), f.form.original(field)
	given := f.notes.given[id]
	_, isAlone := f.form.Only()
	value, isOdd := f.trial.values[ID(source)]
	switch {
	case f.form.identifies(field):
		return page.Action{}, false
	case f.trial.Untouched:
		value = given
		if field.Type == "range" || field.Type == "color" || given != "" && !IsMadeUp(field.Value) {
			return page.Action{}, false
		}
	case isOdd:
	case given != "" && !isAlone && (f.trial.Own.Mark == "" || strings.Trim(given, "0.,") != ""): // a zero would hide what becomes of it
		// What a field came with is valid, and with writes allowed it is the user's data.
		value = given
		if strings.HasSuffix(given, "…") {
			return page.Action{}, false
		}
	default:
		value = f.notes.of(source).valueFor(source)
		switch {
		case field.Role == "combobox" && IsAnyText(page.Action{Kind: page.Type, Text: value}):
			value = string(query) // the start of a suggestion
		case value == given && kindOf(field) == anyText:
			value += " edited"
		case f.trial.Own.Mark != "":
			if isReference(source) && !f.notes.of(source).isNumeric {
				value = string(anyText)
			}
			value = f.trial.Own.valueFor(source, slices.IndexFunc(f.form.Fields, func(c page.Control) bool { return c.ID == source.ID }), value)
		}
	}
	// A value may come from the page's own words, which must not get a secret typed.
	if slices.ContainsFunc(redact.Split(value), func(piece redact.Piece) bool { return piece.Secret != "" }) {
		return page.Action{}, false
	}
	typed, wasTyped := f.typed[id]
	if field.Value == value || wasTyped && typed == value && field.Value != "" {
		f.typed[id] = value
		return page.Action{}, false
	}
	f.typed[id] = value
	if !isOdd && !f.trial.Untouched {
		f.picker.unopened, f.picker.field = current, field
	}
	return page.Action{Kind: page.Type, On: field.Target(), Text: value}, true
}

func (f *Filler) send(current *page.Page) (page.Action, bool) {
	buttons := f.form.Buttons
	if f.trial.key == "" && len(buttons) > 0 {
		button := buttons[max(0, slices.IndexFunc(buttons, func(b page.Control) bool { return b.Name == f.trial.button }))]
		if button.Disabled {
			return f.Next(current) // the page may say why
		}
		return page.Action{Kind: page.Click, On: button.Target()}, button.Forbidden == ""
	}
	for _, field := range slices.Backward(f.form.Fields) {
		if field.Editable() && !field.Disabled {
			key := f.trial.key
			if key == "" {
				key = "Enter"
			}
			return page.Action{Kind: page.Key, On: field.Target(), Text: key}, true
		}
	}
	return page.Action{}, false
}
