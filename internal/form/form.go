// Package form fills in forms as a tester does: first with values that they
// should accept, corrected from their own error messages, then with edge values.
package form

import (
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
)

// Form is a group of fields that are sent together, with or without a <form> around them.
type Form struct {
	Fields []page.Control
	// Buttons act on the fields. The first is the one that sends them; without any, Enter does.
	Buttons []page.Control
	Purpose Purpose
	// isOwnAccount is set where the fields seem to describe whoever is signed in.
	isOwnAccount bool
	// route is the path of its page.
	route string
}

var (
	digits = lazyregexp.New(`\d+`)
	goesOn = lazyregexp.New(`(?i)\b(submit|save|send|next|continue|proceed|create|add|apply|search|find|go|ok|done|finish|` +
		`confirm|update|post|book|join|register|subscribe|calculate|convert|check|verify|review|order|(sign|log) ?(in|up)|` +
		`speichern|senden|enregistrer|envoyer|guardar|enviar)\b`)
	turnsAway = lazyregexp.New(`(?i)\b(cancel|close|back|previous|prev|` +
		`reset|clear|show|hide|toggle|delete|remove|discard|dismiss|abbrechen|annuler|cancelar)\b|^[×✕x+−-]$`)
)

// Find lists the page's forms in document order.
func Find(page *page.Page) []Form {
	var forms []Form
	for rest := outsidePickers(page.Controls); len(rest) > 0; {
		var form Form
		switch first := rest[0]; {
		case first.Form != 0:
			form, rest = declared(rest)
		case isField(first) && !isToggle(first):
			form, rest = loose(rest)
		default:
			rest = rest[1:]
		}
		if len(form.Fields) > 0 {
			form.judge(page)
			forms = append(forms, form)
		}
	}
	return forms
}

// outsidePickers leaves out what an open list or calendar has put among a form's fields and buttons.
func outsidePickers(controls []page.Control) []page.Control {
	if !slices.ContainsFunc(controls, func(c page.Control) bool { return c.InPicker != "" }) {
		return controls
	}
	return page.Where(controls, func(c page.Control) bool { return c.InPicker == "" })
}

// declared takes a <form> off the front. Custom widgets between its members belong to it too.
func declared(controls []page.Control) (form Form, rest []page.Control) {
	end := 0
	for i, control := range controls {
		if control.Form == controls[0].Form {
			end = i + 1
		} else if control.Form != 0 {
			break
		}
	}
	var buttons []page.Control
	for _, control := range controls[:end] {
		if isField(control) {
			form.Fields = append(form.Fields, control)
		} else if control.Role == "button" && control.Form != 0 && (control.Type == "submit" || goesOn.MatchString(control.Name)) {
			buttons = append(buttons, control)
		}
	}
	if len(buttons) == 0 && len(form.Fields) > 1 {
		buttons = buttonsAt(controls[end:]) // a dialog's footer is often outside its form
	}
	form.Buttons = sendersFirst(buttons)
	return form, controls[end:]
}

// loose takes a run of fields outside any <form> off the front.
func loose(controls []page.Control) (form Form, rest []page.Control) {
	if form, rest, found := inDialog(controls); found {
		return form, rest
	}
	first, end := controls[0], 1
	for i := 1; i < len(controls) && i <= end+1; i++ { // one stray control, such as "Show password", does not end the run
		control := controls[i]
		if control.Form != 0 || control.Container != first.Container || control.Row != first.Row && isToggle(control) ||
			control.Role == "button" && goesOn.MatchString(control.Name) {
			break
		}
		if isField(control) {
			end = i + 1
		}
	}
	fields := slices.DeleteFunc(slices.Clone(controls[:end]), func(c page.Control) bool { return !isField(c) })
	buttons := slices.DeleteFunc(buttonsAt(controls[end:]), func(c page.Control) bool { return turnsAway.MatchString(c.Name) })
	// The headings or rows of a table do not send the field above it.
	buttons = slices.DeleteFunc(buttons, func(c page.Control) bool { return c.Row != "" && c.Row != first.Row && !goesOn.MatchString(c.Name) })
	// A row of buttons of which none sends anything is a toolbar.
	if len(buttons) == 1 || slices.ContainsFunc(buttons, func(c page.Control) bool { return len(fields) == 1 || goesOn.MatchString(c.Name) }) {
		return Form{Fields: fields, Buttons: sendersFirst(buttons)}, controls[end:]
	}
	if form, rest, found := toFinalButton(controls); found {
		return form, rest
	}
	// With nothing to send them together, each field stands alone.
	if first.Editable() {
		form.Fields = fields[:1]
	}
	return form, controls[1:]
}

