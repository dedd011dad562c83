package ui

import (
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

// The closing lines should fit on a screen; the result has the full lists.
const (
	summaryFindings = 20
	summaryListed   = 8
	summaryError    = 160 // characters
)

// Summary prints the closing lines of a run: its verdict and worst bugs, what else it found, what it
// left alone and where the reports are. On a terminal they are coloured, and kept short enough for the verdict to stay in view.
func Summary(w io.Writer, run *journal.Run, documents []report.Document) {
	theme, screen := themes.Terminal(), screenOf(w)
	sheet := sheet{screen: screen, head: []string{ansi.Wrap(strings.Join(inert.Lines(run.Summary()), "\n"), screen.X, "")}}
	worst := digest.Worst(run)
	for _, finding := range worst {
		sheet.head = append(sheet.head, "  "+findingLine(theme, finding, run, screen.X-2))
	}
	section := func(title, about string, count int, lines []string) {
		sheet.add(summarySection{title: theme.Text.Bold(title), about: about, count: count, lines: lines})
	}
	result := func(title string, lines []string) {
		sheet.add(summarySection{title: theme.Text.Bold(title), lines: lines, isWhole: true})
	}

	result("Checks", checkLines(run, theme))
	result("Requirements", firstOf(run.Spec.WorstFirst(), summaryFindings, func(r journal.Requirement) string { return requirementLine(r, theme) }))
	result("Output", inert.Lines(digest.Output(run)))
	result("Earlier findings", recheckLines(run, theme))
	changes, questions, left := run.OpenChanges(), run.Questions(), run.LeftBehind()
	section("Changes", " may be meant; say so with `peruse accept ID`.", len(changes), firstOf(changes, summaryFindings, func(c journal.Change) string {
		return fmt.Sprintf("%s  %s (on %s)", Clean(c.ID), Clean(c.Title), shortURL(c.URL, run.Start.URL))
	}))
	found := digest.SectionsOf(run)
	rest := slices.DeleteFunc(slices.Concat(found.Bugs, found.Notes), func(finding journal.Finding) bool {
		return slices.ContainsFunc(worst, func(f journal.Finding) bool { return f.ID == finding.ID })
	})
	section("More findings", "", len(rest), firstOf(rest, summaryFindings, func(finding journal.Finding) string {
		return findingLine(theme, finding, run, screen.X-2)
	}))
	section("Accessibility", "", len(found.Barriers), firstOf(found.Barriers, summaryListed, func(barrier digest.Barrier) string {
		return fmt.Sprintf("%s %s (%s)", severityLabel(theme, barrier.Severity), Clean(barrier.Title), journal.Count(len(barrier.Components), "component"))
	}))
	section("Questions", " may be meant; say so with `peruse answer ID yes` or `no`.", len(questions),
		firstOf(questions, journal.MaxQuestions, func(q journal.Question) string {
			if q.SpecAnswer != nil {
				q.Text += " " + q.SpecAnswer.String()
			}
			return Clean(q.ID + "  " + q.Text)
		}))
	section("Left behind", " are records of peruse's own that the app still has.", len(left),
		firstOf(left, summaryListed, func(made journal.Made) string { return Clean(made.String()) }))
	if !run.IsSuite() { // whose members are its checks
		section("Personas", "", len(run.Members), firstOf(run.Members, len(run.Members), func(member *journal.Run) string {
			return Clean(member.Start.Persona + ": " + member.Summary())
		}))
	}

	// Every site links to others, which would crowd out the controls that matter.
	telling := slices.DeleteFunc(slices.Clone(run.Skipped), func(skip journal.Skip) bool { return skip.Reason == guard.OutsideScope })
	section("Skipped controls", "", len(telling), firstOf(telling, summaryListed, func(skip journal.Skip) string {
		return fmt.Sprintf("%s on %s: %s", Clean(skip.Control), shortURL(skip.URL, run.Start.URL), Clean(skip.Reason))
	}))
	list := func(title, about string, items []string, format func(string) string) {
		section(title, about, len(items), firstOf(items, summaryListed, format))
	}
	list("Held writes", " never reached the server.\n"+digest.AllowAdvice(run), run.HeldWrites.Items(), digest.AllowFlag)
	list("Sent writes", " are the requests other than GET that reached the server.", run.SentWrites.Items(), Clean)
	list("Errors not judged", " may follow from a held request, or may be faults of the app.", run.Unjudged.Items(),
		func(text string) string { return inert.Cut(Clean(text), summaryError) })
	list("Stopped navigations", " lead outside the scope; --allow-host widens it.", run.Blocked.Items(), Clean)
	if screen != (image.Point{}) { // a log has them at its start, but the view has taken them with it
		list("Notes", "", run.Start.Notes, Clean)
	}

	if run.Verdict != nil && run.Verdict.Script != "" {
		sheet.foot = append(sheet.foot, Clean(run.Verdict.ScriptNote()))
	}
	if next := digest.NextOf(run); next.Command != "" && run.Start.Command == "scan" {
		sheet.foot = append(sheet.foot, "To test more: "+inert.Line(next.Command))
	}
	for _, document := range documents {
		sheet.foot = append(sheet.foot, document.Title+": "+theme.Link.Paint(pathOn(screen, document.Path)))
	}
	sheet.foot = append(sheet.foot, "Saved in "+theme.Link.Paint(pathOn(screen, run.Dir)))
	_, _ = fmt.Fprintln(&colorprofile.Writer{Forward: w, Profile: colourProfile(w)}, "\n"+strings.Join(sheet.lines(), "\n"))
}

// pathOn gives a terminal the shorter path from the working folder, if it is below that.
func pathOn(screen image.Point, path string) string {
	folder, _ := os.Getwd() // without one, nothing is below it
	if below, err := filepath.Rel(folder, path); err == nil && screen.X > 0 && filepath.IsLocal(below) {
		path = below
	}
	return inert.Printable(path)
}

func severityLabel(theme themes.Theme, severity journal.Severity) string {
	return fmt.Sprintf("%s %-8s", theme.Severity(severity).Paint(findingSign), Clean(string(severity)))
}

// findingLine keeps to the width, if that is positive. It then names the proof only if that is in doubt.
func findingLine(theme themes.Theme, finding journal.Finding, run *journal.Run, width int) string {
	line := severityLabel(theme, finding.Severity) + " " + titleOf(finding)
	whole := fmt.Sprintf("%s (%s, on %s)", line, Clean(finding.Badge()), places(finding, run.Start.URL))
	switch {
	case width <= 0 || ansi.StringWidth(whole) <= width:
		return whole
	case finding.Proof == journal.Reproduced:
		return ansi.Truncate(line, width, "…")
	}
	doubt := " (" + Clean(finding.Badge()) + ")"
	return ansi.Truncate(line, width-ansi.StringWidth(doubt), "…") + doubt
}

func places(finding journal.Finding, start string) string {
	first := shortURL(finding.URL, start)
	if len(finding.Places) > 1 {
		return fmt.Sprintf("%s and %d more", first, len(finding.Places)-1)
	}
	return first
}

func firstOf[T any](items []T, limit int, format func(T) string) []string {
	var lines []string
	for i, item := range items {
		if i == limit {
			return append(lines, fmt.Sprintf("and %d more in %s", len(items)-limit, report.ResultFile))
		}
		lines = append(lines, format(item))
	}
	return lines
}
