package explore

import (
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/browser"
)

// fillForm returns the actions that complete a form and submit it.
func fillForm(page *browser.Page, form int) []browser.Action {
	const maxFields = 30
	var script []browser.Action
	var lastField browser.Control
	chosen := map[string]bool{}
	for _, control := range page.Controls {
		if control.Form != form || control.Disabled {
			continue
		}
		on := control.Target()
		switch {
		case control.Forbidden != "" || len(script) == maxFields:
		case control.Editable():
			// What a field holds already is valid, and with writes allowed it is the user's data.
			if control.Value == "" {
				script = append(script, browser.Action{Kind: browser.Type, On: on, Text: valueFor(control)})
			}
			lastField = control
		case control.Type == "select" && control.Required && len(control.Options) > 0:
			script = append(script, browser.Action{Kind: browser.Select, On: on, Text: control.Options[len(control.Options)-1]})
		case control.Required && (control.Type == "checkbox" || control.Type == "radio" && !chosen[control.Field]):
			chosen[control.Field] = true
			script = append(script, browser.Action{Kind: browser.Check, On: on})
		}
	}
	if submit, found := submitOf(page, form); found {
		return append(script, click(submit))
	}
	if len(script) > 0 && slices.ContainsFunc(page.Controls, func(c browser.Control) bool { return c.Form == form && c.Type == "submit" }) {
		return script // the form's button is off limits, and so is Enter
	}
	return append(script, browser.Action{Kind: browser.Key, On: lastField.Target(), Text: "Enter"})
}

// submitOf finds the form's first submit button that may be pressed.
func submitOf(page *browser.Page, form int) (browser.Control, bool) {
	for _, control := range page.Controls {
		if form != 0 && control.Form == form && control.Type == "submit" && control.Forbidden == "" {
			return control, true
		}
	}
	return browser.Control{}, false
}

var valuesByType = map[string]string{
	"email": "tester@example.com", "password": "Sample-pass-123", "url": "https://example.com/", "tel": "2025550123",
	"number": "2", "range": "1", "color": "#3366cc", "search": "a",
	"date": "2030-06-15", "time": "10:30", "datetime-local": "2030-06-15T10:30", "month": "2030-06", "week": "2030-W24",
}

var valuesByLabel = []struct {
	label *regexp.Regexp
	value string
}{
	{regexp.MustCompile(`e-?mail`), valuesByType["email"]},
	{regexp.MustCompile(`phone|mobile|\btel\b`), valuesByType["tel"]},
	{regexp.MustCompile(`\burl\b|website`), valuesByType["url"]},
	{regexp.MustCompile(`search|filter|\bq\b`), valuesByType["search"]},
	{regexp.MustCompile(`\bzip|post(al)? ?code`), "10001"},
	{regexp.MustCompile(`\bdate\b|birth`), valuesByType["date"]},
	{regexp.MustCompile(`quantity|qty|amount|price|\bcount\b|\bage\b|number`), valuesByType["number"]},
	{regexp.MustCompile(`user ?name|login|slug`), "sample"},
}

// valueFor returns a value that the field is likely to accept.
func valueFor(field browser.Control) string {
	if value, known := valuesByType[field.Type]; known {
		return value
	}
	label := strings.ToLower(field.Name + " " + field.Field)
	for _, entry := range valuesByLabel {
		if entry.label.MatchString(label) {
			return entry.value
		}
	}
	return anyText
}

// anyText goes into a field that gives no hint of what it wants.
const anyText = "Sample"

func typesAnyText(action browser.Action) bool {
	return action.Kind == browser.Type && (action.Text == anyText || action.Text == valuesByType["search"])
}
