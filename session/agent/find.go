package agent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/llm/reply"
)

// subject finds the control that an action is about.
func (r resolver) subject(a reply.Action) (browser.Control, error) {
	if a.On.IsZero() {
		return r.implied(a)
	}
	if a.Verb != reply.Type && a.Verb != reply.Select {
		a.On.Name = cmp.Or(a.On.Name, a.Text)
		a.On = r.spelledOut(a)
	}
	// A label and its field may share a name.
	if fields := r.where(func(c browser.Control) bool { return c.Editable() && sameWords(c.Name, a.On.Name) }); a.Verb == reply.Type && a.On.ID == 0 && len(fields) == 1 {
		return fields[0], nil
	}
	return r.find(a.On)
}

// spelledOut takes the name out of a target that is a whole order, as in "Click the Save button".
func (r resolver) spelledOut(a reply.Action) reply.Target {
	if _, err := r.find(reply.Target{Name: a.On.Name}); err == nil {
		return a.On
	}
	if order, err := reply.Parse(a.On.Name, false); err == nil && order.Actions[0].Verb == a.Verb {
		a.On.Name = cmp.Or(order.Actions[0].On.Name, a.On.Name)
	}
	return a.On
}

// implied finds the one control that an action without a target can mean.
func (r resolver) implied(a reply.Action) (browser.Control, error) {
	tests := []func(browser.Control) bool{func(c browser.Control) bool { return c.Role == browser.RoleFile }}
	switch a.Verb {
	case reply.Type:
		tests = []func(browser.Control) bool{
			browser.Control.Editable,
			func(c browser.Control) bool { return c.Editable() && mentions(r.thought, c.Name) },
			func(c browser.Control) bool { return c.Editable() && c.Focused && c.Value == "" },
		}
	case reply.Select:
		tests = []func(browser.Control) bool{func(c browser.Control) bool {
			return sameWords(c.Name, a.Text) || slices.ContainsFunc(c.Options, func(option string) bool { return sameWords(option, a.Text) })
		}}
	default:
	}
	for _, test := range tests {
		if found := r.where(test); len(found) == 1 {
			return found[0], nil
		}
	}
	return browser.Control{}, objectf("Give the number of the control to %s as id.%s", a.Verb, r.suggest("It could be", tests[0]))
}

// find looks a control up by its number or, failing that, by a name that only it has.
func (r resolver) find(target reply.Target) (browser.Control, error) {
	exact := func(c browser.Control) bool { return sameWords(c.Name, target.Name) }
	if numbered, ok := r.page.Control(target.ID); ok {
		if named := r.where(exact); len(named) == 1 && r.contradicts(named[0], numbered) {
			return browser.Control{}, objectf("Your id is %s, but your text names %s. Give the id of the one you mean.", label(numbered), label(named[0]))
		}
		return numbered, nil
	}
	for _, test := range []func(browser.Control) bool{
		func(c browser.Control) bool { return c.Name != "" && c.Name == target.Name },
		exact,
		func(c browser.Control) bool {
			return sameWords(c.Name+" "+c.Role, target.Name) || sameWords(c.Role+" "+c.Name, target.Name) || sameWords(c.Field, target.Name)
		},
		// Only a label's start: "delete" must not find "Do not delete".
		func(c browser.Control) bool {
			name, start := words(c.Name), words(target.Name)
			return len(start) > 0 && len(name) > len(start) && slices.Equal(name[:len(start)], start)
		},
	} {
		found := r.where(test)
		if len(found) == 1 || len(found) > 1 && leadToOnePlace(found) {
			return found[0], nil
		}
		if len(found) > 1 {
			return browser.Control{}, objectf("Several controls are called %s; give the number of one.%s", quote(target.Name, maxName), r.suggest("They include", test))
		}
	}
	switch {
	case target.ID != 0:
		return browser.Control{}, objectf("There is no control [%d]. Use a number from the list.", target.ID)
	case target.Point != nil:
		return browser.Control{}, objectf("Use a control's number, or click a point with x and y from 0 to %d.", grid)
	}
	return browser.Control{}, objectf("There is no control called %s. Use a number from the list.", quote(target.Name, maxName))
}

// contradicts reports whether a reply names one control and numbers another,
// with nothing to show that the name only describes the numbered one.
func (r resolver) contradicts(named, numbered browser.Control) bool {
	describes := mentions(strings.Join(append([]string{numbered.Name, numbered.Row}, numbered.Options...), " "), named.Name)
	return !describes && (mentions(r.thought, named.Name) || !mentions(r.thought, numbered.Name))
}

func sameWords(a, b string) bool {
	return len(words(a)) > 0 && slices.Equal(words(a), words(b))
}

func leadToOnePlace(links []browser.Control) bool {
	href := links[0].Href
	return href != "" && !strings.HasSuffix(href, "#") && !strings.HasPrefix(href, "javascript:") &&
		!slices.ContainsFunc(links, func(c browser.Control) bool { return c.Href != href })
}
