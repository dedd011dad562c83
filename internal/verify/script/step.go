// Package script is the language of `peruse verify`: actions and checks in plain
// English. One reader serves the user's instructions, a model's replies and
// saved scripts, and what it reads is written back in one standard form.
package script

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/peruse/peruse/page"
)

// Script is instructions, sentence by sentence, with the steps that stand for them.
type Script []Sentence

// Sentence is one sentence of the instructions.
type Sentence struct {
	Text  string
	Steps []Step
}

// Step is an action, a check, or words that are neither so far.
type Step struct {
	Action *Action
	Check  *Check
	// Words is the clause that the step was read from.
	Words string
	// Intent is what Words ask for, when there is no Action or Check.
	Intent Intent
}

// Intent tells a clause that says what to do from one that says what to find.
type Intent int

// The intents.
const (
	Unsure Intent = iota
	ToDo
	ToExpect
)

func (s Step) String() string {
	switch {
	case s.Action != nil:
		return s.Action.String()
	case s.Check != nil:
		return s.Check.String()
	}
	return s.Words
}

// Confirm says yes to the dialog that the action before it opened.
const Confirm page.ActionKind = "confirm"

// Open opens the record that On names. Its Text says of what kind that is, such as "customer".
const Open page.ActionKind = "open"

// Pausing is the thought of a wait that the instructions ask for, by which an exported test tells it from the others.
const Pausing = "waiting for a moment"

// ColumnHeader is the Role of whatever sorts a table by a column.
const ColumnHeader = "columnheader"

// Fill gives the fields of a form values that it should accept, and does not send it.
const Fill page.ActionKind = "fill in the form"

// Action is a browser action whose controls are named as a person names them.
type Action struct {
	Kind   page.ActionKind
	On, To Target
	// Text is as in browser.Action; for Wait it is seconds, and for Navigate empty means the start page.
	Text string
}

// Target names a control. Role "field" stands for any that takes a value.
type Target struct {
	Role, Name, Icon string
	// Nth counts from 1 among those that fit; -1 is the last, and 0 wants only one.
	Nth int
	In  Place
	// Loose is set when Name was not quoted, so that it may be a description.
	Loose bool
}

// Place is a region of the page: a kind of browser.Part, a name, or both.
type Place struct {
	Kind, Name string
	// Containing is set for a row that need only have Name somewhere in it.
	Containing bool
}

// Kind is what a check is about.
type Kind string

// The kinds of check, each with the fields of Check that it reads beside Not and Still.
const (
	Text     Kind = "text"   // each of Texts shows In a place
	Typed    Kind = "typed"  // what was typed last shows In a place
	Order    Kind = "order"  // Texts show in that order In a place
	Count    Kind = "count"  // Number, Relation and either Noun or Texts[0], In a place
	Change   Kind = "change" // the number beside Texts[0] moves as Relation says, by Number if set
	URL      Kind = "url"    // the address is Texts[0] or, with Relation "contains", has it
	Title    Kind = "title"  // the title has Texts[0]
	Exists   Kind = "exists" // On
	State    Kind = "state"  // On is Relation: disabled, checked, expanded, focused or empty
	Value    Kind = "value"  // On holds Texts[0]
	Dialog   Kind = "dialog" // one is open, or the browser's own was
	Error    Kind = "error"  // an error message shows
	Message  Kind = "success message"
	Download Kind = "download" // a file came, named Texts[0] if that is set
	Request  Kind = "request"  // method Noun to Texts[0] was answered well, or with Number
	Sorted   Kind = "sorted"   // the column Texts[0] is in the order Relation: ascending, descending or, if empty, either
	Sum      Kind = "sum"      // the label or amount Texts[0] is the sum of the lines, or of the column Texts[1]
)

// Check is a fact about the page.
type Check struct {
	Kind                   Kind
	Texts                  []string
	On                     Target
	In                     Place
	Relation, Number, Noun string
	Not                    bool
	// Still says that the fact may have held before the action.
	Still bool
	// Loose is set when the instructions only describe what Texts spell out.
	Loose bool
	// MustTurn is set when only a model vouches for the check, so that it counts only if an action makes it true.
	MustTurn bool
}

