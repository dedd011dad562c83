package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/journey"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/session/journal"
)

const maxDisagreements = 20

func composeDisagreements(p *markdown, group *journal.Run, audit Audit) {
	p.heading(2, "Where they disagree")
	before := len(p.blocks)
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			p.heading(3, title)
			p.add(inert.Bullets(lines, maxDisagreements, func(line string) string { return line }))
		}
	}
	section("The task", taskDisagreement(group))
	section("Controls that worked for some", controlDisagreements(group, p.logs))
	var lines []string
	findings := group.Findings()
	for i, entry := range audit.Findings {
		// An error that follows an action is no disagreement with those who never took it.
		if i < len(findings) && entry.Element == "" && len(findings[i].Steps) > 1 {
			entry.Spared = slices.DeleteFunc(slices.Clone(entry.Spared), func(name string) bool {
				return !slices.ContainsFunc(group.Members, func(member *journal.Run) bool {
					return member.Start.Persona == name && tookLastStep(p.logs.Of(member), findings[i])
				})
			})
		}
		if len(entry.Spared) == 0 || entry.Severity == journal.Info {
			continue
		}
		what := inert.Markdown(entry.Finding)
		if entry.Kind == designKind {
			what = joined(": ", what, inert.Code(entry.Element))
		}
		lines = append(lines, fmt.Sprintf("%s, on %s: **%s**, but not %s.", what,
			shortURL(group, entry.URLs[0]), nameList(entry.Personas), nameList(entry.Spared)))
	}
	section("The same page, another experience", lines)
	if len(p.blocks) == before {
		p.add("Nowhere: where they did the same, they met the same.")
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
		if text := digest.Answer(member); text != "" {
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

func tookLastStep(log *journey.Log, finding journal.Finding) bool {
	return slices.ContainsFunc(log.Uses, func(use *journey.Use) bool {
		return use.Worked && strings.Contains(finding.Steps[len(finding.Steps)-1], use.Locator.String()) &&
			slices.ContainsFunc(finding.Places, func(place string) bool { return urlshape.Screen(place) == use.Screen })
	})
}

// controlDisagreements lists the controls that the app kept one persona from using, and that another could use.
func controlDisagreements(group *journal.Run, logs journey.Logs) (lines []string) {
	listed := map[journey.Control]bool{}
	for _, member := range group.Members {
		for _, use := range logs.Of(member).Uses {
			if !use.IsBarred() || listed[use.Control] {
				continue
			}
			listed[use.Control] = true
			var able, unable []string
			for _, other := range group.Members {
				if theirs := logs.Of(other).Use(use.Control); theirs.Worked {
					able = append(able, other.Start.Persona)
				} else if theirs.IsBarred() {
					unable = append(unable, other.Start.Persona)
				}
			}
			if len(able) > 0 {
				lines = append(lines, fmt.Sprintf("%s on %s failed for **%s** (%s), and worked for %s.",
					inert.Markdown(use.Locator.String()), shortURL(group, use.URL), nameList(unable), inert.Markdown(use.Barrier), nameList(able)))
			}
		}
	}
	return lines
}
