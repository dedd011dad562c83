package agent

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/internal/reply"
	"github.com/peruse/peruse/page"
)

const (
	maxBatch = 6
	// grid is the range of a model's coordinates on both axes, as Qwen3-VL has it.
	grid = 1000
)

// objection tells the model why its choice was not taken.
type objection string

func (o objection) Error() string { return string(o) }

func objectf(format string, args ...any) error { return objection(fmt.Sprintf(format, args...)) }

// needlessError is the objection to setting a control to what it already is.
type needlessError struct{ control page.Control }

func (e needlessError) Error() string {
	return label(e.control) + " is already set that way. Take the next step."
}

type disabledError struct{ control page.Control }

func (e disabledError) Error() string {
	return label(e.control) + " is disabled. Something else must be done first."
}

// deadEnd gives the number of a control that err shows to be of no use just now, or 0.
func deadEnd(err error) int {
	var needless needlessError
	var disabled disabledError
	switch {
	case errors.As(err, &needless):
		return needless.control.ID
	case errors.As(err, &disabled):
		return disabled.control.ID
	}
	return 0
}

type forbiddenError struct{ control page.Control }

func (e forbiddenError) Error() string {
	return label(e.control) + " is off limits. If the task needs it, reply fail."
}

// resolver turns what the model asked for into actions on a page.
type resolver struct {
	page           *page.Page
	task, thought  string
	secrets, files []string
}

// batch resolves actions as far as they are sound; the error is about the rest.
// It stops before done or fill_form, which the model may only say after seeing the results.
func (r resolver) batch(asked []reply.Action) ([]page.Action, error) {
	var batch []page.Action
	var problem error
	for _, a := range asked {
		if a.Verb.Ends() || a.Verb == reply.FillForm || len(batch) >= maxBatch {
			break
		}
		actions, err := r.resolve(a, len(batch) > 0)
		if errors.As(err, &needlessError{}) {
			problem = err
			continue
		}
		if err != nil {
			return batch, err
		}
		if len(batch) > 0 && r.pads(batch[len(batch)-1], actions[0]) {
			break
		}
		// Typing clicks its field anyway.
		if n := len(batch); n > 0 && actions[0].Kind == page.Type &&
			batch[n-1].String() == (page.Action{Kind: page.Click, On: actions[0].On}).String() {
			batch = batch[:n-1]
		}
		batch = append(batch, actions...)
	}
	return batch, problem
}

// pads reports whether next looks like filling for "then". Small models repeat
// an action there, or click their way down the list.
func (r resolver) pads(previous, next page.Action) bool {
	if previous.String() == next.String() {
		return !mentions(r.task, "times") && !mentions(r.task, "twice")
	}
	if previous.Kind != page.Click || next.Kind != page.Click || previous.On.Locator == nil || next.On.Locator == nil {
		return false
	}
	clicked, _ := r.page.Find(*previous.On.Locator)
	return !checkable(clicked) && !mentions(r.task+"\n"+r.thought, next.On.Locator.Name)
}

// resolve gives the actions for one request; queued says that others come first.
func (r resolver) resolve(a reply.Action, queued bool) ([]page.Action, error) {
	action := page.Action{Kind: page.ActionKind(a.Verb), Text: a.Text}
	switch a.Verb {
	case reply.Back, reply.Wait, reply.SwitchTab:
		return []page.Action{action}, nil
	case reply.Scroll, reply.Key:
		// The schema makes a model give some id, so only one that suits the action counts.
		if c, err := r.find(a.On); err == nil && suits(c, a.Verb) {
			if c.Forbidden != "" {
				return nil, forbiddenError{c}
			}
			action.On = c.Target()
		}
		return []page.Action{action}, nil
	case reply.Navigate:
		if a.On.IsZero() {
			return []page.Action{action}, nil
		}
		a.Verb = reply.Click
	case reply.Drag:
		return r.drag(a)
	default:
	}
	if point, ok := r.point(a.On); ok && (a.Verb == reply.Click || a.Verb == reply.DoubleClick || a.Verb == reply.Hover) {
		return []page.Action{{Kind: page.ActionKind(a.Verb), On: page.Target{Point: &point}}}, nil
	}
	c, err := r.subject(a)
	switch {
	case err != nil:
		return nil, err
	case c.Forbidden != "":
		return nil, forbiddenError{c}
	// An earlier action of the batch may enable it.
	case c.Disabled && !queued:
		return nil, disabledError{c}
	}
	return r.repair(a, c)
}

func suits(c page.Control, verb reply.Verb) bool {
	if verb == reply.Scroll {
		return c.Role == page.RolePane || c.Role == "listbox" || c.Type == "textarea"
	}
	return !c.Disabled
}

