package explore

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/page"
)

var (
	// stepsOn matches controls that go through a series, where faults lie at the end or the turn of the year.
	stepsOn = regexp.MustCompile(`(?i)^\W*(next|prev|previous|older|newer|(load|show|see) more|` +
		`increase|decrease|increment|decrement|zoom)\b|^[›»>‹«<→←+−–-]$|^(chevron|arrow|angle)-(left|right)$`)
	// isLoading matches a page that says that more is to come.
	isLoading = regexp.MustCompile(`(?im)^.{0,30}\b(loading|please wait|one moment)\b.{0,30}$`)
)

// addPicker offers an open list or calendar as one thing: a sample of its options, or a day and a way on.
func (s *screen) addPicker() {
	parts := map[page.PickerPart][]*page.Control{}
	for i, control := range s.page.Controls {
		if control.InPicker != "" && isUsable(control) && !s.leadsAway(control) {
			parts[control.InPicker] = append(parts[control.InPicker], &s.page.Controls[i])
		}
	}
	add := func(key string, control *page.Control) {
		// A calendar only fills in its field, so its parts are not worth combining with other actions.
		s.add(offer{sameKey: control.Shape + key, alikeKey: control.Shape, scope: s.scope, control: control, action: click(control),
			isSpare: control.InPicker != page.PickerOption})
	}
	owner := ""
	if i := slices.IndexFunc(s.page.Controls, func(c page.Control) bool { return c.InPicker == "" && (c.Expanded || c.Focused) }); i >= 0 {
		owner = s.page.Controls[i].Shape + lastingName(s.page.Controls[i])
	}
	options := parts[page.PickerOption]
	sample := form.SampleOf(options)
	for i, option := range sample {
		key := lastingName(*option)
		if len(sample) < len(options) { // what a long list draws changes as it is scrolled or searched
			key = fmt.Sprint(owner, i)
		}
		add(key, option)
	}
	if left := len(options) - len(sample); left > 0 {
		s.passedOver = append(s.passedOver, passedOver{s.template + options[0].Shape, options[0].String(), likeOthers, left})
	}
	if days := parts[page.PickerDay]; len(days) > 0 {
		add(owner, days[len(days)/2])
	}
	for _, part := range parts[page.PickerOther] {
		if isArrow(part) && len(parts[page.PickerDay]) > 0 {
			add(lastingName(*part), part)
		}
	}
}

func isArrow(control *page.Control) bool {
	return stepsOn.MatchString(control.Name) || stepsOn.MatchString(control.Icon)
}

// addControl offers each way of using a control.
func (s *screen) addControl(base offer) {
	control := base.control
	on := click(control).On
	add := func(class class, action page.Action) {
		o := base
		o.class, o.action = class, action
		way := " " + string(action.Kind) + action.Text
		if class == repeating || action.To.Locator != nil {
			way += " on"
		}
		o.sameKey += way
		if class != operating {
			o.alikeKey += way
		}
		s.add(o)
	}
	switch {
	case s.leadsAway(*control), control.Role == page.RoleItem:
	case control.Href == s.address && !strings.Contains(control.Href, "#"): // it only reloads the page
	case s.isFaceOfList(*control):
		return
	case control.Editable(): // it is filled in with its form
	case control.Role == page.RolePane:
		add(operating, page.Action{Kind: page.Scroll, On: on, Text: "bottom"})
	case control.Role == page.RoleFile:
		add(operating, page.Action{Kind: page.Upload, On: on})
	case control.Type == "select":
		for _, option := range form.OptionsToTry(*control) {
			if option != control.Value {
				add(operating, page.Action{Kind: page.Select, On: on, Text: option})
			}
		}
	case control.Checked && (control.Role == "tab" || control.Role == "radio"): // it is offered once another has been chosen
	default:
		add(operating, click(control))
		if control.Type != "submit" && !base.isSpare && isArrow(control) {
			add(repeating, click(control))
		}
	}
	for _, action := range s.gesturesOn(*control, on) {
		add(guessing, action)
	}
}

// isFaceOfList reports whether the control is the box that a kit draws over or around the field of a list.
func (s *screen) isFaceOfList(face page.Control) bool {
	const tallest = 100
	beside := s.page.Controls[max(0, face.ID-3):min(face.ID+2, len(s.page.Controls))]
	return face.Role == page.RoleClickable && face.Box.Height < tallest && slices.ContainsFunc(beside, func(list page.Control) bool {
		field := list.Box.Rectangle()
		shared := field.Intersect(face.Box.Rectangle())
		return list.Role == "combobox" && 2*shared.Dx()*shared.Dy() > field.Dx()*field.Dy()
	})
}

