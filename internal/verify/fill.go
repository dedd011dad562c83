package verify

import (
	"context"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/plan"
)

// fill gives each field that no step has set a value that the form should accept, as the explorer does. It sends nothing.
func (p *Planner) fill(ctx context.Context, step script.Step, sentence string) error {
	var forms []form.Form
	err := p.seek(ctx, "a form", func() bool {
		forms = p.formsMeant()
		return len(forms) > 0
	})
	if err != nil {
		return err
	}
	if len(forms) != 1 {
		return undecided("The step `%s` needs one form, and the page has %d. Type into one of its fields first.", step, len(forms))
	}
	given := slices.Clone(p.stage.deeds)
	filler := forms[0].Fill(form.Trial{}, form.NewNotes(forms[0], p.scene.Page))
	for action, more := filler.Next(p.scene.Page); more && !filler.HasSent(); action, more = filler.Next(p.scene.Page) {
		done := deed{before: p.scene, asked: true}
		if done.control, _ = p.scene.Page.TargetOf(action); p.hasSet(given, done.control) {
			continue
		}
		done.action, _ = transcribe(action, p.scene)
		if err := p.do(ctx, plan.Choice{Action: action, Thought: sentence}, plan.ByScript); err != nil {
			return err
		}
		p.add(done)
	}
	p.stage.isMadeUp = true
	p.keep(step)
	return nil
}

func (p *Planner) hasSet(deeds []deed, field page.Control) bool {
	return field.ID != 0 && slices.ContainsFunc(deeds, func(done deed) bool {
		return done.before.Route() == p.scene.Route() && done.control.Locator == field.Locator
	})
}

// formsMeant prefers a form that a step has begun on, then a dialog's, then one that is neither a search nor in a menu.
func (p *Planner) formsMeant() []form.Form {
	forms := form.Find(p.scene.Page)
	for _, marks := range []func(page.Control) bool{
		func(field page.Control) bool { return p.hasSet(p.stage.deeds, field) },
		func(field page.Control) bool { return strings.HasPrefix(field.Container, "dialog") },
		func(field page.Control) bool { return field.Editable() && !form.IsSearch(field) && !field.InMenu },
	} {
		if marked := slices.DeleteFunc(slices.Clone(forms), func(f form.Form) bool { return !slices.ContainsFunc(f.Fields, marks) }); len(marked) > 0 {
			forms = marked
		}
	}
	return forms
}
