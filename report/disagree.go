package report

import (
	"fmt"
	"slices"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/report/inert"
	"github.com/peruse/peruse/session/journal"
)

const maxDisagreements = 20

func composeDisagreements(p *page, group *journal.Run, audit Audit) {
	p.heading(2, "Where they disagree")
	before := len(p.blocks)
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			p.heading(3, title)
			p.add(bullets(lines, maxDisagreements, func(line string) string { return line }))
		}
	}
	section("The task", taskDisagreement(group))
	section("Controls that worked for some", controlDisagreements(group))
	var lines []string
	for _, entry := range audit.Findings {
		if len(entry.Spared) == 0 || entry.Severity == journal.Info {
			continue
		}
		what := inert.Markdown(entry.Finding)
		if entry.Kind == designKind {
			what = joined(": ", what, inert.Code(entry.Element))
		}
		lines = append(lines, fmt.Sprintf("%s, on %s: **%s**, but not %s.", what, shortURL(group, entry.URLs[0]), nameList(entry.Personas), nameList(entry.Spared)))
	}
	section("The same page, another experience", lines)
	if len(p.blocks) == before {
		p.add("Nowhere: on the pages that they shared, they met the same.")
	}
}

func taskDisagreement(group *journal.Run) []string {
	if group.Start.Task == "" {
		return nil
	}
	var outcomes []string
	personas := map[string][]string{}
	for _, member := range group.Members {
		outcome := "gave no answer."
		if text := answer(member); text != "" {
			outcome = "answered: " + inert.Markdown(text)
		}
		outcomes, personas[outcome] = including(outcomes, outcome), append(personas[outcome], member.Start.Persona)
	}
	if len(outcomes) < 2 {
		return nil
	}
	for i, outcome := range outcomes {
		outcomes[i] = fmt.Sprintf("**%s** %s", nameList(personas[outcome]), outcome)
	}
	return outcomes
}

// use is a control on a page.
type use struct {
	url     string
	control browser.Locator
}

// controlDisagreements lists the controls that one persona could never use and another could.
func controlDisagreements(group *journal.Run) []string {
	var failed []use
	able, unable, reason := map[use][]string{}, map[use][]string{}, map[use]string{}
	for _, member := range group.Members {
		name, url := member.Start.Persona, ""
		// The report has already said which journals cannot be read.
		_ = journal.Each(member.Dir, func(record journal.Record) error {
			step := record.Step
			if step == nil {
				return nil
			}
			if on := step.Action.On.Locator; on != nil && step.Failed {
				u := use{url, *on}
				if unable[u] = including(unable[u], name); reason[u] == "" {
					failed, reason[u] = append(failed, u), step.Result
				}
			} else if on != nil {
				able[use{url, *on}] = including(able[use{url, *on}], name)
			}
			url = step.URL
			return nil
		})
	}
	var lines []string
	for _, u := range failed {
		never := slices.DeleteFunc(unable[u], func(name string) bool { return slices.Contains(able[u], name) })
		if len(never) > 0 && len(able[u]) > 0 {
			lines = append(lines, fmt.Sprintf("%s on %s failed for **%s** (%s), and worked for %s.",
				inert.Markdown(u.control.String()), shortURL(group, u.url), nameList(never), inert.Markdown(reason[u]), nameList(able[u])))
		}
	}
	return lines
}
