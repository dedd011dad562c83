package report

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

// barePipe would end a table's cell even inside a code span.
var barePipe = regexp.MustCompile(`\\?\|`)

// table lays out rows of Markdown, the first of which holds the headings.
func table(rows [][]string) string {
	if len(rows) < 2 {
		return ""
	}
	var lines []string
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = barePipe.ReplaceAllLiteralString(cell, `\|`)
		}
		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
	}
	return strings.Join(slices.Insert(lines, 1, strings.Repeat("| --- ", len(rows[0]))+"|"), "\n")
}

// link leads to a file in the run's folder. It is empty for any other.
func link(label, path string) string {
	if !filepath.IsLocal(path) {
		return ""
	}
	return fmt.Sprintf("[%s](%s)", label, &url.URL{Path: path})
}

// shortURL leaves out the origin that the report's byline gives.
func shortURL(run *journal.Run, address string) string {
	return inert.Code(digest.ShortURL(run.Start.URL, address))
}

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// gathered reports whether the run read any page for a report, and says why if not.
func gathered(p *markdown, run *journal.Run, report string, records int) bool {
	p.add(byline(run))
	switch {
	case records > 0:
		return true
	case slices.Contains(run.Start.Reports, report):
		p.add("No page could be read. " + inert.Markdown(digest.Ending(run)))
	default:
		p.add(fmt.Sprintf("This run did not read its pages for this report. Run again with `--reports %s`.", report))
	}
	return false
}

func commentsFor(run *journal.Run, report string) []journal.Comment {
	return slices.DeleteFunc(slices.Clone(run.Review.Comments), func(comment journal.Comment) bool { return comment.Report != report })
}

// modelPart says what the model added to a report, or why it added nothing.
// unasked is the reason for a model that got no question.
func modelPart(run *journal.Run, comments []journal.Comment, unasked string) string {
	var remarks, dropped int
	var problem string
	for _, comment := range comments {
		remarks, dropped, problem = remarks+len(comment.Remarks), dropped+comment.Dropped, cmp.Or(problem, comment.Problem)
	}
	switch {
	case run.Start.Model == "":
		return "None was in use, so this report holds only what was read and measured."
	case len(comments) == 0 && (run.End == nil || run.End.Status == journal.Cancelled || run.End.Status == journal.Failed):
		return "The run stopped before it was asked, so this report holds only what was read and measured."
	case len(comments) == 0:
		return unasked
	}
	text := journal.Count(remarks, "remark") + ", marked as its own."
	if remarks == 0 {
		text = "No remarks."
	}
	if dropped > 0 {
		text += fmt.Sprintf(" Left out: %s that the data does not bear out.", journal.Count(dropped, "sentence"))
	}
	if problem != "" {
		text += fmt.Sprintf(" It left questions unanswered (%s); what was read and measured does not depend on it.", inert.Markdown(problem))
	}
	return text
}

// composeRemarks quotes the model under a label that says what its words are worth.
func composeRemarks(p *markdown, run *journal.Run, label string, remarks []string) {
	if len(remarks) == 0 {
		return
	}
	if run.Start.Persona != "" {
		label += ", as " + inert.Markdown(run.Start.Persona)
	}
	p.add("> " + label + ":\n>\n> " + strings.ReplaceAll(inert.Bullets(remarks, maxListed, inert.Markdown), "\n", "\n> "))
}
