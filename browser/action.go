package browser

import (
	"errors"
	"fmt"
)

// ActionKind is a thing that a person does in a browser.
type ActionKind string

// The actions, each with the fields of Action that it reads.
const (
	Click       ActionKind = "click"        // On
	DoubleClick ActionKind = "double_click" // On
	Hover       ActionKind = "hover"        // On
	Type        ActionKind = "type"         // On; Text replaces the field's content
	Select      ActionKind = "select"       // On; Text is an option's label, value, or part of its label
	Check       ActionKind = "check"        // On
	Uncheck     ActionKind = "uncheck"      // On
	Key         ActionKind = "key"          // Text, such as "Enter" or "Control+a"; On, if set, is focused first
	Scroll      ActionKind = "scroll"       // Text is up, down, left, right, top or bottom; On, if set, is the pane
	Drag        ActionKind = "drag"         // On and To
	Upload      ActionKind = "upload"       // On; the file is a sample that peruse makes to suit the field
	Navigate    ActionKind = "navigate"     // Text is a URL, which may be relative to the page
	Back        ActionKind = "back"
	TurnBack    ActionKind = "turn_back"  // follows the link On, or opens the URL Text, and goes back while it loads
	SwitchTab   ActionKind = "switch_tab" // Text is the tab's number
	Wait        ActionKind = "wait"       // until the page changes, for two seconds at most
)

// Target is what an action is aimed at: a control or a point.
type Target struct {
	// Locator is looked up in the context's latest observation.
	Locator *Locator `json:"locator,omitempty"`
	Point   *Point   `json:"point,omitempty"`
}

// Target aims an action at the control.
func (c Control) Target() Target { return Target{Locator: &c.Locator} }

func (t Target) String() string {
	switch {
	case t.Locator != nil:
		return t.Locator.String()
	case t.Point != nil:
		return fmt.Sprintf("the point (%.0f, %.0f)", t.Point.X, t.Point.Y)
	}
	return ""
}

// Action is one input to the page.
type Action struct {
	Kind ActionKind `json:"kind"`
	On   Target     `json:"on,omitzero"`
	To   Target     `json:"to,omitzero"`
	Text string     `json:"text,omitempty"`
}

// String words the action as a step to reproduce: `click button "Save"`.
func (a Action) String() string {
	on := a.On.String()
	within := ""
	if on != "" {
		within = " in " + on
	}
	switch a.Kind {
	case DoubleClick:
		return "double-click " + on
	case Hover:
		return "hover over " + on
	case Type:
		return fmt.Sprintf("type %q into %s", a.Text, on)
	case Select:
		return fmt.Sprintf("select %q%s", a.Text, within)
	case Key:
		return "press " + a.Text + within
	case Scroll:
		return "scroll " + a.Text + within
	case Drag:
		return fmt.Sprintf("drag %s to %s", on, a.To)
	case Upload:
		return "upload a sample file" + within
	case Navigate:
		return "go to " + a.Text
	case Back:
		return "go back"
	case TurnBack:
		return fmt.Sprintf("open %s%s and go back while it loads", on, a.Text)
	case SwitchTab:
		return "switch to tab " + a.Text
	case Wait:
		return "wait"
	default:
		return string(a.Kind) + " " + on
	}
}

// ActionError says why an action was not carried out. The page is still
// usable, so a planner can choose something else.
type ActionError struct {
	Reason string
	// Refused is set when the guard forbade the action.
	Refused bool
	// passing is set when the page moved under the action, so that another try may work.
	passing bool
}

func (e *ActionError) Error() string { return e.Reason }

func isActionError(err error) bool {
	var failure *ActionError
	return errors.As(err, &failure)
}
