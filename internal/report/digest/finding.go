package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/session/journal"
)

// What one finding may take up in a report. The result has it all.
const (
	MaxPlaces   = 10
	maxEvidence = 4000
	maxTitle    = 300
)

// Findings returns the bugs and the notes, which are of severity info. Both are in the order of journal.ByHarm.
func Findings(run *journal.Run) (bugs, notes []journal.Finding) {
	all := cutToSize(run.Findings())
	first := slices.IndexFunc(all, func(f journal.Finding) bool { return f.Severity == journal.Info })
	if first < 0 {
		return all, nil
	}
	return all[:first:first], all[first:]
}

// Ignored returns the findings that a rule keeps out of the results, in the order of Findings.
func Ignored(run *journal.Run) []journal.Finding { return cutToSize(run.Ignored()) }

func cutToSize(findings []journal.Finding) []journal.Finding {
	for i, finding := range findings {
		findings[i].Title, findings[i].Evidence = inert.Cut(finding.Title, maxTitle), inert.Cut(finding.Evidence, maxEvidence)
		findings[i].Steps = stepsOf(finding)
	}
	return findings
}

// stepsOf names the control of the last step by its surroundings, if it has neither a label nor an icon.
func stepsOf(finding journal.Finding) []string {
	last := len(finding.Actions) - 1
	isAboutOther := finding.Element != "" && finding.Kind != "dead-control"
	if last < 0 || len(finding.Steps) != len(finding.Actions) || finding.Subject == "" || isAboutOther {
		return finding.Steps
	}
	on := finding.Actions[last].On.Locator
	if on == nil || on.Name != "" || on.Icon != "" {
		return finding.Steps
	}
	return append(finding.Steps[:last:last], strings.Replace(finding.Steps[last], on.String(), finding.Subject, 1))
}

// IsAccessibility reports whether the finding is a barrier to some users.
func IsAccessibility(finding journal.Finding) bool { return finding.Kind == journal.Accessibility }

// Proof says how far the finding can be trusted, and why.
func Proof(finding journal.Finding) string {
	count := fmt.Sprintf("%d of %s", finding.Replays.Hits, journal.Count(finding.Replays.Tries, "replay"))
	switch counted := finding.Replays.Tries > 0; {
	case finding.Proof == journal.Opinion:
		return "Opinion: a model's judgement, which nothing has confirmed."
	case finding.Proof == journal.Reproduced && counted:
		return "Reproduced: " + count + " in a fresh browser raised it again."
	case finding.Proof == journal.Reproduced:
		return "Reproduced: its steps raised it again in a fresh browser."
	case finding.Proof == journal.Flaky:
		if !counted {
			count = "some replays"
		}
		return "Flaky: only " + count + " in a fresh browser raised it again."
	}
	return "Unproven: " + strings.TrimSuffix(cmp.Or(finding.Doubt, "seen, but not confirmed by a replay"), ".") + "."
}

// Happened says what follows the finding's steps.
func Happened(finding journal.Finding) string {
	what := consequence(finding)
	switch {
	case what == "":
		return strings.TrimSuffix(finding.Title, ".") + "."
	case len(finding.Steps) > 1:
		return fmt.Sprintf("After step %d, %s.", len(finding.Steps), what)
	}
	return "Once the page is open, " + what + "."
}

