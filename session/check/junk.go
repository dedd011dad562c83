package check

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/session/journal"
)

func junkCheck() *Check {
	return &Check{
		Kind: "content", Patience: glancePatience,
		Doc: "`undefined`, `NaN`, `null`, `[object Object]`, `Invalid Date`, a raw template (`{{ x }}`, `${x}`, `<%= x %>`) or an " +
			"untranslated key shows as data: in text, a field, the title or an image's address. Minor; major in a price or a link's path.",
		Page: onExamined(func(p *Pass, seen browser.Examination) {
			for _, s := range junk(p.Step, seen, p.wasTyped) {
				switch {
				case s.Symptom.Property == "src":
					p.addEffects(lostImage, s)
				case rawTemplate.MatchString(s.Symptom.Text):
					p.addEffects(lostCode|lostData, s)
				default:
					p.addEffects(lostData, s)
				}
			}
		}),
	}
}

// junk reports values that went wrong, and templates that were never filled in, shown as if they were data.
func junk(step Step, seen browser.Examination, wasTyped func(line, token string) bool) []Suspicion {
	var found []browser.Junk
	for _, each := range seen.Junk {
		if each.Property != "title" {
			found = append(found, each)
			continue
		}
		for _, each.Text = range titleSeparator.Split(each.Text, -1) {
			found = append(found, each)
		}
	}
	topic := step.Page.Title + "\n" + seen.Heading
	var suspicions []Suspicion
	kinds := map[string]string{}
	for _, each := range found {
		token, kind := junkIn(each, topic, step.Page.URL)
		if token == "" || strings.HasPrefix(token, "{{") && !each.Braces || wasTyped(each.Text, token) {
			step.drop("junk in "+strconv.Quote(each.Text), "it is prose, a sample or what peruse typed")
			continue
		}
		finding := journal.Finding{
			ID:   journal.IDOf("content", kind, each.Property, step.placeOf(each.Suspect), gist(each.Caption)),
			Kind: "content", Severity: journal.Minor,
			Title:    fmt.Sprintf("The page shows %s: %q", kind, strings.TrimPrefix(each.Caption+": "+each.Text, ": ")),
			Evidence: fmt.Sprintf("%s reads %q.", each.Element, each.Text),
			Symptom:  &journal.Symptom{Kind: journal.Shows, Text: token, Property: each.Property},
			Cause:    journal.Cause{Value: &journal.Value{Label: each.Caption, Text: each.Text}},
		}
		switch each.Property {
		case "title":
			finding.Title, finding.Evidence = fmt.Sprintf("The page's title shows %s: %q", kind, step.Page.Title),
				fmt.Sprintf("The title of %s is %q.", step.Page.URL, step.Page.Title)
		case "href", "src":
			finding.Title = fmt.Sprintf("The address of %s holds %s: %s", step.nameOf(each.Suspect), kind, each.Text)
			finding.Evidence = fmt.Sprintf("%s has %s=%q.", each.Element, each.Property, each.Text)
			if address, _, _ := strings.Cut(each.Text, "?"); !strings.Contains(address, token) {
				finding.Severity = journal.Info // servers pass over most of what a query holds
			} else if link, isControl := step.Page.Control(each.Control); isControl && each.Property == "href" {
				// Following the link finds the same fault.
				finding.ID, finding.Severity = deadLinkID(link.Href), journal.Major
			}
		default:
			if money.MatchString(each.Caption + " " + each.Text) {
				finding.Severity = journal.Major
			}
		}
		kinds[finding.ID] = kind + string(finding.Severity)
		suspicions = append(suspicions, step.guessAbout(each.Suspect, finding))
	}
	return step.firstOfEach(suspicions, func(s Suspicion) string { return kinds[s.ID] })
}

var titleSeparator = lazyregexp.New(` [|·•–—-] `)
