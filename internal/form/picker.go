package form

import (
	"slices"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/page"
)

// picker is a Filler's way through the list or calendar that a field opens.
type picker struct {
	// unopened is the page before field was used, until the next action.
	unopened *page.Page
	field    page.Control
	// picked is what the last action has clicked in it.
	picked     page.Control
	daysPicked int
}

// pick chooses from what the last action has opened, and then closes that if it waits for more.
func (f *Filler) pick(current *page.Page) (page.Action, bool) {
	p := &f.picker
	before, picked := p.unopened, p.picked
	p.unopened, p.picked = nil, page.Control{}
	if picked.ID != 0 {
		// Escape would close a dialog around the form, unless the picker says that it is open or covers its field.
		option, _ := current.Find(picked.Locator)
		field, isShown := current.Find(p.field.Locator)
		return page.Action{Kind: page.Key, Text: "Escape"}, option.InPicker != "" && (field.Expanded || !isShown)
	}
	if before == nil {
		return page.Action{}, false
	}
	days := page.Where(current.Controls, func(c page.Control) bool { return c.InPicker == page.PickerDay && !c.Disabled })
	if len(days) > 0 {
		f.notes.of(p.field).hasCalendar = true
	}
	switch {
	case len(days) == 0 && p.field.Role == "combobox":
		p.picked = f.newOption(before, current)
	case len(days) > 0 && !f.knowsFormat(p.field):
		p.daysPicked++ // the end of a period comes after its start
		p.picked = days[min(len(days)*2/3+p.daysPicked, len(days)-1)]
	}
	return page.Action{Kind: page.Click, On: p.picked.Target()}, p.picked.ID != 0
}

// isNeedless reports whether the trial is one more text for a field that has turned out to take dates. The first such text will do.
func (f *Filler) isNeedless() bool {
	for id, text := range f.trial.values {
		if known := f.notes.wants[id]; known == nil || !known.hasCalendar || known.kind == date || text == "" || text == textEdges[0].value {
			return false
		}
	}
	return len(f.trial.values) > 0
}

// knowsFormat reports whether the date that was typed will do, so that the calendar is not needed.
func (f *Filler) knowsFormat(field page.Control) bool {
	return field.Editable() && (f.notes.of(field).example != "" || field.Facts.Segments > 0 || isOfBirth.MatchString(labelOf(field)))
}

// newOption is the one to take of those that have come up, or the zero Control.
func (f *Filler) newOption(before, current *page.Page) page.Control {
	known := map[page.Locator]bool{}
	for _, control := range before.Controls {
		known[control.Locator] = true
	}
	list := f.picker.field.Box
	var options []page.Control
	var names []string
	for _, control := range current.Controls {
		isOption := control.InPicker == page.PickerOption || control.Role == "option" || control.Role == "menuitem" ||
			control.Role == page.RoleClickable && control.Box.Y >= list.Y+list.Height
		if isOption && !known[control.Locator] && !control.Disabled && control.Forbidden == "" && !isPrompting.MatchString(control.Name) {
			options, names = append(options, control), append(names, control.Name)
		}
	}
	i := f.trial.Own.prefers(names)
	if i < 0 {
		// In a list of several choices, a click on one that is made takes it back.
		i = slices.IndexFunc(options, func(c page.Control) bool {
			return !guard.Marks.MatchString(c.Name) && (!c.Checked || len(options) == 1)
		})
	}
	if i < 0 {
		return page.Control{}
	}
	return options[i]
}
