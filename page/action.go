package page

import (
	"cmp"
	"fmt"
)

// ActionKind is a thing that a person does in a browser.
type ActionKind string

// The actions, each with the fields of Action that it reads.
const (
	Click       ActionKind = "click"        // On
	DoubleClick ActionKind = "double_click" // On
	RightClick  ActionKind = "right_click"  // On
	LongPress   ActionKind = "long_press"   // On
	Hover       ActionKind = "hover"        // On
	Wheel       ActionKind = "wheel"        // Text is up, down (the default), left or right; On, if set, is under the pointer
	Type        ActionKind = "type"         // On; Text replaces the field's content
	Select      ActionKind = "select"       // On; Text is an option's label, value, or part of its label
	Check       ActionKind = "check"        // On
	Uncheck     ActionKind = "uncheck"      // On
	Key         ActionKind = "key"          // Text, such as "Enter" or "Control+a"; On, if set, is focused first
	Scroll      ActionKind = "scroll"       // Text is up, down, left, right, top or bottom; On, if set, is the pane
	Drag        ActionKind = "drag"         // On, and To or By
	// On is a file field, its button or a drop zone; Text names a file on offer, else peruse makes a sample to suit the field
	Upload   ActionKind = "upload"
	Navigate ActionKind = "navigate" // Text is a URL, which may be relative to the page
	Back     ActionKind = "back"
	Forward  ActionKind = "forward"
	Reload   ActionKind = "reload" // Text, if set, is a time zone that holds until the next action
	// reloads, and answers the app's GETs of the path Text with 500 until the next action; without Text, answers a DelayRead so
	FailRead  ActionKind = "fail_read"
	DelayRead ActionKind = "delay_read" // keeps the app's next GET of the path Text back; without Text, lets that out
	Translate ActionKind = "translate"  // wraps the page's texts in elements from now on, as Chrome's translator does
	TurnBack  ActionKind = "turn_back"  // follows the link On, or opens the URL Text, and goes back while it loads
	SwitchTab ActionKind = "switch_tab" // Text is the tab's number
	Wait      ActionKind = "wait"       // runs out Page.Pending; else until the page changes, for two seconds at most
)

// Target is what an action is aimed at: a control or a point.
type Target struct {
	// Locator is looked up in the context's latest observation.
	Locator *Locator `json:"locator,omitempty"`
	Point   *Point   `json:"point,omitempty"`
	// Handle is set in steps that may be exported. It plays no part in acting.
	Handle *Handle `json:"handle,omitempty"`
	// Row is the name by which a verification found the control's row, for its export.
	Row string `json:"row,omitempty"`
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
	// By is how far a Drag goes, in place of To.
	By   Point  `json:"by,omitzero"`
	Text string `json:"text,omitempty"`
	// Exact rules out what is only alike: an option that merely holds Text, or a control of the row that has taken the place of On's.
	Exact bool `json:"exact,omitempty"`
}

// IsTour reports whether the action is a Scroll that goes Through the page, or Onward.
func (a Action) IsTour() bool { return a.Kind == Scroll && (a.Text == Through || a.Text == Onward) }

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
	case RightClick:
		return "right-click " + on
	case LongPress:
		return "press and hold " + on
	case Wheel:
		return "turn the wheel " + cmp.Or(a.Text, "down") + within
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
		if a.By != (Point{}) {
			return fmt.Sprintf("drag %s by (%.0f, %.0f)", on, a.By.X, a.By.Y)
		}
		return fmt.Sprintf("drag %s to %s", on, a.To)
	case Upload:
		if a.Text != "" {
			return fmt.Sprintf("upload %q%s", a.Text, within)
		}
		return "upload a sample file" + within
	case Navigate:
		return "go to " + a.Text
	case Back:
		return "go back"
	case Forward:
		return "go forward"
	case Reload:
		if a.Text != "" {
			return "reload the page in the time zone " + a.Text
		}
		return "reload the page"
	case FailRead:
		if a.Text == "" {
			return "let the late answer be a 500"
		}
		return fmt.Sprintf("reload the page while GET %s answers 500", a.Text)
	case DelayRead:
		if a.Text == "" {
			return "let the late answer arrive"
		}
		return fmt.Sprintf("have the next answer to GET %s come late", a.Text)
	case Translate:
		return "have the browser translate the page"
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

// Handle says how another tool can find a control, since a Locator's name may
// be a caption or a guess that such a tool does not know.
type Handle struct {
	// Selector is CSS for the control's frame.
	Selector string `json:"selector"`
	// ByRole is set if the Locator has the control's role and accessible name.
	// That name may then be Decorated with an icon's glyph or other spacing.
	ByRole    bool `json:"byRole,omitempty"`
	Decorated bool `json:"decorated,omitempty"`
	// Role and Name stand in for the Locator's where a field's accessible ones differ. With Leads, its value follows that name.
	Role  string `json:"role,omitempty"`
	Name  string `json:"name,omitempty"`
	Leads bool   `json:"leads,omitempty"`
	// Segments is the form of a date or time that is typed in parts, such as "MM/DD/YYYY".
	Segments string `json:"segments,omitempty"`
	// Index counts from 0 Among the visible controls of that role and name.
	Index int `json:"index,omitempty"`
	Among int `json:"among,omitempty"`
}

// Through and Onward are the directions of a Scroll that goes through the page and its panes from
// their tops, and stops wherever that changes the page. Its result is ScrolledThrough at the end.
const (
	Through         = "through the page"
	Onward          = "further through the page"
	ScrolledThrough = "that was all of the page"
)
