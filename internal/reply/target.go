package reply

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
)

const (
	numberPattern = `(\d{1,5}(?:\.\d+)?)`
	rolePattern   = `(?:element|control|id|index|number|item|button|link|(?:text |input |search )?(?:field|box)|textbox|searchbox|input|` +
		`checkbox|radio(?: button)?|dropdown|combobox|menu ?item|icon|tab|option|pane)`
)

var (
	// An id is a number, or a number set off from the words around it.
	plainID = lazyregexp.New(`(?i)^(?:the )?(?:` + rolePattern +
		`[\s_:=-]*|with )*(?:e|ref|no\.? ?)?[#@(<]?(\d{1,5})(?:\.0)?[)>]?(?: ` + rolePattern + `)?$`)
	markedID   = lazyregexp.New(`(?i)\[(\d{1,5})\]|\b(?:id|element|index)[\s:=#]+(\d{1,5})\b`)
	severalIDs = lazyregexp.New(`(?i)^\[?\d+\]?\s*(?:,|/|\||or|and)\s*\[?\d+\]?`)
	noTarget   = lazyregexp.New(`(?i)^(?:-\d+|none|null|n/a|false|<.*>|)$`)
	quotedText = lazyregexp.New(`"([^"]*)"|“([^”]*)”|\B'(.*?)'\B|` + "`([^`]*)`")
	roleWords  = lazyregexp.New(`(?i)^(?:the )?(?:` + rolePattern + ` (?:named|labell?ed|called) )?(.+?)(?: ` + rolePattern + `)?$`)
	pointText  = lazyregexp.New(`(?i)^(?:at |the |point |position |coordinates? )*[(\[]?\s*(?:x\s*[=:]\s*)?` +
		numberPattern + `\s*,\s*(?:y\s*[=:]\s*)?` + numberPattern + `\s*[)\]]?$`)
	dragEnds  = lazyregexp.New(`(?i)^(?:from )?(?:(.+?)\s+)?(?:to|onto|into|->|→)\s+(.+)$`)
	direction = lazyregexp.New(`(?i)\b(?:top|bottom|up|down|left|right)\b`)
)

// targetIn reads 3, "[3]", "element 3", `the "Save" button` and the like.
func targetIn(text string) Target {
	text = strings.TrimSpace(text)
	if match := plainID.FindStringSubmatch(text); match != nil {
		id, _ := strconv.Atoi(match[1]) // the pattern admits only short numbers
		return Target{ID: id}
	}
	if noTarget.MatchString(text) {
		return Target{}
	}
	var target Target
	if match := markedID.FindStringSubmatch(quotedText.ReplaceAllString(text, "")); match != nil {
		target.ID, _ = strconv.Atoi(match[1] + match[2])
	}
	if match := quotedText.FindStringSubmatch(text); match != nil {
		target.Name = strings.Join(match[1:], "")
	} else if target.ID == 0 {
		target.Name = text
	}
	return target
}

// pointIn reads [x, y], {"x": x, "y": y} and "x, y".
func pointIn(v value) *Point {
	text := v.text
	switch v.kind {
	case list:
		if len(v.items) == 2 && !v.cut {
			text = v.items[0].text + "," + v.items[1].text
		}
	case object:
		parts := map[string]string{}
		for _, member := range v.items {
			if !member.cut {
				parts[member.key] = member.text
			}
		}
		text = parts["x"] + "," + parts["y"]
	case scalar, absent:
	}
	return pointWritten(text)
}

func pointWritten(text string) *Point {
	match := pointText.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return nil
	}
	x, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only numbers
	y, _ := strconv.ParseFloat(match[2], 64)
	return &Point{x, y}
}

func placeIn(text string) Target {
	if point := pointWritten(text); point != nil {
		return Target{Point: point}
	}
	return targetIn(text)
}

// complete moves what the schema packs into text to where it belongs, and
// rejects an action that lacks a part.
func complete(a Action) (Action, error) {
	if a.Verb != Type {
		a.Text = strings.TrimSpace(a.Text)
	}
	sound := true
	switch a.Verb {
	case Click, DoubleClick, Hover, Check, Uncheck, Upload:
		if point := pointWritten(a.Text); point != nil {
			a.On.Point, a.Text = point, ""
		} else if a.On.IsZero() && a.Verb != Upload {
			a.On.Name, a.Text = a.Text, ""
		}
	case Drag:
		a = completeDrag(a)
		sound = !a.To.IsZero()
	case Key:
		if key := keyNamed(a.Text); key != "" {
			a.Text = key
		} else {
			sound = false
		}
	case Scroll:
		a.Text = strings.ToLower(direction.FindString(a.Text))
		if a.Text == "" {
			a.Text = "down"
		}
	case SwitchTab:
		tab := targetIn(a.Text).ID
		if tab == 0 {
			tab = a.On.ID
		}
		a.On, a.Text, sound = Target{}, strconv.Itoa(tab), tab > 0
	case Navigate:
		// Models also "navigate" to a link, by its name or number.
		if isAddress(a.Text) {
			a.On = Target{}
		} else {
			a.On.Name, a.Text = cmp.Or(a.Text, a.On.Name), ""
		}
		sound = a.Text != "" || !a.On.IsZero()
	case Select:
		sound = a.Text != "" || !a.On.IsZero()
	case Back, Wait:
		a = Action{Verb: a.Verb}
	case Done, Fail:
		a.On = Target{}
	case Type, FillForm:
	}
	if !sound || a.Verb.needsTarget() && a.On.IsZero() {
		return Action{}, ErrIncomplete
	}
	return a, nil
}

func isAddress(text string) bool {
	address, _, _ := strings.Cut(text, "?")
	return strings.ContainsAny(text, "/.#?") && !strings.Contains(address, " ")
}

func completeDrag(a Action) Action {
	if a.To.IsZero() {
		if ends := dragEnds.FindStringSubmatch(a.Text); ends != nil {
			if from := placeIn(ends[1]); from.Point != nil || a.On.IsZero() {
				a.On = from
			}
			a.Text = ends[2]
		}
		a.To = placeIn(a.Text)
	}
	a.Text = ""
	return a
}
