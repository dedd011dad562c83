// Package page holds what peruse knows of a web page, as plain data and pure functions: what
// it shows, what can be done on it, what happened, and how its numbers, dates and names are read.
package page

import (
	"image"
	"slices"
)

// Page is one observation: what a person would see and could operate now.
type Page struct {
	URL   string
	Title string
	// Status is the HTTP status of the top document, or 0 if it is unknown.
	Status int
	// Document changes each time the top frame loads a new document.
	Document string
	// Controls are in document order, frame by frame, with each frame's items last.
	// Controls[i].ID is i+1.
	Controls []Control
	// Omitted counts the controls beyond MaxControls.
	Omitted int
	// IsCut is set if a frame was not read, or a control that is unlike all those listed.
	IsCut bool
	// Cover is set if a layer with next to nothing to operate keeps a person from the page.
	Cover *Cover
	// Text is the visible text, one block a line, cut at MaxText characters.
	Text string
	// Notices is text that appeared since the last observation and is gone
	// again or sits in a live region: toasts, alerts, validation messages.
	Notices  []string
	Viewport Size
	// Above and Below are the pixels that the page can still scroll each way.
	Above, Below int
	// Outline lists the kinds of element that the page's own content is built from, such as "div.card".
	Outline []string
	// ShowsGraphics is set when a picture, a drawing or a frame that is larger than an icon may be in view.
	ShowsGraphics bool
	// Tabs lists the context's open tabs when there is more than one.
	Tabs []Tab
	// Gestures are the Keys, Wheel and Drop that the page as a whole listens for.
	Gestures Gestures
	// Pending is set while a timer of half a second to five seconds has yet to
	// run, other than a round of a loop. Wait runs it out, at once where that is safe.
	Pending bool
	// MovedText is set if a script has lately handled a text node in a way that fails once a translator has replaced it.
	MovedText bool

	// Traces differs after anything that outlives the page.
	Traces Traces

	// IsFile is set when the browser shows something other than HTML, such as JSON, text or a picture.
	IsFile bool
}

// Cover is a layer over a page.
type Cover struct {
	// Frame is the address of the frame in it, if it has one.
	Frame string
}

// Traces sum up what a context has left behind.
type Traces struct {
	// Stored is a digest of the top frame's web storage and cookies, and StoredSize their length.
	Stored, StoredSize int
	// Sent counts the requests let through that could have been writes.
	Sent int
}

// Limits of one observation. A page beyond them is cut, not refused.
const (
	MaxControls = 2000
	MaxText     = 20000
)

// Tab is an open tab. Its number, for SwitchTab, is its index plus one.
type Tab struct {
	URL    string
	Active bool
}

// Size is a width and height in CSS pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Point is a position in the top frame's viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Box is a rectangle in the top frame's viewport, in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Rectangle is the box in whole pixels.
func (b Box) Rectangle() image.Rectangle {
	return image.Rect(int(b.X), int(b.Y), int(b.X+b.Width), int(b.Y+b.Height))
}

// Roles that peruse gives to controls which have no ARIA role.
const (
	RoleClickable = "clickable" // known by a listener or its cursor
	RoleDraggable = "draggable"
	RolePane      = "pane" // a region that scrolls by itself
	RoleCanvas    = "canvas"
	RoleFile      = "file"  // a file input
	RoleMedia     = "media" // a player with the browser's own buttons; a click plays or pauses it
	// RoleItem answers to its Gestures, but not to a click: a row that shows its buttons under the pointer.
	RoleItem = "item"
)

// PickerPart is what a control is to the list or calendar that a field has opened.
type PickerPart string

// The parts of a picker.
const (
	PickerOption PickerPart = "option"
	PickerDay    PickerPart = "day"
	PickerOther  PickerPart = "part" // such as an arrow or a heading
)

// Control is something on the page that a person can operate.
type Control struct {
	// ID numbers the control within one observation.
	ID int `json:"-"`
	Locator
	// Type is an input's type, "textarea", "select", "editable", or "submit"
	// for a button that submits a form.
	Type string `json:"type"`
	// Field is the name attribute of a form field.
	Field string `json:"field"`
	// Value is a field's content. A password shows as dots.
	Value string `json:"value"`
	// Href is where a link leads.
	Href string `json:"href"`
	// Unfolds holds where the first few links of the control's hidden submenu
	// lead. They may never show, so they are a hint and not a way in.
	Unfolds []string `json:"unfolds"`
	// Submits is the method and URL of the form that the control belongs to.
	Submits string `json:"submits"`
	// Form tells the page's forms apart; 0 is outside any form.
	Form int `json:"form"`
	// Options are the labels of a native list, or the values that a field suggests.
	Options []string `json:"options"`
	// Facts are set for a field that takes text, and for a native list.
	Facts FieldFacts `json:"facts"`
	// Hints are class names, ids and icon names, which say what a control
	// without a name is for.
	Hints string `json:"hints"`
	// Row is the text of the table row or list item around the control.
	Row string `json:"row"`
	// Shape is equal for controls that repeat, such as one in each row.
	Shape string `json:"shape"`
	Box   Box    `json:"box"`
	// Code is equal for controls whose click handlers have the same source, and empty if none is known.
	Code string `json:"code"`
	// Gestures are what it answers to besides a click.
	Gestures Gestures `json:"gestures,omitzero"`
	// InPicker is empty outside the list or calendar of a field.
	InPicker PickerPart `json:"inPicker"`

	// InMenu is set in a part that pages usually share, such as a navigation bar or a footer.
	InMenu   bool `json:"inMenu"`
	InView   bool `json:"inView"`
	Disabled bool `json:"disabled"`
	Busy     bool `json:"busy"`
	Required bool `json:"required"`
	Focused  bool `json:"focused"`
	// Checked also covers selected tabs and options, pressed buttons and playing media.
	Checked  bool `json:"checked"`
	Expanded bool `json:"expanded"`

	// Forbidden is why the guard will not operate the control, or empty.
	Forbidden string `json:"-"`
}

// Editable reports whether the control takes typed text.
func (c Control) Editable() bool {
	switch c.Type {
	case "", "select", "submit", "button", "reset", "image", "checkbox", "radio", "file":
		return false
	}
	return true
}

// IsLong reports whether the page may show more than its Text holds.
func (p *Page) IsLong() bool { return len(p.Text) >= MaxText*9/10 }

// AsksForPassword reports whether the page shows a password field.
func (p *Page) AsksForPassword() bool {
	return slices.ContainsFunc(p.Controls, func(c Control) bool { return c.Type == "password" })
}

// Control returns the control with the given ID.
func (p *Page) Control(id int) (Control, bool) {
	if id < 1 || id > len(p.Controls) {
		return Control{}, false
	}
	return p.Controls[id-1], true
}

// ControlsOf gives the controls with these IDs.
func (p *Page) ControlsOf(ids []int) (controls []Control) {
	for _, id := range ids {
		if control, found := p.Control(id); found {
			controls = append(controls, control)
		}
	}
	return controls
}
