package browser

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/peruse/peruse/internal/guard"
)

// question is all that the guard is told of a control.
type question struct {
	role, kind, name, hints, container, href, submits string
	inMenu                                            bool
}

// verdicts are the guard's answers for the latest observation. Judging a control
// is not free, and the next page mostly has the same ones.
type verdicts struct {
	revision int
	reasons  map[question]string
}

// forbid marks the controls that the guard keeps peruse away from.
func (o *observer) forbid(controls []Control) {
	earlier := o.verdicts
	o.verdicts = verdicts{o.guard.Revision(), make(map[question]string, len(earlier.reasons))}
	if earlier.revision != o.verdicts.revision {
		earlier.reasons = nil
	}
	var forbidden []*Control
	for i := range controls {
		control := &controls[i]
		if control.Editable() || control.Type == "select" || control.Role == RolePane {
			continue // typing "delete" harms nothing; submitting it is judged apart
		}
		asked := question{control.Role, control.Type, labelOf(*control), control.Hints,
			control.Container, control.Href, control.Submits, control.InMenu}
		reason, known := earlier.reasons[asked]
		if !known {
			reason, known = o.verdicts.reasons[asked]
		}
		if !known {
			reason = o.guard.Forbids(forGuard(*control))
		}
		o.verdicts.reasons[asked] = reason
		control.Forbidden = reason
		if control.Role == RoleItem {
			control.Forbidden = cmp.Or(reason, reasonAround(control.Box, forbidden))
		} else if reason != "" {
			forbidden = append(forbidden, control)
		}
	}
}

// reasonAround finds why a control that encloses the box is forbidden, since a press on an item reaches that too.
func reasonAround(inner Box, forbidden []*Control) string {
	for _, control := range forbidden {
		if outer := control.Box; outer.X <= inner.X && outer.Y <= inner.Y &&
			outer.X+outer.Width >= inner.X+inner.Width && outer.Y+outer.Height >= inner.Y+inner.Height {
			return control.Forbidden
		}
	}
	return ""
}

// requestOf is the method and URL that operating the control is known to ask for.
func requestOf(c Control) string {
	switch {
	case c.Href != "":
		return http.MethodGet + " " + c.Href
	case c.Type == "submit" || c.Type == "image":
		return c.Submits
	}
	return ""
}

// labelOf includes what a button says on itself, where a label has named it otherwise.
func labelOf(c Control) string {
	if (c.Role == "button" || c.Type == "submit") && c.Value != "" {
		return c.Value + " " + c.Name
	}
	return c.Name
}

func forGuard(c Control) guard.Control {
	described := guard.Control{Label: labelOf(c), Hints: c.Hints + " " + c.Icon, IsLink: c.Href != "", InMenu: c.InMenu}
	if title, inDialog := strings.CutPrefix(c.Container, "dialog "); inDialog && c.Role != "checkbox" && c.Role != "tab" {
		described.Question = title
	}
	if method, address, known := strings.Cut(requestOf(c), " "); known {
		if u, err := parseSentURL(address); err == nil {
			described.Method, described.URL = method, u
		}
	}
	return described
}

func refusal(what fmt.Stringer, reason string) error {
	return &ActionError{Reason: fmt.Sprintf("%s is off limits: it %s", what, reason), Refused: true}
}

// refusePoint keeps a click by position off the forbidden controls.
func refusePoint(p *Page, at Point) error {
	if at.X < 0 || at.Y < 0 || at.X >= float64(p.Viewport.Width) || at.Y >= float64(p.Viewport.Height) {
		return &ActionError{Reason: "the point is outside the window"}
	}
	for _, control := range p.Controls {
		box := control.Box
		if control.Forbidden != "" && at.X >= box.X-1 && at.X <= box.X+box.Width+1 && at.Y >= box.Y-1 && at.Y <= box.Y+box.Height+1 {
			return refusal(control.Locator, control.Forbidden)
		}
	}
	return nil
}

// refuseKey keeps the keyboard from doing what a click may not. focused is the
// control that would get the key, or the zero Control.
func (o *observer) refuseKey(key string, focused Control) error {
	var pressed Control
	switch {
	case (key == "Delete" || key == "Backspace") && !focused.Editable() && !o.guard.AllowsWrites():
		return &ActionError{Reason: "the " + key + " key is off limits outside a text field", Refused: true}
	case key == "Enter" && focused.Form != 0 && focused.Type != "submit":
		pressed, _ = submitterOf(o.context.view.page, focused)
	case key == "Enter" && focused.Editable():
		// A dialog that asks for a name before it deletes takes Enter for its button.
		pressed = focused
		pressed.Name, pressed.Hints = "", ""
		pressed.Forbidden, pressed.Name = o.guard.Forbids(forGuard(pressed)), focused.Name
	}
	if key == "Enter" || key == "Space" {
		if forbidden := cmp.Or(focused.Forbidden, pressed.Forbidden); forbidden != "" {
			return refusal(cmp.Or(pressed.Locator, focused.Locator), forbidden)
		}
	}
	return nil
}