func (p Place) String() string {
	if p.Name == "" {
		return p.Kind
	}
	if p.Containing {
		return p.Kind + " containing " + strconv.Quote(p.Name)
	}
	return strings.TrimSpace(p.Kind + " " + strconv.Quote(p.Name))
}

func (p Place) suffix() string {
	if p == (Place{}) {
		return ""
	}
	return " in " + p.String()
}

func (t Target) String() string {
	parts := []string{t.Role}
	if t.Name != "" {
		parts = append(parts, strconv.Quote(t.Name))
	} else if t.Icon != "" {
		parts = append(parts, "with icon", strconv.Quote(t.Icon))
	}
	if t.Nth < 0 {
		parts = append(parts, "#last")
	} else if t.Nth > 0 {
		parts = append(parts, fmt.Sprintf("#%d", t.Nth))
	}
	return strings.TrimSpace(strings.Join(parts, " ") + t.In.suffix())
}

func (a Action) String() string {
	text, within := strconv.Quote(a.Text), ""
	if a.On != (Target{}) {
		within = " in " + a.On.String()
	}
	switch a.Kind {
	case page.Type:
		return "type " + text + strings.Replace(within, " in ", " into ", 1)
	case page.Select:
		return "select " + text + within
	case page.Key:
		return "press key " + text + within
	case page.Scroll:
		return "scroll " + a.Text + within
	case Open:
		return fmt.Sprintf("open the %s %s", a.Text, a.On)
	case page.Drag:
		return fmt.Sprintf("drag %s to %s", a.On, a.To)
	case page.Upload:
		return "upload a sample file" + within
	case page.Navigate:
		if a.Text == "" {
			return "go to the start page"
		}
		return "go to " + text
	case page.Back, page.Forward:
		return "go " + string(a.Kind)
	case page.SwitchTab:
		return "switch to tab " + a.Text
	case page.Wait:
		if a.Text != "" {
			return "wait " + a.Text + " seconds"
		}
	default:
	}
	return strings.TrimSpace(strings.ReplaceAll(string(a.Kind), "_", "-") + " " + a.On.String())
}

func (c Check) String() string {
	fact := c.fact() + c.In.suffix()
	if c.Still {
		fact = "still " + fact
	}
	return "expect " + fact
}

func (c Check) fact() string {
	no, not, joint := "", "", " and "
	if c.Not {
		no, not, joint = "no ", "not ", " or "
	}
	quoted := make([]string, len(c.Texts))
	for i, text := range c.Texts {
		quoted[i] = strconv.Quote(text)
	}
	texts := strings.Join(quoted, joint)
	switch c.Kind {
	case Text:
		return no + texts
	case Typed:
		return no + "typed text"
	case Order:
		return strings.Join(quoted, " before ")
	case Count:
		if c.Noun == "" {
			return spaced(texts, c.Relation, c.Number, "times")
		}
		return spaced(c.Relation, c.Number, c.Noun)
	case Change:
		if c.Number != "" {
			return spaced(texts, c.Relation, "by", c.Number)
		}
		return spaced(texts, c.Relation)
	case Sorted:
		if c.Relation == "" {
			return "column " + texts + " is sorted"
		}
		return fmt.Sprintf("column %s in %s order", texts, c.Relation)
	case Sum:
		if len(quoted) > 1 {
			return fmt.Sprintf("column %s adds up to %s", quoted[1], quoted[0])
		}
		return texts + " adds up"
	case URL, Title:
		return spaced(string(c.Kind), not, c.Relation, texts)
	case Exists:
		return no + c.On.String()
	case State:
		return fmt.Sprintf("%s is %s%s", c.On, not, c.Relation)
	case Value:
		return fmt.Sprintf("%s %sholds %s", c.On, strings.Replace(not, "not", "no longer", 1), texts)
	case Request:
		if c.Number != "" {
			texts += " answered " + c.Number
		}
		return spaced(no, "request", c.Noun, texts)
	default:
		return spaced(no, string(c.Kind), texts)
	}
}

// spaced joins the words that are not empty.
func spaced(words ...string) string {
	var line string
	for _, word := range words {
		line = strings.TrimSpace(line + " " + strings.TrimSpace(word))
	}
	return line
}