var concludes = lazyregexp.New(`(?i)^\W*(submit|save|create|next|continue|finish|publish|speichern|enregistrer|guardar)\b`)

// toFinalButton takes the fields of a page up to a button that concludes them, past the calendars and buttons of their own that stand between.
func toFinalButton(controls []page.Control) (form Form, rest []page.Control, found bool) {
	for i, control := range controls {
		switch {
		case control.Form != 0 || control.Container != controls[0].Container || control.Href != "" || control.Role == "tab" || IsSearch(control):
			return form, nil, false
		case control.Row != "":
		case isField(control):
			form.Fields = append(form.Fields, control)
		case control.Role == "button" && concludes.MatchString(control.Name):
			form.Buttons = []page.Control{control}
			return form, controls[i+1:], len(form.Fields) > 0
		}
	}
	return form, nil, false
}

// inDialog takes all the fields of a dialog that ends in a button which sends them, whatever stands between them.
func inDialog(controls []page.Control) (form Form, rest []page.Control, found bool) {
	end := slices.IndexFunc(controls, func(c page.Control) bool { return c.Form != 0 || c.Container != controls[0].Container })
	if end < 0 {
		end = len(controls)
	}
	for _, control := range controls[:end] {
		switch {
		case isField(control) && control.Row == "":
			form.Fields, form.Buttons = append(form.Fields, control), nil
		case control.Role == "button" && control.Row == "" && goesOn.MatchString(control.Name) && !turnsAway.MatchString(control.Name):
			form.Buttons = slices.Insert(form.Buttons, 0, control)
		}
	}
	return form, controls[end:], strings.Contains(controls[0].Container, "dialog") && len(form.Fields) > 0 && len(form.Buttons) > 0
}

// buttonsAt returns the named buttons with which the controls begin.
func buttonsAt(controls []page.Control) []page.Control {
	const most = 3
	var buttons []page.Control
	for _, control := range controls[:min(len(controls), most)] {
		isButton := control.Role == "button" || control.Role == page.RoleClickable && goesOn.MatchString(control.Name)
		if !isButton || control.Name == "" || control.Form != 0 {
			break
		}
		buttons = append(buttons, control)
	}
	return buttons
}

func sendersFirst(buttons []page.Control) []page.Control {
	rank := func(button page.Control) (rank int) {
		if turnsAway.MatchString(button.Name) {
			rank += 4
		}
		if button.Type != "submit" {
			rank += 2
		}
		if !goesOn.MatchString(button.Name) {
			rank++
		}
		return rank
	}
	// Where no word tells, as in another language, a dialog's last button is the one that sends.
	if len(buttons) == 2 && rank(buttons[0]) == rank(buttons[1]) &&
		!goesOn.MatchString(buttons[0].Name) && strings.Contains(buttons[0].Container, "dialog") {
		slices.Reverse(buttons)
	}
	slices.SortStableFunc(buttons, func(a, b page.Control) int { return rank(a) - rank(b) })
	return buttons
}

func isField(c page.Control) bool {
	return c.Editable() || isToggle(c) || c.Role == "combobox" || c.Type == "select" || c.Role == page.RoleFile
}

func isToggle(c page.Control) bool {
	return c.Role == "checkbox" || c.Role == "radio" || c.Role == "switch"
}

// ID tells a form's fields apart, and lasts while they are filled in.
func ID(field page.Control) string {
	if field.Field != "" && !isToggle(field) {
		return field.Field
	}
	return fmt.Sprint(field.Role, " ", field.Name, " ", field.Position)
}

// Key is equal for forms that ask for the same things.
func (f Form) Key() string {
	var names []string
	for _, field := range f.Fields {
		switch {
		case field.Field != "":
			names = append(names, digits.ReplaceAllString(field.Field, "0"))
		case field.Row != "" || field.Role == "combobox" && field.Type == "": // these are named after their data
			names = append(names, field.Shape)
		default:
			names = append(names, field.Role+digits.ReplaceAllString(field.Name, "0"))
		}
	}
	slices.Sort(names)
	key := strings.Join(slices.Compact(names), ",")
	if len(f.Buttons) > 0 && f.Buttons[0].Row == "" {
		key += ">" + digits.ReplaceAllString(f.Buttons[0].Name, "0")
	}
	return key
}

// String names the form for a person: `the form with "Email" and button "Join"`.
func (f Form) String() string {
	name := fmt.Sprintf("the form with %q", f.Fields[0].Name)
	if len(f.Buttons) > 0 {
		name += " and " + f.Buttons[0].String()
	}
	return name
}

// Only returns the form's text field if it has no other, as a search box has not.
func (f Form) Only() (page.Control, bool) {
	return f.Fields[0], len(f.Fields) == 1 && f.Fields[0].Editable()
}
