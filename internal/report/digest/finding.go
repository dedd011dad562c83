package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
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
	}
	return findings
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
		return cmp.Or(finding.Element, "the page") + " breaks the accessibility rule " + finding.Rule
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
	if len(finding.Steps) > 0 {
		blocks = append(blocks, "**Steps to reproduce**", inert.Numbered(finding.Steps, inert.Markdown))
	}
	blocks = append(blocks, "**What happened:** "+inert.Markdown(Happened(finding)))
	if inert.Line(finding.Evidence) != "" {
		blocks = append(blocks, "**Evidence**", inert.Block("text", finding.Evidence))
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
	if evidence := inert.Lines(finding.Evidence); evidence != nil {
		lines = append(append(lines, "", "Evidence:"), evidence...)
	}
	lines = append(lines, "", inert.Line(Proof(finding)))
	if len(finding.Places) > 0 {
		lines = append(lines, "", "Seen on:", inert.Bullets(finding.Places, MaxPlaces, inert.Line))
	}
	return strings.Join(lines, "\n")
}

// Lead is one thing that leads from a finding to its cause.
type Lead struct {
	// Label is peruse's own word for it, such as "Source".
	Label string
	// Text is one line, and Block is lines to be shown as they are. Either may be empty.
	Text, Block string
}

// Leads lists what is known of the finding's cause, the surest first.
func Leads(finding journal.Finding) []Lead {
	cause := finding.Cause
	leads := []Lead{sourceLead(cause.Source), {Label: "Wrong value"}, {Label: "Came from", Text: cause.Call},
		{Label: "The server printed", Block: cause.ServerLog}, {Label: "The server answered", Block: cause.Response}}
	if value := cause.Value; value != nil {
		leads[1].Text = strings.TrimPrefix(value.Label+": "+value.Text, ": ")
		if value.Field != "" {
			leads[2].Text += ", field " + value.Field
		}
	}
	return slices.DeleteFunc(leads, func(lead Lead) bool { return cmp.Or(lead.Text, lead.Block) == "" })
}

// sourceLead numbers the lines, and marks the one at fault.
func sourceLead(source *journal.Source) Lead {
	if source == nil {
		return Lead{}
	}
	lead := Lead{Label: "Source", Text: source.String()}
	if source.Function != "" {
		lead.Text += ", in " + source.Function
	}
	width := len(strconv.Itoa(source.First + len(source.Code) - 1))
	lines := make([]string, len(source.Code))
	for i, code := range source.Code {
		mark := " "
		if source.First+i == source.Line {
			mark = ">"
		}
		lines[i] = strings.TrimRight(fmt.Sprintf("%s %*d | %s", mark, width, source.First+i, code), " ")
	}
	lead.Block = strings.Join(lines, "\n")
	return lead
}

// Sections are a run's findings as reports set them out, each in the order of journal.ByHarm.
type Sections struct {
	// Bugs and Notes, which are of severity info, hold no accessibility finding.
	Bugs, Notes []journal.Finding
	Barriers    []Barrier
}

// Barrier is an accessibility rule, with the components that break it.
type Barrier struct {
	Rule string
	// Title states the rule, and Severity is that of its worst finding.
	Title      string
	Severity   journal.Severity
	Components []Component
}

// Component is one entry under a Barrier: like elements, wherever they show.
type Component struct {
	// Name is as a person would say it.
	Name string
	// Findings has at least one, the worst first, and Places the pages of them all.
	Findings []journal.Finding
	Places   []string
}

// SectionsOf sorts the findings of a run into sections.
func SectionsOf(run *journal.Run) Sections {
	bugs, notes := Findings(run)
	return Sections{
		Barriers: Barriers(slices.Concat(bugs, notes)),
		Bugs:     slices.DeleteFunc(bugs, IsAccessibility), Notes: slices.DeleteFunc(notes, IsAccessibility),
	}
}

// Worst gives the three bugs that a first screen names. Minor accessibility findings are never among them.
func Worst(run *journal.Run) []journal.Finding {
	const most = 3
	bugs, _ := Findings(run)
	bugs = slices.DeleteFunc(bugs, func(f journal.Finding) bool { return IsAccessibility(f) && f.Severity == journal.Minor })
	return bugs[:min(len(bugs), most)]
}

// Barriers groups the accessibility findings among these by rule and component, and keeps their order.
func Barriers(findings []journal.Finding) []Barrier {
	var barriers []Barrier
	ruleAt, componentAt := map[string]int{}, map[[2]string]int{}
	for _, finding := range findings {
		if !IsAccessibility(finding) {
			continue
		}
		rule, name := cmp.Or(finding.Rule, finding.Title), cmp.Or(finding.Subject, finding.Element, "the page")
		if _, has := ruleAt[rule]; !has {
			ruleAt[rule] = len(barriers)
			barriers = append(barriers, Barrier{Rule: finding.Rule, Title: ruleOf(finding, name), Severity: finding.Severity})
		}
		barrier, key := &barriers[ruleAt[rule]], [2]string{rule, name}
		if _, has := componentAt[key]; !has {
			componentAt[key] = len(barrier.Components)
			barrier.Components = append(barrier.Components, Component{Name: name})
		}
		component := &barrier.Components[componentAt[key]]
		component.Findings = append(component.Findings, finding)
		for _, place := range finding.Places {
			if !slices.Contains(component.Places, place) {
				component.Places = append(component.Places, place)
			}
		}
	}
	return barriers
}

// ruleOf is a finding's title without the name of its element.
func ruleOf(finding journal.Finding, name string) string {
	if rule, found := strings.CutSuffix(finding.Title, ": "+name); found || name == "the page" {
		return rule
	}
	return strings.Replace(finding.Title, name, "an element", 1)
}
