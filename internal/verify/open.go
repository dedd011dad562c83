package verify

import (
	"context"

	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
)

// open does `Open the customer "Acme"`, by way of the link "Customers" if the page does not show Acme.
func (p *Planner) open(ctx context.Context, step script.Step, sentence string) error {
	wanted := *step.Action
	var match fact.Match
	shows := func() bool {
		match = p.scene.Opener(wanted.On.Name)
		return len(match.Controls) > 0
	}
	// The way to the list is taken at once, since waiting here would only cost time.
	if ways := p.waysToList(wanted.Text); !shows() && len(ways) == 1 {
		if err := p.press(ctx, ways[0], sentence); err != nil {
			return err
		}
	}
	if err := p.seek(ctx, wanted.On.String(), shows); err != nil {
		return err
	}
	switch problem := match.Problem(wanted.On); {
	case problem == "":
		return p.press(ctx, match.Controls[0], sentence)
	case p.options.Model != nil && len(match.Controls) == 0 && p.trouble.fault == "":
		return p.pursue(ctx, step.Words)
	default:
		return undecided("The step `%s` does not fit: %s. Go to its list or search for it first, or name the control to click.", wanted, problem)
	}
}

// waysToList are the links, to another page than this, that are named after all the records of a kind.
func (p *Planner) waysToList(kind string) []page.Control {
	plurals := []string{kind + "s", kind + "es", kind[:len(kind)-1] + "ies"}
	for _, plural := range plurals {
		match := p.scene.Find(script.Target{Name: plural}, func(c page.Control) bool { return c.Role == "link" && c.Href != p.scene.Page.URL })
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
