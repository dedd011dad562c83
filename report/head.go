package report

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

// composeFirstScreen gives the verdict, and the worst bugs in a line each.
func composeFirstScreen(p *markdown, run *journal.Run) {
	p.add(byline(run), "**Verdict:** "+inert.Markdown(journal.Sentences(digest.Verdict(run), digest.Halt(run))),
		inert.Numbered(digest.Worst(run), func(f journal.Finding) string {
			return fmt.Sprintf("**%s** · [%s](#%s)",
				inert.Markdown(string(f.Severity)), inert.Markdown(shortTitle(f.Title)), url.QueryEscape(f.ID))
		}),
		"**Covered:** "+inert.Markdown(digest.Covered(run)))
}

// shortTitle keeps a numbered line with a severity within the view's reader at 80 columns, and its last word whole.
func shortTitle(title string) string {
	const room = 59
	short := inert.Cut(title, room)
	if space := strings.LastIndex(short, " "); short != title && space > room/2 {
		return short[:space] + "…"
	}
	return short
}

// composeToolNotes gives how the run ended, and what peruse has to say of itself.
func composeToolNotes(p *markdown, run *journal.Run) {
	notes := []string{"**Ended:** " + inert.Markdown(digest.Ending(run))}
	for _, note := range run.Start.Notes {
		notes = append(notes, inert.Markdown(note))
	}
	composeAbout(p, notes...)
}

func composeAbout(p *markdown, notes ...string) {
	p.heading(2, "About this run")
	p.add("- " + strings.Join(notes, "\n- "))
}
