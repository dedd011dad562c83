package check

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/paging"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func failureCheck() *Check {
	return &Check{
		Kind: "failure", Patience: reactionPatience, Remembers: true, Page: onChange(judgeFailedWrite), stage: onAnyPage,
		Doc: "A write fails because it was held, and the page claims success (major), stays busy or loses the input (minor).",
	}
}

var (
	saysSuccess = lazyregexp.New(`(?i)\b(success(ful(ly)?)?|saved|thanks|` +
		`thank you|sent|created|added|updated|submitted|subscribed|confirmed|posted|` +
		`gespeichert|erfolgreich|enregistré|guardado)\b|成功|已保存`)
	// takesItBack matches a failure, and the words of an app that keeps a write for later.
	takesItBack = lazyregexp.New(`(?i)\b(not|never|cannot|unable|fail\w*|` +
		`error|problem|wrong|sorry|try|retry\w*|offline|local\w*|queue\w*|later|` +
		`sync\w*|draft|pending|will|unsaved|last|nicht|fehler)\b|n['’]t|失败`)
	saysBusy = lazyregexp.New(`(?i)ing\b.*(\.\.\.|…)$|^(saving|sending|submitting|please wait)`)
)

// typedFields lists the fields of the step's page before it that hold words which the steps before it typed there.
func (c change) typedFields() []page.Control {
	if c.Before == nil {
		return nil
	}
	return page.Where(c.Before.Controls, func(field page.Control) bool {
		return field.Editable() && field.Type != "password" &&
			(len(lettersOf(field.Value)) >= 4 && hasLetter(field.Value) || isPhone(field)) &&
			slices.ContainsFunc(c.history, func(s Step) bool {
				typed := lettersOf(s.Action.Text) // another field may have taken its place
				return s.Action.Kind == page.Type && s.Operated.Locator == field.Locator &&
					strings.Contains(lettersOf(field.Value), typed[:min(len(typed), 3)])
			})
	})
}

func isPhone(field page.Control) bool { return field.Type == "tel" && len(lettersOf(field.Value)) > 6 }

// carries goes by the start of a text and by the end of a phone number, which is what reformatting leaves.
func carries(request page.Event, field page.Control) bool {
	if digits := lettersOf(field.Value); isPhone(field) {
		return strings.Contains(lettersOf(request.Body), digits[len(digits)-6:])
	}
	words := page.Words(field.Value)
	return strings.Contains(lettersOf(request.Body), lettersOf(strings.Join(words[:min(len(words), 2)], "")))
}

// heldSave gives the held request that is surely the action's own save, and no counter: it has what was typed, or changes a record.
func (c change) heldSave() (page.Event, bool) {
	fields := slices.DeleteFunc(c.typedFields(), form.IsSearch)
	i := slices.IndexFunc(c.Events, func(e page.Event) bool {
		changes := e.Method == http.MethodPut || e.Method == http.MethodPatch || e.Method == http.MethodDelete
		return e.IsHeld() && e.Body != "" && (changes || slices.ContainsFunc(fields, func(field page.Control) bool { return carries(e, field) }))
	})
	if i < 0 || c.Action.Kind != page.Click && c.Action.Kind != page.Key {
		return page.Event{}, false
	}
	return c.Events[i], true
}

// hasDiscarded reports whether two or more fields that the request carried are empty or gone, and their text is nowhere.
func (c change) hasDiscarded(save page.Event) bool {
	sent := page.Where(c.typedFields(), func(field page.Control) bool { return carries(save, field) })
	return len(sent) > 1 && all(sent, func(field page.Control) bool {
		after, _ := c.Page.Find(field.Locator)
		return after.Value == "" && !shows(c.Page, field.Value)
	})
}

func judgeFailedWrite(p *Pass, c change) {
	save, found := c.heldSave()
	if !found || !save.Failed || c.Before.Traces != p.Page.Traces { // an app that has stored or sent something may have saved that way
		return
	}
	news := c.news()
	isEcho := func(line string) bool {
		return slices.ContainsFunc(c.typedFields(), func(field page.Control) bool {
			return page.Compare(line, field.Value) >= page.Holds && !slices.Contains(c.Page.Notices, line)
		})
	}
	claim := slices.IndexFunc(news, func(line string) bool {
		return len(line) < 100 && saysSuccess.MatchString(line) && !isEcho(line) && !hasDigit(line)
	})
	busy := page.Where(p.Page.Controls, func(b page.Control) bool {
		isRenamed := saysBusy.MatchString(b.Name) && b.Shape == c.Operated.Shape && !strings.Contains(c.Before.Text, b.Name)
		if b.Busy && b.Shape == c.Operated.Shape && paging.IsBeside(b, c.Operated) && !c.Operated.Busy {
			return true
		}
		return b.Disabled && (isRenamed || b.Locator == c.Operated.Locator && len(news) == 0 && b.Role == "button" && !c.hasDiscarded(save))
	})
	cause := []string{save.Method, endpointOf(save.URL)}
	switch {
	case slices.ContainsFunc(news, takesItBack.MatchString) ||
		c.has(func(e page.Event) bool { return e.Kind == page.Dialog && takesItBack.MatchString(e.Text) }):
		p.inspector.remember(copesWithFailure)
		p.Uphold(cause...)
	case claim >= 0:
		p.Report(Report{
			Cause: cause, URL: c.Before.URL, Severity: journal.Major, Title: fmt.Sprintf("The page says %q though saving failed", news[claim]),
			Evidence: fmt.Sprintf("Expected: word of the failure, since %s never reached the server.\nGot: %s", save.Text, news[claim]),
			Symptom:  &journal.Symptom{Kind: journal.Shows, Text: news[claim]},
		})
	case len(news) == 0 && !c.Loaded && len(busy) == 0 && c.hasDiscarded(save) &&
		!c.has(func(e page.Event) bool { return e.Kind == page.Dialog }):
		p.Report(Report{
			Cause: append(cause, "discarded"), Title: "What was typed is gone, with no word that saving failed",
			Evidence: fmt.Sprintf("Expected: the input or a message, since %s never reached the server.\nGot: neither.", save.Text),
		})
	case len(busy) > 0:
		p.Report(Report{
			Cause: append(cause, "busy"), Title: fmt.Sprintf("%q stays busy after saving has failed", cmp.Or(busy[0].Name, c.Operated.Name)),
			Evidence: fmt.Sprintf("Expected: a way to try again, since %s never reached the server.\nGot: %s, still busy.",
				save.Text, busy[0].Locator),
			Symptom: &journal.Symptom{Kind: journal.Shows,
				Selector: ":disabled, [aria-disabled=true], [aria-busy=true], [class*=loading]", Text: busy[0].Name},
		})
		p.found[len(p.found)-1].patience = loadingPatience
	}
}
