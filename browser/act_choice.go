package browser

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/page"
)

type option struct {
	Label, Value string
	Disabled     bool
}

// optionDetail matches what may follow an option's name: a count, a price or an icon.
var optionDetail = regexp.MustCompile(`^ (?:[^\pL\d]*|\(\d+\)|[^\pL\d]*(?:\p{Sc} ?\d[\d.,]*|\d[\d.,]* ?\p{Sc})\)?)$`)

// matchOption prefers an exact label, then a value, then part of a label. It returns -1 for no match.
func matchOption(options []option, wanted string, exact bool) int {
	folded := page.Fold(wanted)
	for _, matches := range []func(option) bool{
		func(o option) bool { return o.Label == strings.TrimSpace(wanted) },
		func(o option) bool { return page.Fold(o.Label) == folded },
		func(o option) bool {
			before, after, found := strings.Cut(page.Fold(o.Label), folded)
			isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
			return found && folded != "" && !strings.ContainsFunc(before, isWord) && (after == "" || optionDetail.MatchString(after))
		},
		func(o option) bool { return o.Value != "" && page.Fold(o.Value) == folded },
		func(o option) bool { return !exact && folded != "" && strings.Contains(page.Fold(o.Label), folded) },
	} {
		if i := slices.IndexFunc(options, func(o option) bool { return !o.Disabled && matches(o) }); i >= 0 {
			return i
		}
	}
	return -1
}

func noSuchOption(options []option, wanted string) error {
	const listed = 12
	var labels []string
	for _, o := range options[:min(len(options), listed)] {
		labels = append(labels, o.Label)
	}
	return &ActionError{Reason: fmt.Sprintf("it has no option %q; it offers %q", wanted, labels)}
}

func (a *actor) choose(ctx context.Context, target Target, wanted string) (string, error) {
	e, err := a.find(target)
	if err != nil {
		return "", err
	}
	if e.Type == "submit" {
		return "", &ActionError{Reason: "it is not a list"} // opening it would send its form
	}
	if e.Editable() && len(e.Options) > 0 {
		return a.takeSuggestion(ctx, e, wanted)
	}
	if e.Type != "select" {
		return a.chooseFromCustomList(ctx, e, wanted)
	}
	if a.emulation.Input == Keyboard {
		if err := a.pressWithKeyboard(ctx, target, 0); err != nil {
			return "", err
		}
	}
	if _, err := a.aim(ctx, e, false); err != nil && !isActionError(err) {
		return "", err
	}
	options, err := run[[]option](ctx, e.probe, "optionsOf", e.handle)
	if err != nil {
		return "", staleIfGone(err)
	}
	i := matchOption(options, wanted, a.exact)
	if i < 0 {
		return "", noSuchOption(options, wanted)
	}
	if reason := a.guard.Forbids(guard.Control{Label: options[i].Label}); reason != "" {
		return "", refusal(Locator{Role: "option", Name: options[i].Label}, reason)
	}
	_, err = e.edit(ctx, "chooseOption", editRequest{Option: i})
	return fmt.Sprintf("chose %q", options[i].Label), err
}

// takeSuggestion types an entry of the field's datalist, whose pop-up is out of a page's reach.
func (a *actor) takeSuggestion(ctx context.Context, field element, wanted string) (string, error) {
	options := make([]option, len(field.Options))
	for i, value := range field.Options {
		options[i].Label = value
	}
	i := matchOption(options, wanted, a.exact)
	if i < 0 {
		return "", noSuchOption(options, wanted)
	}
	return a.typeText(ctx, field.Target(), options[i].Label)
}

// chooseFromCustomList opens the list or calendar and clicks the option, for which it may have to search or scroll.
func (a *actor) chooseFromCustomList(ctx context.Context, list element, wanted string) (string, error) {
	before := map[Locator]bool{}
	for _, control := range a.view.page.Controls {
		before[control.Locator] = true
	}
	var offered []Control
	var seen []option
	alike := "" // an option that only holds what is wanted must wait until all have been seen
	for try := 0; ; try++ {
		isMore, err := a.showOptions(ctx, list, wanted, before, offered, try)
		if err != nil {
			return "", err
		}
		if !isMore && (alike == "" || alike == wanted) {
			return "", noSuchOption(seen, wanted)
		} else if !isMore {
			wanted, try = alike, 1
			continue
		}
		shown, err := a.lookAgain(ctx)
		if err != nil {
			return "", err
		}
		if try > 0 && slices.ContainsFunc(shown.Controls, func(c Control) bool { return c.InPicker == page.PickerDay }) {
			return a.pickDay(ctx, list, wanted)
		}
		offered = page.Where(shown.Controls, func(c Control) bool {
			return c.Name != "" && !c.Editable() && (c.Role == "option" || c.InPicker == page.PickerOption || !before[c.Locator])
		})
		options := make([]option, len(offered))
		for i, control := range offered {
			options[i] = option{Label: control.Name, Disabled: control.Disabled}
		}
		if i := matchOption(options, wanted, true); i >= 0 {
			return fmt.Sprintf("chose %q", options[i].Label), a.pickOption(ctx, list, offered[i])
		}
		if i := matchOption(options, wanted, a.exact); i >= 0 && alike == "" {
			alike = options[i].Label
		}
		if try <= 1 || len(seen) == 0 {
			seen = options
		}
	}
}

// showOptions makes the next try at bringing the wanted option up, and reports false if there is none left.
func (a *actor) showOptions(ctx context.Context, list element, wanted string, before map[Locator]bool, offered []Control, try int) (bool, error) {
	const mostTries = 300
	search := page.Where(a.view.page.Controls, func(c Control) bool { return c.Focused && c.Editable() && !before[c.Locator] })
	if list.Editable() {
		search = []Control{list.Control}
	}
	switch {
	case try == 0: // it may be open already
		return true, nil
	case try == 1:
		if list.Expanded && len(offered) > 0 {
			return true, nil
		}
		return true, a.click(ctx, list.Target(), 1)
	case try == 2 && len(search) > 0:
		_, err := a.typeText(ctx, search[0].Target(), wanted)
		return true, err
	case len(offered) == 0 || try > mostTries:
		return false, nil
	}
	// A long list draws only what is in view, and opens at what is chosen.
	middle := a.view.handles[offered[len(offered)/2].ID-1]
	request := editRequest{Index: middle.Index, Direction: "down"}
	if try == 2 {
		request.Direction = "top"
	}
	moved, err := run[bool](ctx, middle.probe, "scrollOptions", request)
	return moved || try == 2, err
}

func (a *actor) pickOption(ctx context.Context, list element, wanted Control) error {
	// In a list of several choices, a second click would take it back.
	if !wanted.Checked || !strings.Contains(list.Value, wanted.Name) || !a.isPickerOpen(ctx, list) {
		if err := a.click(ctx, wanted.Target(), 1); err != nil {
			return err
		}
	}
	return a.closePicker(ctx, list)
}

func (a *actor) setChecked(ctx context.Context, target Target, wanted bool) (string, error) {
	e, err := a.find(target)
	if err != nil {
		return "", err
	}
	state := map[bool]string{true: "checked", false: "unchecked"}
	if e.Checked == wanted {
		return "it was " + state[wanted] + " already", nil
	}
	if err := a.click(ctx, target, 1); err != nil {
		return "", err
	}
	if err := a.settler.settle(ctx, a.frame); err != nil {
		return "", err
	}
	now, err := e.edit(ctx, "readBack", editRequest{})
	if err != nil {
		return "", err
	}
	return "it is now " + state[now.Checked], nil
}
