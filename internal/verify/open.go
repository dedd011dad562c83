package verify

import (
	"context"
	"slices"

	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
)

// open does `Open the customer "Acme"`. On a page about something else, Acme may be the customer of an order,
// so it first takes any link to "Customers".
func (p *Planner) open(ctx context.Context, step script.Step, sentence string) error {
	wanted := *step.Action
	if ways := p.waysToList(wanted.Text); len(ways) == 1 && !p.scene.IsAbout(wanted.Text) {
		if err := p.press(ctx, ways[0], sentence); err != nil {
			return err
		}
	}
	var match fact.Match
	err := p.seek(ctx, wanted.On.String(), func() bool {
		match = p.scene.Opener(wanted.Text, wanted.On.Name)
		return len(match.Controls) > 0
	})
	switch problem := match.Problem(wanted.On); {
	case err != nil:
		return err
	case problem == "":
		return p.press(ctx, match.Controls[0], sentence)
	case p.options.Model != nil && len(match.Controls) == 0 && p.trouble.fault == "":
		return p.pursue(ctx, step.Words)
	default:
		return undecided("The step `%s` does not fit: %s. Go to its list or search for it first, or name the control to click.", wanted, problem)
	}
}

// waysToList are the links and menu items that are named after all the records of a kind.
func (p *Planner) waysToList(kind string) []page.Control {
	for _, plural := range check.Plurals(kind) {
		match := p.scene.Find(script.Target{Name: plural}, func(c page.Control) bool {
			return slices.Contains([]string{"link", "menuitem", "tab"}, c.Role)
		})
		if len(match.Controls) > 0 && !match.Partly {
			return match.Controls
		}
	}
	return nil
}

// press clicks a control that has been found by other means than its name.
func (p *Planner) press(ctx context.Context, control page.Control, sentence string) error {
	target, named := p.scene.Describe(control, suiting(page.Click))
	if !named {
		return undecided("A script could not find %s again. Name the control to click.", control.Locator)
	}
	return p.perform(ctx, script.Step{Action: &script.Action{Kind: page.Click, On: target}}, sentence)
}
