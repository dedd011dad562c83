package reply

import (
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/spelling"
)

// draft gathers the parts of one action from an object and those inside it.
type draft struct {
	verb    Verb
	on, to  Target
	text    string
	thought string
	then    []value
	err     error

	hasText, submit, failed bool
	// pressed is set for "press", which suits a button as well as a key.
	pressed bool
	// open is set when more keys might have followed.
	open bool
	// related is set by any key of a reply; unknownVerb by an action that we lack.
	related, unknownVerb bool
}

func (d *draft) read(v value) {
	// What follows an action's own keys does not leave the action open.
	d.open = d.open || v.cut && !slices.ContainsFunc(v.items, func(m value) bool { return m.key == "then" })
	for _, member := range v.items {
		role := slotIn(v, member)
		d.related = d.related || role != noSlot
		switch {
		case member.kind == absent && !member.cut:
		case member.cut && member.kind != object && role != thoughtSlot && role != thenSlot && (role != verbSlot || member.kind != list):
			d.err = ErrCutOff
		default:
			d.readMember(role, member)
		}
	}
	if point := pointIn(v); point != nil {
		d.on.Point = point
	}
}

func (d *draft) readMember(role slot, m value) {
	switch role {
	case verbSlot:
		d.readVerb(m)
	case idSlot:
		// In a drag, the target is the destination.
		if strings.HasPrefix(m.key, "target") && d.verb == Drag && !d.on.IsZero() {
			d.aim(&d.to, m)
		} else {
			d.aim(&d.on, m)
		}
	case nameSlot:
		d.on.Name = m.text
	case textSlot:
		d.readText(m)
	case pointSlot:
		d.on.Point = pointIn(m)
	case toSlot:
		d.aim(&d.to, m)
	case thoughtSlot:
		if d.thought == "" && !placeholder.MatchString(m.text) {
			d.thought = m.text
		}
	case nestedSlot:
		if m.kind == scalar && strings.HasPrefix(m.text, "{") {
			m = (&looseReader{m.text}).value(0, afterItem)
		}
		d.readArgument(m)
	case thenSlot:
		d.then = append(d.then, m)
	case noSlot:
		d.readOther(m)
	}
}

func (d *draft) readVerb(m value) {
	verb, implied := verbNamed(m.text)
	switch {
	case m.kind == object:
		d.read(m)
	case m.kind == list && len(m.items) > 1 && m.items[0].kind == scalar && !strings.ContainsAny(m.items[0].text, " ("):
		d.err = ErrSeveral
	case m.kind == list:
		d.then = append(d.then, m)
	case placeholder.MatchString(m.text):
		d.err = ErrEcho
	case verb == "":
		d.readCommand(m.text)
	case d.verb != "" && d.verb != verb:
		d.err = ErrSeveral
	default:
		d.verb, d.pressed = verb, spelling.Fold(m.text) == "press"
		if implied != "" {
			d.text, d.hasText = implied, true
		}
	}
}

// readCommand takes an action such as "click [3]" given in place of a verb.
func (d *draft) readCommand(command string) {
	actions, err := fromCommand(command)
	if err != nil || len(actions) != 1 || d.verb != "" {
		d.unknownVerb = true
		return
	}
	a := actions[0]
	d.verb, d.to = a.Verb, a.To
	if d.on.IsZero() {
		d.on = a.On
	}
	if a.Text != "" {
		d.text, d.hasText = a.Text, true
	}
}

func (d *draft) readText(m value) {
	switch {
	case m.kind == object:
		d.read(m)
	case m.kind == list && m.key == "keys":
		var keys []string
		for _, key := range m.items {
			keys = append(keys, key.text)
		}
		d.text, d.hasText = strings.Join(keys, "+"), true
	case m.kind == list && len(m.items) == 1:
		d.readText(m.items[0])
	case m.kind == list:
		d.on.Point = pointIn(m)
	// Beside "value", "text" tends to be the control's label.
	case d.text == "" || m.key == "value" && m.text != "":
		d.text, d.hasText = m.text, true
	}
}

// readArgument takes what a verb was given without a key of its own.
func (d *draft) readArgument(m value) {
	switch {
	case m.kind == object:
		d.read(m)
	case m.kind == list && len(m.items) == 2 && d.verb.Fills():
		d.aim(&d.on, m.items[0])
		d.readText(m.items[1])
	case d.verb.needsTarget() || d.verb == Upload:
		d.aim(&d.on, m)
	case m.text != "true":
		d.readText(m)
	}
}

func (d *draft) readOther(m value) {
	said := strings.ToLower(m.text)
	verb, _ := verbNamed(m.key)
	switch {
	case m.key == "submit" || m.key == "pressenter":
		d.submit = said == "true"
	case m.key == "success" || m.key == "status":
		d.failed = said == "false" || strings.HasPrefix(said, "fail")
	case m.key == "type" && m.kind == scalar:
		// It may also be the kind of control, as in "type": "button".
		if named, _ := verbNamed(m.text); named != "" && d.verb == "" {
			d.readVerb(m)
		}
	case verb != "" && said != "false" && (said != "" || m.kind != scalar):
		d.related = true
		if verb.Ends() && d.verb != "" {
			return
		}
		d.readVerb(value{kind: scalar, text: m.key})
		d.readArgument(m)
	}
}

func (d *draft) aim(at *Target, m value) {
	switch {
	case pointIn(m) != nil && (m.kind != list || slotOf(m.key) != idSlot):
		at.Point = pointIn(m)
	case m.kind == object:
		for _, member := range m.items {
			if role := slotOf(member.key); role == idSlot || role == nameSlot || member.key == "text" {
				d.aim(at, member)
			}
		}
		if m.cut {
			d.err = ErrCutOff
		}
	case m.kind == list && len(m.items) == 1:
		d.aim(at, m.items[0])
	case m.kind == list && len(m.items) > 1, severalIDs.MatchString(m.text):
		d.err = ErrSeveral
	default:
		target := targetIn(m.text)
		if target.ID != 0 && at.ID != 0 && target.ID != at.ID {
			d.err = ErrSeveral
		}
		at.ID = max(at.ID, target.ID)
		if target.Name != "" {
			at.Name = target.Name
		}
	}
}

var placeholder = lazyregexp.New(`(?i)^(?:<(?:your )?(?:\w+ short|thought|action|text|value|answer|string|url|option|key)[\w ]*>|\.\.\.)$`)

// actions checks the draft and gives what it asks for.
func (d *draft) actions() ([]Action, error) {
	a := Action{Verb: d.verb, On: d.on, To: d.to, Text: d.text}
	if d.pressed && a.Text == "" && !d.open {
		a.Verb = Click
	}
	takesText := !a.Verb.needsTarget() && a.Verb != Back && a.Verb != Wait && a.Verb != Upload && a.Verb != FillForm
	switch {
	case d.err != nil:
		return nil, d.err
	case d.unknownVerb:
		return nil, ErrNoAction
	case (takesText || a.On.IsZero()) && placeholder.MatchString(a.Text):
		return nil, ErrEcho
	case d.open && (takesText && !d.hasText || a.Verb.Ends() || a.Verb.Fills() && a.On.IsZero()):
		return nil, ErrCutOff
	case a.Verb == Type && !d.hasText:
		return nil, ErrIncomplete
	case a.Verb == Done && d.failed:
		a.Verb = Fail
	}
	a, err := complete(a)
	if err != nil {
		return nil, err
	}
	if a.Verb == Type && d.submit {
		return []Action{a, {Verb: Key, On: a.On, Text: "Enter"}}, nil
	}
	return []Action{a}, nil
}
