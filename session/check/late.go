package check

import (
	"fmt"
	"slices"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/plan"
)

func lateAnswerCheck() *Check {
	return &Check{
		Kind: "failure", Remembers: true, Page: onChange(judgeLateAnswer), Probes: onContent(proposeLateAnswer), stage: onAnyPage,
		Doc: "The late answer to an earlier search, filter or page replaces the newer one. Minor.",
	}
}

var letAnswerArrive = page.Action{Kind: page.DelayRead}

// judgeLateAnswer goes by the two answers, since a page that waits for both changes its list at the same moment.
func judgeLateAnswer(p *Pass, c change) {
	if c.Action != letAnswerArrive || len(c.history) == 0 || len(c.Reads) > 0 {
		return
	}
	asked, replies := c.history[len(c.history)-1], p.replies()
	i := slices.IndexFunc(replies, func(r reply) bool {
		return slices.Contains(asked.Reads, r.url) && pathOf(r.url) == pathOf(replies[0].url)
	})
	for _, list := range c.now.Lists {
		fresh, found := counterpart(list, c.before)
		switch {
		case i < 0 || !found || !replies[i].holds(fresh):
		case slices.Equal(rowsOf(fresh), rowsOf(list)):
			p.Uphold(endpointOf(replies[i].url), "late")
		case i > 0 && replies[0].mirrors(list) && !replies[i].mirrors(list),
			i > 0 && replies[0].holds(list) && !replies[i].holds(list) && !shows(p.Page, fresh.Records[0].Title):
			p.Report(Report{
				Cause: []string{screenOf(p.Page.URL), "late"}, Title: "A late answer replaces the list that was asked for after it",
				Evidence: fmt.Sprintf("Expected, from %s: %s\nGot, from %s: %s",
					replies[i].url, listed(titlesOf(fresh)), replies[0].url, listed(titlesOf(list))),
				Symptom: symptomOf(fresh, list), Box: boxInView(list, p.Page),
			})
		}
	}
}

// proposeLateAnswer does two actions again that have each asked one endpoint for another list.
func proposeLateAnswer(p *Pass, content *page.Content) []plan.Probe {
	c := p.change(content)
	if len(slices.Compact(pathsOf(c.Reads))) != 1 || !c.stayed() || c.Before.Document != c.Page.Document ||
		len(content.Lists) == 0 || p.hasMet(page.DelayRead, page.Translate) {
		return nil
	}
	second, path := recipe(c.steps()), pathOf(c.Reads[0])
	i := len(c.history) - len(second)
	if i < 0 || c.Action.On.Locator == nil {
		return nil
	}
	first := c.history[i]
	now, _ := counterpart(content.Lists[0], content)
	earlier, _ := counterpart(content.Lists[0], first.Shown())
	asksOther := slices.Equal(slices.Compact(pathsOf(first.Reads)), []string{path}) && first.stayed() && first.Action.On.Locator != nil &&
		!meansAll.MatchString(first.Operated.Name) &&
		(first.Action.Kind == page.Click || first.Action.Text != "" && !meansAll.MatchString(first.Action.Text))
	if !asksOther || len(now.Records) == 0 || len(earlier.Records) == 0 || slices.Equal(rowsOf(now), rowsOf(earlier)) {
		return nil
	}
	actions := slices.Concat([]page.Action{{Kind: page.DelayRead, Text: path}},
		recipe(c.history[:i+1]), second, []page.Action{letAnswerArrive})
	failing := slices.Concat(actions[:1], recipe(c.history[:i+1]), []page.Action{{Kind: page.FailRead}})
	key := endpointOf(c.Reads[0]) + string(first.Action.Kind)
	return []plan.Probe{
		mishapProbe(first.Before.URL, key, "to see what a late answer does", actions),
		mishapProbe(first.Before.URL, "stale "+key, "to see what a failed answer does", failing),
	}
}
