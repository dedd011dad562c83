package check

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

func sentCheck() *Check {
	return &Check{
		Kind: "write", Remembers: true, Page: onChange(judgeSent), Probes: onContent(proposeOwnValues), stage: onAnyPage,
		Doc: "A form's request leaves out a field that was filled in, or is sent twice. Major.",
	}
}

var mayStayBehind = lazyregexp.New(`(?i)confirm|repeat|again|re-?(type|` +
	`enter)|verif|captcha|search|filter|coupon|promo|\b(tags?|add|card)\b`)

// judgeSent spares a last field, which a later request may be meant to send, and one that only feeds a list or a choice.
func judgeSent(p *Pass, c change) {
	save, found := c.heldSave()
	if found && save.Twice && save.Method == http.MethodPost {
		p.Report(Report{
			Cause: []string{save.Method, endpointOf(save.URL), "twice"}, URL: c.Before.URL, Severity: journal.Major,
			Title:    fmt.Sprintf("One press of %q sends the form twice", c.Operated.Name),
			Evidence: fmt.Sprintf("Expected: one %s.\nGot: two that are alike, the second before any answer.", save.Text),
			Symptom:  &journal.Symptom{Kind: journal.SendsTwice, Method: save.Method, URL: save.URL},
		})
	}
	if !found || len(save.Body) >= page.MaxBody ||
		len(slices.DeleteFunc(slices.Clone(c.Events), func(e page.Event) bool { return !e.IsHeld() })) > 1 {
		return
	}
	fields := c.sentFields()
	lacking := page.Where(fields, func(field page.Control) bool { return !carries(save, field) })
	switch {
	case len(fields) < 2 || len(alikeAmong(fields)) > 0:
	case len(lacking) == 0:
		p.Uphold(save.Method, endpointOf(save.URL))
	case len(lacking) == 1 && (len(fields) > 2 || save.Method == http.MethodPut) &&
		(lacking[0].ID != fields[len(fields)-1].ID || save.Method == http.MethodPut || namesField(save, lacking[0])) &&
		lacking[0].Type != "email":
		p.Report(Report{
			Cause: []string{save.Method, endpointOf(save.URL), lacking[0].Name}, URL: c.Before.URL, Severity: journal.Major,
			Title:    fmt.Sprintf("The form does not send what was typed into %q", lacking[0].Name),
			Evidence: fmt.Sprintf("Expected: %q in %s.\nGot: %.600s", lacking[0].Value, save.Text, save.Body),
			Symptom: &journal.Symptom{Kind: journal.Omits, Method: save.Method, URL: save.URL,
				Text: slices.MaxFunc(page.Words(lacking[0].Value), func(a, b string) int { return len(a) - len(b) })},
		})
	}
}

// namesField reports whether a request has a key for the field, and so is the one that should carry its value.
func namesField(request page.Event, field page.Control) bool {
	key := lettersOf(cmp.Or(field.Field, field.Name))
	return key != "" && (strings.Contains(strings.ToLower(request.Body), `"`+key+`"`) ||
		strings.Contains(strings.ToLower(request.Body), key+"="))
}

// sentFields lists the typed fields that the action's form should send.
func (c change) sentFields() []page.Control {
	return page.Where(c.typedFields(), func(field page.Control) bool {
		return (field.Form == c.Operated.Form || c.Operated.Form == 0 && strings.Contains(field.Container, "dialog")) &&
			field.Container == c.Operated.Container && field.Role == "textbox" && field.Name+field.Field != "" &&
			!mayStayBehind.MatchString(field.Name+" "+field.Field)
	})
}

// alikeAmong lists the fields whose value could be taken for a part of another's.
func alikeAmong(fields []page.Control) []page.Control {
	return page.Where(fields, func(field page.Control) bool {
		return slices.ContainsFunc(fields, func(other page.Control) bool {
			return other.ID != field.ID && carries(page.Event{Body: other.Value}, field)
		})
	})
}

// ownWords make the values of a form's fields differ.
var ownWords = strings.Fields("amber birch cedar delta ember fjord grove heath")

// proposeOwnValues sends a form once more, with a value of its own in each field.
func proposeOwnValues(p *Pass, _ *page.Content) []plan.Probe {
	c := change{Step: p.Step, history: p.Earlier}
	save, found := c.heldSave()
	fields := c.sentFields()
	alike := page.Where(alikeAmong(fields), func(field page.Control) bool {
		return (len(page.Words(field.Value)) == 1 || !hasDigit(field.Value)) && field.Type != "email"
	})
	if !found || len(fields) < 3 || len(alike) == 0 || len(alike) > len(ownWords) {
		return nil
	}
	var actions []page.Action
	for i, field := range alike {
		first, _, _ := strings.Cut(field.Value, " ")
		actions = append(actions, page.Action{Kind: page.Type, On: field.Target(), Text: first + ownWords[i]})
	}
	return []plan.Probe{probeOf(save.Method+endpointOf(save.URL), "to see that each field is sent", append(actions, p.Action)...)}
}
