package page

import (
	"fmt"
	"strings"
)

// Locator names a control in a way that lasts across loads of its page.
type Locator struct {
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	// Icon names what a control without a name shows, such as "search".
	Icon string `json:"icon,omitempty"`
	// Container is the nearest landmark, dialog, form or frame, such as
	// `dialog "Settings"`.
	Container string `json:"container,omitempty"`
	// Position counts, from 0, the earlier controls that are alike in all the
	// other fields.
	Position int `json:"position,omitempty"`
}

// String describes the control as a tester would: `button "Save"`.
func (l Locator) String() string {
	var b strings.Builder
	b.WriteString(l.Role)
	if l.Name != "" {
		fmt.Fprintf(&b, " %q", l.Name)
	} else if l.Icon != "" {
		fmt.Fprintf(&b, " (%s icon)", l.Icon)
	}
	if l.Position > 0 {
		fmt.Fprintf(&b, " #%d", l.Position+1)
	}
	if l.Container != "" && (l.Name == "" || l.Position > 0) {
		b.WriteString(" in " + l.Container)
	}
	return b.String()
}

// Find returns the control that l names. A named control that has moved to
// another container is still found if no other has its role and name.
func (p *Page) Find(l Locator) (Control, bool) {
	namesakes, last := 0, 0
	for i := range p.Controls {
		if c := &p.Controls[i]; c.Locator == l {
			return *c, true
		} else if c.Role == l.Role && c.Name == l.Name {
			namesakes, last = namesakes+1, i
		}
	}
	if namesakes == 1 && l.Name != "" && l.Position == 0 {
		return p.Controls[last], true
	}
	return Control{}, false
}
