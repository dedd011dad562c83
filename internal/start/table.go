package start

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/dustin/go-humanize"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/report/archive"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui"
)

// PrintRuns writes a plain line for each run, under a line of headings.
func PrintRuns(w io.Writer, entries []archive.Entry) error {
	var lines strings.Builder
	lines.WriteString("FOLDER\tSTATUS\tSTEPS\tFINDINGS\tSIZE\tURL\tABOUT\n")
	for _, e := range entries {
		about := about(e)
		if e.Status == archive.Damaged {
			about = ui.Clean(e.Message)
		}
		fmt.Fprintf(&lines, "%s\t%s\t%d\t%d\t%s\t%s\t%s\n",
			inert.Printable(filepath.Base(e.Dir)), ui.Clean(string(e.Status)), e.Steps, len(e.Findings),
			size(e.Bytes), cmp.Or(ui.Clean(e.URL), "-"), about)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(table, lines.String()); err != nil {
		return err
	}
	return table.Flush()
}

// size has no space in it, so that it stays one field for awk.
func size(bytes int64) string {
	return strings.ReplaceAll(humanize.Bytes(uint64(max(bytes, 0))), " ", "")
}

// Amount counts runs and their size: "3 runs (18MB)".
func Amount(entries []archive.Entry) string {
	return fmt.Sprintf("%s (%s)", journal.Count(len(entries), "run"), size(archive.Size(entries)))
}

// about says what sets a run apart from others of the same app.
func about(e archive.Entry) string {
	text := e.Task
	switch names := strings.Join(e.Personas, ", "); {
	case len(e.Personas) > 1:
		text += fmt.Sprintf(" · %d personas: %s", len(e.Personas), names)
	case len(e.Personas) == 1:
		text += " · as " + names
	}
	return ui.Clean(cmp.Or(strings.TrimPrefix(text, " · "), e.Command))
}

// The widths of the columns. The app takes the rest.
const whenWidth, statusWidth, stepsWidth, sizeWidth, findingsWidth = 11, 13, 6, 7, 12

func columns(width int, when, status, app, steps, size, findings string) string {
	left := ui.Fit(when, whenWidth) + ui.Fit(status, statusWidth) + " " + app
	right := func(text string, width int) string { return lipgloss.PlaceHorizontal(width, lipgloss.Right, text) }
	return ui.Spread(left, right(steps, stepsWidth)+right(size, sizeWidth)+"  "+ui.Fit(findings, findingsWidth), width)
}

func runLine(theme themes.Theme, e archive.Entry, now time.Time, width int, picked bool) string {
	address := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(ui.Clean(e.URL), "http://"), "https://"), "/")
	app := theme.Link.Style().Bold(picked).Render(cmp.Or(address, ui.Clean(filepath.Base(e.Dir)))) +
		"  " + theme.Text.Style().Bold(picked).Render(about(e))
	return columns(width, theme.Muted.Paint(ago(e.Began, now)), status(theme, e.Status, e.Command),
		app, theme.Muted.Paint(fmt.Sprint(e.Steps)), theme.Muted.Paint(size(e.Bytes)), tally(theme, e.Findings))
}

// status is not green for a verification that met a limit, since that has no verdict.
func status(theme themes.Theme, s journal.Status, command string) string {
	atLimit := s == journal.MaxSteps || s == journal.Timeout
	switch {
	case s == journal.Completed, atLimit && command != "verify":
		return theme.Good.Paint("● " + string(s))
	case atLimit, s == journal.Cancelled, s == archive.Unfinished:
		return theme.Minor.Paint("■ " + string(s))
	default:
		return theme.Critical.Paint("✗ " + ui.Clean(string(s)))
	}
}

// tally counts the findings, and names the severity of the worst.
func tally(theme themes.Theme, findings []archive.Finding) string {
	if len(findings) == 0 {
		return theme.Muted.Paint("-")
	}
	worst, count := findings[0].Severity, 0
	for count < len(findings) && findings[count].Severity == worst {
		count++
	}
	text := theme.Severity(worst).Paint(fmt.Sprintf("%d %s", count, ui.Clean(string(worst))))
	if count < len(findings) {
		text += theme.Muted.Paint(fmt.Sprintf(" +%d", len(findings)-count))
	}
	return text
}

func ago(then, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(then); {
	case age < -time.Minute || age >= 7*day:
		return then.Local().Format(time.DateOnly)
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%dm ago", age/time.Minute)
	case age < day:
		return fmt.Sprintf("%dh ago", age/time.Hour)
	default:
		return fmt.Sprintf("%dd ago", age/day)
	}
}

func details(theme themes.Theme, e archive.Entry, width, height int) []string {
	facts := []string{e.Began.Local().Format("2006-01-02 15:04"), ui.Clean(cmp.Or(e.Command, "unknown")),
		(time.Duration(e.DurationMS) * time.Millisecond).Round(time.Second).String(), ui.Clean(cmp.Or(e.Model, "no model"))}
	lines := []string{" " + theme.Muted.Paint(strings.Join(facts, " · "))}
	for _, text := range []string{about(e), ui.Clean(e.Message)} {
		if text == "" || text == e.Command {
			continue
		}
		for _, line := range ui.Wrap(text, width-2, 3) {
			lines = append(lines, " "+theme.Text.Paint(line))
		}
	}
	for i, finding := range e.Findings {
		if left := len(e.Findings) - i; len(lines) >= height-1 && left > 1 {
			return append(lines, " "+theme.Muted.Paint(fmt.Sprintf("and %d more", left)))
		}
		lines = append(lines, " "+theme.Severity(finding.Severity).Paint(ui.Fit("▲ "+ui.Clean(string(finding.Severity)), 11))+
			theme.Text.Paint(ui.Clean(finding.Title)))
	}
	return lines
}
