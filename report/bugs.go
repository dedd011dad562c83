package report

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

// These keep the report of a large site readable. The result and the journal have the full lists.
const (
	maxListed   = 50
	maxDetailed = 100
	// indexFrom is the number of findings from which a table of them comes first.
	indexFrom = 3
)

func composeBugs(p *markdown, run *journal.Run) {
	found := digest.SectionsOf(run)
	composeFirstScreen(p, run)
	composeTask(p, run)
	composeChecks(p, run)
	composeRequirements(p, run)
	composeChanges(p, run)
	if digest.IsRecheck(run) {
		composeEarlier(p, run)
	}

	composeFindings(p, run, "Findings", "", found.Bugs, 1)
	composeQuestions(p, run)
	composeBarriers(p, run, found.Barriers)
	composeFindings(p, run, "Notes", "These may be worth a look, but are not counted as bugs.", found.Notes, len(found.Bugs)+1)
	if !digest.IsRecheck(run) {
		composeEarlier(p, run)
	}
	composeIgnored(p, run)

	composeWrites(p, run)
	composeCoverage(p, run)
	composeToolNotes(p, run)
}

func byline(run *journal.Run) string {
	model := "no model"
	if run.Start.Model != "" {
		model = "model " + inert.Code(run.Start.Model)
	}
	if run.Start.Persona != "" {
		model += " · as " + inert.Markdown(run.Start.Persona)
	}
	return fmt.Sprintf("%s · peruse %s · %s · %s", inert.Code(run.Start.URL), inert.Markdown(run.Start.Command),
		run.Start.Began.Format("2006-01-02 15:04 MST"), model)
}

func composeTask(p *markdown, run *journal.Run) {
	if run.Start.Task == "" {
		return
	}
	if digest.IsVerification(run) {
		p.heading(2, "Instructions")
		p.add(inert.Paragraphs(run.Start.Task))
		return
	}
	p.heading(2, "Task")
	p.add(inert.Paragraphs(run.Start.Task))
	if run.Start.Persona != "" {
		p.add("**Persona:** " + inert.Markdown(run.Start.Persona))
	}
	if answer := digest.Answer(run); answer != "" {
		p.add("**The model's answer**", inert.Paragraphs(answer))
	} else {
		p.add("The run ended without an answer.")
	}
}

func composeChecks(p *markdown, run *journal.Run) {
	if len(run.Checks) == 0 {
		return
	}
	p.heading(2, "Checks")
	rows := [][]string{{"", "Outcome", "Check", "What the page showed"}}
	for _, check := range run.Checks {
		rows = append(rows, []string{
			strconv.Itoa(check.N), "**" + inert.Markdown(digest.Outcome(check)) + "**",
			joined(" for ", inert.Code(check.Text), inert.Markdown(check.Source)),
			joined(" ", inert.Markdown(check.Evidence), link("Screenshot", check.Screenshot)),
		})
	}
	p.add(table(rows))
	if run.Verdict != nil {
		p.add(inert.Markdown(run.Verdict.ScriptNote()))
	}
	for _, check := range run.Checks {
		if check.Outcome == journal.OutcomeFailed || check.Outcome == journal.OutcomeUndecided {
			p.screenshot(fmt.Sprintf("The page at check %d", check.N), check.Screenshot)
		}
	}
}

// composeFindings gives a section whose findings are numbered from first.
func composeFindings(p *markdown, run *journal.Run, title, lead string, findings []journal.Finding, first int) {
	if len(findings) == 0 {
		return
	}
	p.heading(2, title)
	p.add(lead)
	shown := findings[:min(len(findings), maxDetailed)]
	if len(shown) >= indexFrom {
		rows := [][]string{{"", "Severity", "Finding", "Proof", "Where"}}
		for i, finding := range shown {
			where := shortURL(run, finding.URL)
			if len(finding.Places) > 1 {
				where = journal.Count(len(finding.Places), "page")
			}
			severity := inert.Markdown(string(finding.Severity))
			if finding.Baseline == journal.IsNew {
				severity += ", **new**"
			}
			rows = append(rows, []string{strconv.Itoa(first + i), severity,
				"[" + inert.Markdown(finding.Title) + "](#" + url.QueryEscape(finding.ID) + ")", inert.Markdown(finding.Badge()), where})
		}
		p.add(table(rows))
	}
	if rest := findings[len(shown):]; len(rest) > 0 {
		p.add(fmt.Sprintf("Not listed: %s (%s), in %s.",
			journal.Count(len(rest), "further finding"), journal.Tally(rest), inert.Code(ResultFile)))
	}
	for i, finding := range shown {
		p.add(anchor(finding))
		p.heading(3, fmt.Sprintf("%d. %s", first+i, inert.Markdown(finding.Title)))
		composeFinding(p, finding)
	}
}

func composeFinding(p *markdown, finding journal.Finding) {
	p.add(digest.Markdown(finding))
	composePictures(p, finding)
}

// anchor is where a link to the finding's id leads.
func anchor(finding journal.Finding) string {
	return `<a id="` + url.QueryEscape(finding.ID) + `"></a>`
}

func composePictures(p *markdown, finding journal.Finding) {
	picture := finding.Screenshot
	if finding.Box != nil && p.hasRoom() {
		picture = p.marked(picture, *finding.Box)
	}
	p.screenshot("Screenshot", picture)
	p.add(link("Animation of the steps", finding.Animation))
}

func composeEarlier(p *markdown, run *journal.Run) {
	earlier := digest.EarlierFindings(run)
	if len(earlier) > 0 {
		p.heading(2, "Earlier findings")
	}
	p.add(inert.Bullets(earlier, maxDetailed, func(e digest.Earlier) string {
		return joined(": ", fmt.Sprintf("**%s** · %s (%s)", inert.Markdown(e.Word), inert.Markdown(e.Title), inert.Code(e.ID)),
			inert.Markdown(e.Reason))
	}))
}

func composeIgnored(p *markdown, run *journal.Run) {
	ignored := digest.Ignored(run)
	if len(ignored) > 0 {
		p.heading(2, "Ignored")
	}
	p.add(inert.Bullets(ignored, maxListed, func(f journal.Finding) string {
		return fmt.Sprintf("**%s** · %s (%s): %s", inert.Markdown(string(f.Severity)),
			inert.Markdown(f.Title), inert.Code(f.ID), inert.Markdown(f.Ignored))
	}))
}

func composeGap(p *markdown, level int, gap digest.Gap) {
	p.heading(level, gap.Title)
	p.add(digest.WithFlags(gap.Why),
		inert.Bullets(gap.Items, gap.Most(maxListed), func(item digest.Item) string { return item.Format(inert.Markdown, inert.Code) }))
	if flags := gap.Flags[:min(len(gap.Flags), maxListed)]; len(flags) > 0 {
		p.add(inert.Block("sh", strings.Join(flags, " \\\n")))
	}
	if rest := len(gap.Flags) - maxListed; rest > 0 {
		p.add(fmt.Sprintf("Not listed: %d more, in %s.", rest, inert.Code(ResultFile)))
	}
}
