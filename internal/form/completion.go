package form

import (
	"slices"
	"strings"

	"github.com/peruse/peruse/page"
)

// Completion is the trial for a form whose values somebody else has given. It fills in
// only the fields that are required and still blank, and of those none that isTheirs.
func Completion(isTheirs func(page.Control) bool) Trial { return Trial{isTheirs: isTheirs} }

func (t Trial) spares(field page.Control) bool {
	return t.isTheirs != nil && (t.isTheirs(field) || !IsRequired(field) || !IsBlank(field))
}

// IsRequired goes by the field's markup, or the star in its label.
func IsRequired(field page.Control) bool { return field.Required || strings.Contains(field.Name, "*") }

// IsBlank reports whether nothing has been typed, chosen or ticked in a field.
func IsBlank(field page.Control) bool {
	switch {
	case isToggle(field):
		return !field.Checked
	case field.Editable() || field.Role == page.RoleFile:
		return field.Value == ""
	}
	return isPrompting.MatchString(field.Value) || field.Type == "select" && !slices.Contains(field.Options, field.Value)
}
