package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/reply"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// filling is a form on its way: the model's values, then peruse's own for what else it
// requires, then its button. It is sent once, and only if all has gone as the model said.
type filling struct {
	form  form.Form
	given []page.Action
	// last is the latest of the given actions.
	last page.Action
	// rest is nil for a form that asks for an account's own data, which cannot be made up.
	rest *form.Filler
	// send is the zero Action if the form is to stay unsent.
	send page.Action
}

// forms lists those that are worth filling in at once, and of which the model is shown a field.
func (p *Planner) forms(current *page.Page, listed []page.Control) []form.Form {
	if p.options.Stepwise {
		return nil
	}
	return slices.DeleteFunc(form.Find(current), func(f form.Form) bool {
		return len(f.Fields) < 2 || !slices.ContainsFunc(f.Fields, page.Control.Editable) || firstListed(f, listed) == 0
	})
}

func firstListed(f form.Form, listed []page.Control) int {
	for _, field := range f.Fields {
		if slices.ContainsFunc(listed, func(c page.Control) bool { return c.ID == field.ID }) {
			return field.ID
		}
	}
	return 0
}

// formOf finds the form that has the control or, if none is named, the only one.
func (p *Planner) formOf(current *page.Page, on reply.Target) (form.Form, error) {
	forms := p.forms(current, current.Controls)
	if on.ID != 0 {
		forms = slices.DeleteFunc(forms, func(f form.Form) bool {
			return !slices.ContainsFunc(slices.Concat(f.Fields, f.Buttons), func(c page.Control) bool { return c.ID == on.ID })
		})
	}
	if len(forms) != 1 {
		return form.Form{}, objection("That is no form to fill in at once. Use type on one field.")
	}
	return forms[0], nil
}

// fill asks the model for a form's values, and gives the first action. Its error is an objection unless the model failed.
func (p *Planner) fill(ctx context.Context, turn plan.Turn, parsed reply.Reply, call *journal.ModelCall) (plan.Choice, error) {
	f, err := p.formOf(turn.Page, parsed.Actions[0].On)
	if err != nil {
		return plan.Choice{}, err
	}
	task := strings.Join(append([]string{p.options.Task}, turn.Hints...), "\n")
	q := newQuestionnaire(f, task, p.files())
	answer, err := p.ask(ctx, turn, call, q.question(f), false)
	if err != nil {
		return plan.Choice{}, err
	}
	values := q.read(answer.Text)
	if values == nil {
		return plan.Choice{}, objection("You gave no values for the form. Use type on one field.")
	}
	p.filling = &filling{form: f, send: ender(f, q.endings, values[pressKey])}
	theirs := p.takeValues(q, values, turn.Page, task)
	if f.Purpose == form.Ordinary {
		notes := form.NewNotes(f, turn.Page)
		notes.Teach(f, p.options.Map.LessonsOf(f, turn.Last.Template))
		// A task that names a field may want it left blank.
		p.filling.rest = f.Fill(form.Completion(func(field page.Control) bool {
			return theirs[form.ID(field)] || mentions(task, field.Name)
		}), notes)
	}
	action, more := p.continueFilling(turn.Page)
	if !more {
		return plan.Choice{}, objection(cmp.Or(strings.Join(p.notes, " "), "The form is already filled in that way. Take the next step."))
	}
	return plan.Choice{Action: action, Thought: parsed.Thought}, nil
}

func ender(f form.Form, endings []string, pressed string) page.Action {
	switch i := slices.IndexFunc(endings, func(name string) bool { return sameWords(name, pressed) }); {
	case i < 0 || i == len(endings)-1:
		return page.Action{}
	case len(f.Buttons) > 0:
		return page.Action{Kind: page.Click, On: f.Buttons[i].Target()}
	}
	texts := page.Where(f.Fields, page.Control.Editable)
	return page.Action{Kind: page.Key, On: texts[len(texts)-1].Target(), Text: pressEnter}
}