func (s *screen) gesturesOn(control page.Control, on page.Target) (actions []page.Action) {
	gestures := control.Gestures
	for _, gesture := range []struct {
		answers bool
		kind    page.ActionKind
	}{
		{gestures.Hover && !control.Editable(), page.Hover}, {gestures.DoubleClick, page.DoubleClick}, {gestures.RightClick, page.RightClick},
		{gestures.LongPress, page.LongPress}, {gestures.Drop && !gestures.Drag && control.Role != page.RoleFile, page.Upload},
	} {
		if gesture.answers {
			actions = append(actions, page.Action{Kind: gesture.kind, On: on})
		}
	}
	if gestures.Drag {
		actions = append(actions, page.Action{Kind: page.Drag, On: on, By: page.Point{X: 80, Y: 40}})
		if to, found := s.dropFor(control); found {
			actions = append(actions, page.Action{Kind: page.Drag, On: on, To: to.Target()})
		}
	}
	if control.Role == "combobox" && !control.Editable() || control.Facts.HasCalendar || control.Facts.Segments > 0 {
		return actions // its keys only go through its values
	}
	return append(actions, keysAndWheel(gestures, on, control.Editable() || control.Role == "button" || control.Role == "link")...)
}

// keysAndWheel leaves out Enter and Space where they only do what a click or a form does.
func keysAndWheel(gestures page.Gestures, on page.Target, isNative bool) (actions []page.Action) {
	if gestures.Wheel {
		actions = append(actions, page.Action{Kind: page.Wheel, On: on, Text: "down"}, page.Action{Kind: page.Wheel, On: on, Text: "up"})
	}
	for _, key := range gestures.Keys {
		if !isNative || key != "Enter" && key != "Space" {
			actions = append(actions, page.Action{Kind: page.Key, On: on, Text: key})
		}
	}
	return actions
}

// dropFor finds a place that takes what is dragged, other than where it is, or else its next sibling.
func (s *screen) dropFor(dragged page.Control) (page.Control, bool) {
	isElsewhere := func(c page.Control) bool {
		at, box := dragged.Box, c.Box
		return c.Forbidden == "" && (at.X < box.X || at.Y < box.Y || at.X >= box.X+box.Width || at.Y >= box.Y+box.Height)
	}
	for _, suits := range []func(page.Control) bool{
		func(c page.Control) bool { return c.Gestures.Drop },
		func(c page.Control) bool {
			return c.Role == page.RoleDraggable && c.Shape == dragged.Shape && c.ID > dragged.ID
		},
	} {
		if i := slices.IndexFunc(s.page.Controls, func(c page.Control) bool { return suits(c) && isElsewhere(c) }); i >= 0 {
			return s.page.Controls[i], true
		}
	}
	return page.Control{}, false
}

// addPageWide offers what is done to the page as a whole.
func (s *screen) addPageWide() {
	add := func(class class, twin string, action page.Action) {
		s.add(offer{class: class, sameKey: twin, alikeKey: twin, scope: s.template, action: action})
	}
	if s.page.Below > 0 {
		add(repeating, "scroll", page.Action{Kind: page.Scroll, Text: "bottom"})
	}
	hasPane := slices.ContainsFunc(s.page.Controls, func(c page.Control) bool {
		return c.Role == page.RolePane && !c.InMenu && c.InPicker == ""
	})
	if s.page.Below > s.page.Viewport.Height || hasPane {
		add(repeating, "tour", page.Action{Kind: page.Scroll, Text: page.Through})
	}
	if isLoading.MatchString(s.page.Text) {
		add(guessing, "wait", page.Action{Kind: page.Wait})
	}
	// A key without a target goes to whatever has the focus, which could be a form.
	for _, action := range keysAndWheel(s.page.Gestures, page.Target{}, true) {
		add(guessing, action.String(), action)
	}
	if i := slices.IndexFunc(s.page.Controls, func(c page.Control) bool { return strings.HasPrefix(c.Container, "dialog") }); i >= 0 {
		add(guessing, "leave "+s.page.Controls[i].Shape, page.Action{Kind: page.Key, Text: "Escape"})
	}
}
