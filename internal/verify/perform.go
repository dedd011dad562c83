package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// fitting is an action of the script as it can be done on the page.
type fitting struct {
	action  page.Action
	control page.Control
	// problem says why it cannot.
	problem string
	// partly is set when the control's name only holds the one asked for.
	partly bool
	// ambiguous is set when several controls fit, and alike when none does but a look-alike.
	ambiguous, alike bool
}

func suiting(kind page.ActionKind) func(page.Control) bool {
	return func(c page.Control) bool {
		switch kind {
		case page.Type:
			return fact.RoleOf(c) == "field" || c.Role == "slider"
		case page.Check, page.Uncheck:
			return fact.IsCheckable(c) || c.Role == "button" || c.Role == "option"
		default:
			return true
		}
	}
}

// fit finds the action's controls on the page.
func (p *Planner) fit(action script.Action) fitting {
	f := fitting{action: page.Action{Kind: action.Kind, Text: action.Text, Exact: true}}
	on, suits := action.On, suiting(action.Kind)
	if on == (script.Target{}) {
		switch action.Kind {
		case page.Type:
			on.Role = "field"
		case page.Upload:
			on.Role = page.RoleFile
		case script.Confirm:
			on.Role, suits, f.action.Kind = "button", p.confirms, page.Click
		case page.Select:
			on, suits = p.offering(action.Text, &f.action)
		default:
			f.action.Text = p.address(action)
			return f
		}
	}
	match := p.scene.Find(on, suits)
	if focused := slices.IndexFunc(match.Controls, func(c page.Control) bool { return c.Focused }); action.On == (script.Target{}) &&
		focused >= 0 {
		match.Controls = match.Controls[focused : focused+1]
	}
	if fields := page.Where(match.Controls, suiting(page.Type)); action.Kind == page.Select && len(fields) > 0 {
		match.Controls = fields // and not their labels, which may take a click too
	}
	// A saved script has the names that the page had, so one that is only alike has changed.
	if match.Partly && p.replayed {
		match.Controls = nil
	}
	f.problem = match.Problem(on)
	if f.problem != "" {
		f.ambiguous, f.alike = len(match.Controls) > 1, match.Alike != ""
		return f
	}
	f.control, f.partly = match.Controls[0], match.Partly && on.Loose && fact.RoleOf(match.Controls[0]) != "field"
	f.action.On = f.control.Target()
	if action.Kind == page.Type && f.control.Type == "select" {
		f.action.Kind = page.Select
	}
	if on.In.Kind == "row" && !on.In.Containing {
		f.action.On.Row = on.In.Name
	}
	if action.To != (script.Target{}) {
		match = p.scene.Find(action.To, suits)
		f.problem = match.Problem(action.To)
		if f.problem == "" {
			f.action.To = match.Controls[0].Target()
		}
	}
	return f
}

// offering finds what `select "Large"` means: a list with that option, or else a control of that name to click.
func (p *Planner) offering(option string, action *page.Action) (script.Target, func(page.Control) bool) {
	offers := func(c page.Control) bool {
		return slices.ContainsFunc(c.Options, func(label string) bool { return fact.Same(label, option) })
	}
	if slices.ContainsFunc(p.scene.Page.Controls, offers) {
		return script.Target{Role: "field"}, offers
	}
	action.Kind, action.Text = page.Click, ""
	return script.Target{Name: option}, suiting(page.Click)
}

// confirms picks the button of a dialog that says yes, or repeats the word of the control that opened it.
func (p *Planner) confirms(c page.Control) bool {
	opener := p.stage.last()
	return strings.HasPrefix(c.Container, "dialog") &&
		(inFamily(onward, stemsOf(c.Name)...) || opener != nil && akin(c.Name, opener.control.Name+" "+opener.control.Icon))
}

// wasConfirmed reports whether the action would answer one of the browser's own dialogs, which is accepted as it opens.
func (p *Planner) wasConfirmed(action script.Action) bool {
	last := p.stage.last()
	answers := action.Kind == script.Confirm || action.Kind == page.Click && fact.Same(action.On.Name, "OK")
	return answers && last != nil && !p.scene.InDialog() && slices.ContainsFunc(last.after.Events, func(event page.Event) bool {
		return event.Kind == page.Dialog && strings.HasSuffix(event.Text, "accepted")
	})
}

func (p *Planner) address(action script.Action) string {
	if action.Kind == page.Navigate {
		return cmp.Or(action.Text, p.start)
	}
	return action.Text
}