// takeValues turns them into actions, and gives the IDs of the fields that have one.
func (p *Planner) takeValues(q questionnaire, values map[string]string, current *page.Page, task string) map[string]bool {
	theirs, r := map[string]bool{}, p.resolver(current, "")
	for _, e := range q.entries {
		value := strings.TrimRight(values[e.key], "\n") // which would stand for Enter
		if value == "" {
			continue
		}
		for _, field := range e.fields {
			theirs[form.ID(field)] = true
		}
		wish, field, fits := e.wish(value)
		actions, err := r.repair(wish, field)
		switch {
		case !fits:
			p.holdBack(fmt.Sprintf("%s cannot be set to %s.", label(field), quote(value, maxName)))
		case errors.As(err, &needlessError{}):
		case err != nil:
			p.holdBack(err.Error())
		// A small model that must answer for each field changes some that it was not asked to.
		case e.isSet() && p.options.Task != "" && !speaksOf(task, e.key+" "+field.Name+" "+wish.Text):
			p.holdBack(label(field) + " was left as it is, since the task does not speak of it.")
		default:
			p.filling.given = append(p.filling.given, actions...)
		}
	}
	return theirs
}

// holdBack keeps the form from being sent, and tells the model why.
func (p *Planner) holdBack(why string) {
	if p.filling.send.Kind != "" {
		why += " The form has not been sent."
	}
	p.notes, p.filling.send = append(p.notes, why), page.Action{}
}

// continueFilling gives the form's next action, or false once it is the model's turn again.
func (p *Planner) continueFilling(current *page.Page) (page.Action, bool) {
	action, more := p.filling.next(current)
	if !more && p.filling.hasGrown(current) {
		p.holdBack("The form now has further fields.")
	}
	if !more {
		action, more = p.sender(current)
	}
	if _, blocked := p.loops.admit(action); more && blocked != nil {
		p.notes, more = append(p.notes, blocked.Error()), false
	}
	if !more || action == p.filling.send {
		p.filling = nil
	}
	return action, more
}

// sender gives the action that sends the form, unless its button is off limits or disabled.
func (p *Planner) sender(current *page.Page) (page.Action, bool) {
	if send := p.filling.send; send.Kind == page.Click {
		switch button, _ := current.Find(*send.On.Locator); {
		case button.Forbidden != "":
			p.ending.refuse(button)
			p.holdBack(forbiddenError{button}.Error())
		case button.Disabled:
			p.holdBack(disabledError{button}.Error())
		}
	}
	return p.filling.send, p.filling.send.Kind != ""
}

// next gives an action that fills in a field, while there is one.
func (f *filling) next(current *page.Page) (page.Action, bool) {
	typed := f.last
	f.last = page.Action{}
	suggested := page.Where(current.Controls, func(c page.Control) bool { return c.InPicker == page.PickerOption && c.Forbidden == "" })
	if same := page.Named(suggested, typed.Text, page.SameWords); typed.Kind == page.Type && len(same) == 1 {
		return page.Action{Kind: page.Click, On: same[0].Target()}, true
	}
	if len(f.given) > 0 {
		f.last, f.given = f.given[0], f.given[1:]
		return f.last, true
	}
	if f.rest == nil || f.hasGrown(current) {
		return page.Action{}, false
	}
	action, more := f.rest.Next(current)
	return action, more && !f.rest.HasSent()
}

// hasGrown reports whether the form has fields that the model was not asked about.
func (f *filling) hasGrown(current *page.Page) bool {
	return slices.ContainsFunc(form.Find(current), func(now form.Form) bool {
		return len(now.Fields) > len(f.form.Fields) &&
			slices.ContainsFunc(now.Fields, func(field page.Control) bool { return field.Locator == f.form.Fields[0].Locator })
	})
}

// interrupts reports whether the rest of a form must wait for the model after this step.
func interrupts(step outcome, before *page.Page) bool {
	return step.Failed || before.Document != step.page.Document || step.saw(page.Dialog, page.Crash)
}
