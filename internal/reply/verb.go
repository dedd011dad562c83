package reply

import (
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/spelling"
)

// Verb is a kind of action.
type Verb string

// The verbs. All but FillForm, Done and Fail are spelt as the browser's actions are.
const (
	Click       Verb = "click"
	DoubleClick Verb = "double_click"
	Hover       Verb = "hover"
	Type        Verb = "type"
	Select      Verb = "select"
	Check       Verb = "check"
	Uncheck     Verb = "uncheck"
	Key         Verb = "key"
	Scroll      Verb = "scroll"
	Drag        Verb = "drag"
	Upload      Verb = "upload"
	Navigate    Verb = "navigate"
	Back        Verb = "back"
	SwitchTab   Verb = "switch_tab"
	Wait        Verb = "wait"
	FillForm    Verb = "fill_form" // On is any control of the form
	Done        Verb = "done"      // Text is the answer
	Fail        Verb = "fail"      // Text is why the task cannot be done
)

// Ends reports whether the verb ends the task.
func (v Verb) Ends() bool { return v == Done || v == Fail }

// Fills reports whether the verb sets a field's value.
func (v Verb) Fills() bool { return v == Type || v == Select || v == Check || v == Uncheck }

func (v Verb) needsTarget() bool {
	return slices.Contains([]Verb{Click, DoubleClick, Hover, Check, Uncheck, Drag}, v)
}

// verbNamed reads an action's name. Some names, such as scroll_down, imply a text.
func verbNamed(name string) (verb Verb, text string) {
	name = strings.TrimPrefix(spelling.Fold(name), "browser")
	switch name {
	case "click", "leftclick", "tap", "clickon", "clickelement", "clickelementbyindex", "clickbutton", "clicklink", "clickat", "mouseclick":
		return Click, ""
	case "doubleclick", "dblclick", "doubletap", "leftdouble":
		return DoubleClick, ""
	case "hover", "hoverover", "mouseover", "mousemove":
		return Hover, ""
	case "type", "typetext", "fill", "fillin", "input", "inputtext", "entertext", "write", "settext", "setvalue":
		return Type, ""
	case "fillform":
		return FillForm, ""
	case "select", "selectoption", "choose", "pick", "selectdropdown", "selectdropdownoption":
		return Select, ""
	case "check", "tick":
		return Check, ""
	case "uncheck", "untick", "deselect":
		return Uncheck, ""
	case "key", "press", "presskey", "keypress", "hotkey", "sendkeys", "keyboard":
		return Key, ""
	case "pressenter":
		return Key, "Enter"
	case "scroll":
		return Scroll, ""
	case "scrollup", "scrolldown", "scrollleft", "scrollright", "scrolltotop", "scrolltobottom":
		return Scroll, strings.TrimPrefix(strings.TrimPrefix(name, "scroll"), "to")
	case "drag", "draganddrop", "dragdrop", "dragto", "leftclickdrag":
		return Drag, ""
	case "upload", "uploadfile", "attach":
		return Upload, ""
	case "navigate", "navigateto", "goto", "gotourl", "open", "openurl", "visit":
		return Navigate, ""
	case "back", "goback", "navigateback":
		return Back, ""
	case "switchtab", "switchtotab", "tabfocus":
		return SwitchTab, ""
	case "wait", "sleep", "pause":
		return Wait, ""
	case "done", "finish", "finished", "complete", "completed", "taskcomplete", "answer", "finalanswer", "stop", "terminate":
		return Done, ""
	case "fail", "failed", "giveup", "impossible", "infeasible", "abort", "stuck":
		return Fail, ""
	}
	return "", ""
}

// keyNamed spells a key or chord as the browser does, or returns "" if it is none.
func keyNamed(chord string) string {
	if len([]rune(chord)) == 1 {
		return chord
	}
	parts := strings.Split(chord, "+")
	for i, part := range parts {
		part = strings.TrimSpace(part)
		switch name := spelling.Fold(part); name {
		case "enter", "return":
			part = "Enter"
		case "esc", "escape":
			part = "Escape"
		case "ctrl", "control":
			part = "Control"
		case "cmd", "command", "meta":
			part = "Meta"
		case "tab", "space", "backspace", "delete", "home", "end", "shift", "alt", "insert",
			"f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12":
			part = capital(name)
		case "pageup", "pagedown":
			part = "Page" + capital(name[len("page"):])
		case "up", "down", "left", "right", "arrowup", "arrowdown", "arrowleft", "arrowright", "uparrow", "downarrow", "leftarrow", "rightarrow":
			part = "Arrow" + capital(strings.Replace(name, "arrow", "", 1))
		default:
			if len([]rune(part)) != 1 {
				return ""
			}
			part = strings.ToLower(part)
		}
		parts[i] = part
	}
	return strings.Join(parts, "+")
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
