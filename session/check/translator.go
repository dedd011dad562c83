package check

import (
	"fmt"
	"slices"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

func translatorCheck() *Check {
	return &Check{
		Kind: "locale", Remembers: true, Page: judgeTranslated, Probes: onContent(proposeTranslating), stage: onAnyPage,
		Doc: "A page crashes once it is changed as Chrome's translator changes it. Minor.",
	}
}

// lostItsNode matches what the browser throws at a script whose text node has been replaced.
var lostItsNode = lazyregexp.New(`Failed to execute '(removeChild|insertBefore)' on 'Node'`)

func judgeTranslated(p *Pass) error {
	last := p.lastAction()
	i := slices.IndexFunc(last.Events, func(e page.Event) bool { return lostItsNode.MatchString(e.Text) })
	outsideRows := func(shown *page.Page) int { // a list may grow shorter in any case
		return len(page.Where(shown.Controls, func(c page.Control) bool { return c.Row == "" && c.Role != "link" || c.InMenu }))
	}
	if i < 0 || !p.hasMet(page.Translate) || len(p.Page.Controls)*2 >= len(last.Before.Controls) ||
		outsideRows(p.Page)*2 > outsideRows(last.Before) {
		return nil
	}
	p.inspector.remember(crashesTranslated)
	p.Report(Report{
		Cause: []string{"translator"}, URL: last.Before.URL, Title: shownPath(last.Before.URL) + " crashes once the browser has translated it",
		Evidence: fmt.Sprintf("Expected: what the last step does untranslated.\nGot: %s", headline(last.Events[i].Text)),
		Symptom: &journal.Symptom{Kind: map[bool]journal.SymptomKind{true: journal.Throws,
			false: journal.Logs}[last.Events[i].Kind == page.Exception], Text: "on 'Node'"},
	})
	return nil
}

const crashesTranslated = "a translated page crashes"

// proposeTranslating does an action again that has handled a text node, and has neither written nor failed.
func proposeTranslating(p *Pass, content *page.Content) []plan.Probe {
	c := p.change(content)
	if !p.Page.MovedText || c.Action.On.Locator == nil || c.Before.Document != p.Page.Document || c.Before.Traces.Sent != p.Page.Traces.Sent ||
		len(c.Events) > 0 || p.hasMet(page.DelayRead, page.Translate) || p.inspector.hasSeen(crashesTranslated) {
		return nil
	}
	actions := append([]page.Action{{Kind: page.Translate}}, recipe(c.steps())...)
	return []plan.Probe{mishapProbe(c.Before.URL, p.keyOf(page.List{})+c.Operated.Shape, "to see it work when translated", actions)}
}
