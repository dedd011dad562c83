package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/page"
)

type namedKey struct {
	name string
	key  input.Key
}

var namedKeys = map[string]namedKey{
	"enter": {"Enter", input.Enter}, "return": {"Enter", input.Enter}, "tab": {"Tab", input.Tab}, "space": {"Space", input.Space},
	"escape": {"Escape", input.Escape}, "esc": {"Escape", input.Escape}, "backspace": {"Backspace", input.Backspace},
	"delete": {"Delete", input.Delete}, "del": {"Delete", input.Delete}, "home": {"Home", input.Home}, "end": {"End", input.End},
	"pageup": {"PageUp", input.PageUp}, "pagedown": {"PageDown", input.PageDown}, "f2": {"F2", input.F2},
	"arrowup": {"ArrowUp", input.ArrowUp}, "up": {"ArrowUp", input.ArrowUp},
	"arrowdown": {"ArrowDown", input.ArrowDown}, "down": {"ArrowDown", input.ArrowDown},
	"arrowleft": {"ArrowLeft", input.ArrowLeft}, "left": {"ArrowLeft", input.ArrowLeft},
	"arrowright": {"ArrowRight", input.ArrowRight}, "right": {"ArrowRight", input.ArrowRight},
}

var modifierKeys = map[string]int{
	"control": input.ModifierControl, "ctrl": input.ModifierControl, "shift": input.ModifierShift, "alt": input.ModifierAlt,
	"option": input.ModifierAlt, "meta": input.ModifierMeta, "cmd": input.ModifierMeta, "command": input.ModifierMeta,
}

func isOnKeyboard(r rune) bool { return r >= ' ' && r <= '~' }

// parseKey reads "Enter", "shift+tab" or "Control++".
func parseKey(text string) (key namedKey, modifiers int, err error) {
	unknown := &ActionError{Reason: fmt.Sprintf("there is no key %q; keys are written as Enter, Escape, ArrowDown or Control+a", text)}
	if text == " " {
		return namedKeys["space"], 0, nil
	}
	name := strings.ReplaceAll(text, " ", "")
	for {
		prefix, rest, found := strings.Cut(name, "+")
		if !found || rest == "" {
			break
		}
		modifier, known := modifierKeys[strings.ToLower(prefix)]
		if !known {
			return key, 0, unknown
		}
		name, modifiers = rest, modifiers|modifier
	}
	if len(name) == 1 && isOnKeyboard(rune(name[0])) {
		if modifiers&^input.ModifierShift != 0 {
			name = strings.ToLower(name)
		}
		return namedKey{name, input.Key(name[0])}, modifiers, nil
	}
	key, known := namedKeys[strings.ToLower(name)]
	if !known {
		return key, 0, unknown
	}
	return key, modifiers, nil
}

// KeyName spells a Key action's text as the DOM does, such as "Control+ArrowUp" for "ctrl + up". It returns an unknown key as it is.
func KeyName(text string) string {
	key, modifiers, err := parseKey(text)
	if err != nil {
		return text
	}
	var name string
	for _, modifier := range []string{"Control", "Alt", "Shift", "Meta"} {
		if modifiers&modifierKeys[strings.ToLower(modifier)] != 0 {
			name += modifier + "+"
		}
	}
	return name + key.name
}

func keystroke(key input.Key, modifiers int) []proto.Request {
	down, up := key.Encode(proto.InputDispatchKeyEventTypeKeyDown, modifiers), key.Encode(proto.InputDispatchKeyEventTypeKeyUp, modifiers)
	// rod names Enter and Tab by their characters, and pages test event.key.
	if key == input.Enter || key == input.Tab {
		down.Key, up.Key = down.Code, up.Code
	}
	if key == input.Tab || modifiers&^input.ModifierShift != 0 {
		down.Type, down.Text, down.UnmodifiedText = proto.InputDispatchKeyEventTypeRawKeyDown, "", ""
	}
	// On macOS a menu, which these events do not reach, turns keys into commands.
	if key == input.KeyA && (modifiers == input.ModifierControl || modifiers == input.ModifierMeta) {
		down.Commands = []string{"selectAll"}
	}
	return []proto.Request{down, up}
}

func (a *actor) pressKey(ctx context.Context, target Target, text string) error {
	key, modifiers, err := parseKey(text)
	if err != nil {
		return err
	}
	var focused Control
	if i := slices.IndexFunc(a.view.page.Controls, func(c Control) bool { return c.Focused }); i >= 0 {
		focused, a.frame = a.view.page.Controls[i], a.view.handles[i].frame
	}
	if target.Locator != nil {
		e, err := a.find(target)
		if err != nil {
			return err
		}
		if a.emulation.Input == Keyboard {
			err = a.pressWithKeyboard(ctx, target, 0)
		} else {
			_, err = e.edit(ctx, "focusControl", editRequest{})
		}
		if err != nil {
			return staleIfGone(err)
		}
		focused = e.Control
	}
	if err := a.observer.refuseKey(key.name, focused); err != nil {
		return err
	}
	return a.input(ctx, keystroke(key.key, modifiers)...)
}

// keystrokesFor types short plain text key by key, for pages that listen to
// keys. Anything else is inserted as a paste is, so a line break submits nothing.
func keystrokesFor(text string) []proto.Request {
	const longestTyped = 80
	if utf8.RuneCountInString(text) > longestTyped || strings.ContainsFunc(text, func(r rune) bool { return !isOnKeyboard(r) }) {
		return []proto.Request{proto.InputInsertText{Text: text}}
	}
	var events []proto.Request
	for _, r := range text {
		events = append(events, keystroke(input.Key(r), 0)...)
	}
	return events
}

// pickerFormats are what the browser's own pickers take, whatever they show.
var pickerFormats = map[string]string{"date": "YYYY-MM-DD", "month": "YYYY-MM"}

func (a *actor) typeText(ctx context.Context, target Target, text string) (string, error) {
	e, err := a.find(target)
	if err != nil {
		return "", err
	}
	if !e.Editable() && e.Role != "combobox" && e.Role != "textbox" && e.Role != "searchbox" || e.Type == "select" {
		return "", &ActionError{Reason: "it does not take text"}
	}
	if secret, found := redact.Expand(text, a.secrets); found {
		return a.typeSecret(ctx, e, secret)
	}
	if e.Facts.Segments > 0 {
		return a.typeSegments(ctx, e, text)
	}
	if format := pickerFormats[e.Type]; format != "" {
		text = page.DateAs(text, format)
	}
	set, err := e.edit(ctx, "setPicker", editRequest{Text: text})
	if err != nil || !set.Typing {
		return holding(set.Value), staleIfGone(err)
	}
	if e.Type == "range" {
		return a.slideTo(ctx, e, text)
	}
	// A field under its own floating label, or under a list of suggestions, can still be focused.
	if err := a.click(ctx, target, 1); err != nil && (!e.Editable() || !isActionError(err) || a.emulation.Input == Keyboard) {
		return "", err
	}
	old, err := e.edit(ctx, "selectContent", editRequest{})
	if isActionError(err) && e.Role == "combobox" && !e.Editable() { // it has opened, with no field to search by
		e.Expanded = true
		return a.chooseFromCustomList(ctx, e, text)
	}
	if err != nil {
		return "", err
	}
	events := keystrokesFor(text)
	if old.Value != "" {
		events = append(keystroke(input.Backspace, 0), events...)
	}
	if err := a.input(ctx, events...); err != nil {
		return "", err
	}
	now, err := e.edit(ctx, "readBack", editRequest{})
	return holding(now.Value), err
}

func holding(value string) string { return fmt.Sprintf("it now holds %q", value) }