// perform does one step that is no check.
func (p *Planner) perform(ctx context.Context, step script.Step, sentence string) error {
	if p.trouble.held != "" {
		return halt{outcome: journal.OutcomeUndecided}
	}
	if p.options.Model == nil && isPlainSearch(step) {
		return p.search(ctx, step, sentence)
	}
	if step.Action == nil {
		return p.pursue(ctx, step.Words)
	}
	action := *step.Action
	if action.Kind == page.Wait {
		return p.pause(ctx, step)
	}
	if action.Kind == script.Fill {
		return p.fill(ctx, step, sentence)
	}
	if p.wasConfirmed(action) {
		p.keep(step)
		return nil
	}
	if action.Kind == script.Open {
		return p.open(ctx, step, sentence)
	}
	hasModel := p.options.Model != nil
	f := p.fit(action)
	// Unquoted words may describe a control that no waiting will name.
	if action.On.Loose && hasModel && (f.problem != "" || f.partly) {
		return p.pursue(ctx, step.Words)
	}
	if f.control.Disabled {
		if err := p.leaveField(ctx, sentence); err != nil {
			return err
		}
	}
	err := p.seek(ctx, cmp.Or(action.On.String(), "the page"), func() bool {
		f = p.fit(action)
		return f.problem == "" && !f.control.Disabled
	})
	switch {
	case err != nil:
		return err
	case f.ambiguous && action.On.Name != "":
		return undecided("The step `%s` does not fit: %s. Say which is meant, by its row or as `the second`.", action, f.problem)
	case f.problem != "" && hasModel && p.trouble.fault == "":
		return p.mend(ctx, action, sentence, f.problem)
	case f.alike:
		return undecided("The step `%s` does not fit: %s.", action, f.problem)
	case f.problem != "":
		return undecided("The step `%s` does not fit: %s. Correct the step, or run with a model, which may mend it.", action, f.problem)
	}
	return p.carryOut(ctx, action, f, sentence)
}

// leaveField takes the focus from the field just typed into, as a click elsewhere would. Some forms enable their button only then.
func (p *Planner) leaveField(ctx context.Context, sentence string) error {
	typing := page.Where(p.scene.Page.Controls, func(c page.Control) bool { return c.Focused && c.Editable() })
	if last := p.stage.last(); last == nil || last.action.Kind != page.Type || len(typing) == 0 {
		return nil
	}
	return p.do(ctx, plan.Choice{Action: page.Action{Kind: page.Key, On: typing[0].Target(), Text: "Tab"}, Thought: sentence}, plan.ByScript)
}

// carryOut does an action of the script that fits the page.
func (p *Planner) carryOut(ctx context.Context, action script.Action, f fitting, sentence string) error {
	if f.control.Disabled && p.stage.doubt == "" && !f.partly && p.trouble.fault == "" {
		p.trouble.fault = fmt.Sprintf("the step `%s` cannot be done: %s is disabled", action, f.control.Locator)
		return halt{outcome: journal.OutcomeUndecided}
	}
	if f.partly {
		p.stage.doubt = fmt.Sprintf("`%s` was taken to mean %s; quote the control's name if that is right", action, f.control.Locator)
	}
	before := p.scene
	if err := p.do(ctx, plan.Choice{Action: f.action, Thought: sentence}, plan.ByScript); err != nil {
		return err
	}
	if last := p.turn.Last; last.Failed {
		p.trouble.note(last.Events, &deed{action: action, asked: true})
		return undecided("The step `%s` could not be done: %s. Add a step that prepares for it, or correct it.",
			action, strings.TrimSuffix(last.Result, "."))
	}
	// A script that names controls as the page does can be replayed to the letter.
	saved, named := transcribe(f.action, before)
	if !named || p.replayed || action.On == (script.Target{}) && f.action.On.Locator == nil ||
		action.Kind == script.Confirm || action.On.Nth != 0 {
		saved = action
	} else if action.On.In != (script.Place{}) {
		saved.On.In, saved.On.Nth = action.On.In, 0
	}
	p.keep(script.Step{Action: &saved})
	p.add(deed{action: saved, control: f.control, before: before, asked: true})
	return nil
}

func (p *Planner) pause(ctx context.Context, step script.Step) error {
	p.keep(step)
	seconds, _ := strconv.Atoi(step.Action.Text) // none is one wait
	until := time.Now().Add(time.Duration(seconds) * time.Second)
	what := strings.TrimPrefix(script.Pausing, "waiting for ")
	if err := p.wait(ctx, what); err != nil {
		return err
	}
	return p.await(ctx, what, time.Until(until), func() bool { return false })
}

// transcribe words an action for a script. It reports false for one that could not be done again from those words.
func transcribe(action page.Action, on *fact.Scene) (script.Action, bool) {
	worded := script.Action{Kind: action.Kind, Text: action.Text}
	for _, end := range []struct {
		given page.Target
		named *script.Target
	}{{action.On, &worded.On}, {action.To, &worded.To}} {
		if end.given == (page.Target{}) {
			continue
		}
		if end.given.Locator == nil {
			return worded, false
		}
		control, found := on.Page.Find(*end.given.Locator)
		if !found {
			return worded, false
		}
		*end.named, found = on.Describe(control, suiting(action.Kind))
		if !found {
			return worded, false
		}
	}
	step, ok := script.Line(worded.String())
	return worded, ok && step.Action != nil && *step.Action == worded
}