func consequence(finding journal.Finding) string {
	s := finding.Symptom
	if s == nil && finding.Rule != "" {
		return cmp.Or(finding.Subject, finding.Element, "the page") + " breaks the accessibility rule " + finding.Rule
	} else if s == nil {
		return map[string]string{
			"exception": "a script throws an error that nothing catches",
			"console":   "a script logs an error to the console",
			"http":      "a request is answered with an error",
			"network":   "a request gets no answer",
			"crash":     "the tab crashes or freezes",
		}[finding.Kind]
	}
	request, element := strings.TrimSpace(s.Method+" "+inert.Cut(ShortURL(finding.URL, s.URL), maxTitle)),
		cmp.Or(finding.Element, s.Selector, "an element")
	if s.Locator != nil {
		element = s.Locator.String()
	}
	element = cmp.Or(finding.Subject, element)
	text := `"` + inert.Cut(s.Text, maxTitle) + `"`
	switch s.Kind {
	case journal.Throws:
		return "a script throws " + text + " and nothing catches it"
	case journal.Logs:
		return "a script logs the error " + text
	case journal.Answers:
		return fmt.Sprintf("the server answers %s with status %d", request, s.Status)
	case journal.AnswerHolds:
		return "the answer to " + request + " holds " + text
	case journal.RequestFails:
		return request + " gets no answer"
	case journal.AnswersSlowly:
		return fmt.Sprintf("the answer to %s takes over %d ms to begin", request, s.LimitMS)
	case journal.Crashes:
		return "the tab crashes or freezes"
	case journal.Blank:
		return "the page is blank"
	case journal.BrokenImage:
		return "the image " + request + " does not show"
	case journal.DoesNothing:
		return element + " has done nothing that can be seen"
	case journal.Covered:
		return "something lies over " + element + ", so that a click cannot reach it"
	case journal.Clipped:
		return "the content of " + element + " is cut off"
	case journal.ScrollsAcross:
		return "the page is wider than its window"
	case journal.Shows:
		if s.Text != "" && s.Property == "" {
			return "the page shows " + text
		}
	case journal.Lacks:
	}
	return ""
}

// Markdown is the finding without its title and picture, fit for a tracker.
func Markdown(finding journal.Finding) string {
	blocks := []string{fmt.Sprintf("**%s** · %s · id %s",
		inert.Markdown(string(finding.Severity)), inert.Markdown(finding.Kind), inert.Code(finding.ID))}
	if status := Status(finding); status != "" {
		blocks[0] = "**" + inert.Markdown(status) + "** · " + blocks[0]
	}
	if harm := finding.Harm(); harm != "" {
		blocks[0] += " · " + harm
	}
	if len(finding.Steps) > 0 {
		blocks = append(blocks, "**Steps to reproduce**", inert.Numbered(finding.Steps, inert.Markdown))
	}
	if consequence(finding) != "" { // else the title has said it
		blocks = append(blocks, "**What happened:** "+inert.Markdown(Happened(finding)))
	}
	for _, lead := range withEvidence(finding) {
		if lead.Text == "" {
			blocks = append(blocks, "**"+lead.Label+"**")
		} else {
			blocks = append(blocks, "**"+lead.Label+":** "+inert.Code(lead.Text))
		}
		if lead.Block != "" {
			blocks = append(blocks, inert.Block("text", lead.Block))
		}
	}
	if finding.Element != "" {
		blocks = append(blocks, "**Element:** "+inert.Code(finding.Element))
	}
	kind, why, _ := strings.Cut(Proof(finding), ":")
	blocks = append(blocks, "**"+kind+":** "+inert.Markdown(why))
	if len(finding.Places) > 1 {
		blocks = append(blocks, fmt.Sprintf("**Seen on %d pages**", len(finding.Places)), inert.Bullets(finding.Places, MaxPlaces, inert.Code))
	} else if finding.URL != "" {
		blocks = append(blocks, "**Seen on** "+inert.Code(finding.URL))
	}
	return strings.Join(blocks, "\n\n")
}

// Text is Markdown for a reader that shows plain text.
func Text(finding journal.Finding) string {
	lines := []string{inert.Line(Happened(finding))}
	if len(finding.Steps) > 0 {
		lines = append(lines, "", "Steps to reproduce:", inert.Numbered(finding.Steps, inert.Line))
	}
	for _, lead := range withEvidence(finding) {
		lines = append(append(lines, "", inert.Line(lead.Label+": "+lead.Text)), inert.Lines(lead.Block)...)
	}
	lines = append(lines, "", inert.Line(Proof(finding)))
	if len(finding.Places) > 0 {
		lines = append(lines, "", "Seen on:", inert.Bullets(finding.Places, MaxPlaces, inert.Line))
	}
	return strings.Join(lines, "\n")
}