func (r resolver) drag(a reply.Action) ([]page.Action, error) {
	var ends [2]page.Target
	for i, end := range []reply.Target{a.On, a.To} {
		if point, ok := r.point(end); ok {
			ends[i].Point = &point
			continue
		}
		c, err := r.find(end)
		if err != nil {
			return nil, err
		}
		if c.Forbidden != "" {
			return nil, forbiddenError{c}
		}
		ends[i] = c.Target()
	}
	return []page.Action{{Kind: page.Drag, On: ends[0], To: ends[1]}}, nil
}

// point gives the target's point in pixels. Beside a control's number it counts
// only if it lies on that control.
func (r resolver) point(target reply.Target) (page.Point, bool) {
	if target.Point == nil || target.Point.X > grid || target.Point.Y > grid {
		return page.Point{}, false
	}
	size := r.page.Viewport
	point := page.Point{
		X: min(target.Point.X*float64(size.Width)/grid, float64(size.Width-1)),
		Y: min(target.Point.Y*float64(size.Height)/grid, float64(size.Height-1)),
	}
	c, numbered := r.page.Control(target.ID)
	return point, !numbered || image.Pt(int(point.X), int(point.Y)).In(c.Box.Rectangle())
}

// repair fits the verb to the control, where what the model means is plain.
func (r resolver) repair(a reply.Action, c page.Control) ([]page.Action, error) {
	kind, text := r.fit(a, c), a.Text
	var after []page.Action
	switch kind {
	case page.Type:
		if !c.Editable() && c.Role != "textbox" && c.Role != "searchbox" {
			return nil, objectf("%s takes no text.%s", label(c), r.suggest("Fields", page.Control.Editable))
		}
		if line, entered := strings.CutSuffix(text, "\n"); entered && c.Type != "textarea" && c.Type != "editable" {
			text, after = line, []page.Action{{Kind: page.Key, On: c.Target(), Text: "Enter"}}
		}
		// Small models drop or change the braces around a secret's name.
		if name := strings.Trim(text, "{}$<> "); slices.Contains(r.secrets, name) {
			text = redact.Placeholder(name)
		} else if sameWords(text, c.Name) && !strings.Contains(r.task, text+`"`) {
			return nil, objectf("%s is the label of %s. Give the value to put in it as text.", quote(text, maxName), label(c))
		}
		if sameWords(text, r.task) {
			return nil, objectf("Your text is the whole task. Give only the value for %s.", label(c))
		}
		if c.Value == text && after == nil && text != "" {
			return nil, needlessError{c}
		}
	case page.Select:
		if text == "" {
			return nil, objectf("To use %s, reply select with one of its options as text.", label(c))
		}
		if c.Type == "select" && strings.EqualFold(c.Value, text) {
			return nil, needlessError{c}
		}
	case page.Check, page.Uncheck:
		text = ""
		if c.Checked == (kind == page.Check) {
			return nil, needlessError{c}
		}
	case page.Upload:
		text = r.fileFor(text, c)
	default:
		text = ""
	}
	return append([]page.Action{{Kind: kind, On: c.Target(), Text: text}}, after...), nil
}

func (r resolver) fit(a reply.Action, c page.Control) page.ActionKind {
	clicks := a.Verb == reply.Click
	namesIt := a.Text == "" || mentions(c.Name, a.Text)
	switch {
	case c.Role == page.RoleFile && (clicks || a.Verb == reply.Type || a.Verb == reply.Select):
		return page.Upload
	case isList(c) && a.Verb == reply.Type, c.Type == "select" && (clicks || a.Verb == reply.Check):
		return page.Select
	case c.Editable() && c.Role != "combobox" && a.Verb == reply.Select && a.Text != "",
		c.Editable() && clicks && !namesIt && mentions(r.task, a.Text) && !sameWords(r.task, a.Text):
		return page.Type
	case checkable(c) && (a.Verb == reply.Select || a.Verb == reply.Type && a.Text != "" && namesIt):
		return page.Check
	case a.Verb == reply.Select && c.Type != "select" && namesIt,
		a.Verb == reply.Check && !checkable(c) && !c.Checked:
		return page.Click
	}
	return page.ActionKind(a.Verb)
}

// suggest lists the first few controls that would do, as a sentence.
func (r resolver) suggest(heading string, fits func(page.Control) bool) string {
	var labels []string
	for _, c := range r.where(fits) {
		labels = append(labels, strings.TrimSpace(label(c)+" "+whereabouts(c)))
	}
	if len(labels) == 0 {
		return ""
	}
	return " " + heading + ": " + strings.Join(labels[:min(len(labels), untriedNamed)], ", ") + "."
}

func (r resolver) where(fits func(page.Control) bool) []page.Control {
	return page.Where(r.page.Controls, fits)
}
