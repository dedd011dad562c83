package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/session/journal"
)

func roleCheck() *Check {
	return &Check{
		Kind: "access", Patience: reactionPatience, Page: judgeRole,
		Doc: "A page to which only one login is shown the way, and which no guest can see, opens for another login. Major.",
	}
}

// Withheld is a page that the app has shown to another login, and not to this run's.
type Withheld struct {
	// Owner and Visitor name the logins, and Lines are those of the page that tell it from the app's others.
	Owner, Visitor string
	Lines          []string
}

// ShownIn gives the lines that a text has, if that is most of them. A page that loads and then refuses has few.
func (w Withheld) ShownIn(text string) []string {
	shown := slices.DeleteFunc(slices.Clone(w.Lines), func(line string) bool { return !strings.Contains(text, line) })
	if len(shown) < 2 || len(shown)*10 < len(w.Lines)*7 {
		return nil
	}
	return shown
}

func judgeRole(p *Pass) error {
	// A later run has no other login to compare with, and goes by what the finding has kept.
	for _, sought := range p.Seeking {
		if sought.Kind == "access" && sought.Symptom != nil && urlshape.Screen(p.Page.URL) == urlshape.Screen(sought.URL) &&
			strings.Contains(p.Page.Text, sought.Symptom.Text) {
			p.add(p.guess(sought))
		}
	}
	if p.Seeking != nil || p.inspector.options.Withheld == nil {
		return nil
	}
	withheld := p.inspector.options.Withheld(p.Page.URL)
	if shown := withheld.ShownIn(p.Page.Text); shown != nil {
		p.Report(Report{
			Cause: []string{screenOf(p.Page.URL), withheld.Visitor}, Severity: journal.Major,
			Title: fmt.Sprintf("%s can open %s, which the app shows only to %s", withheld.Visitor, screenOf(p.Page.URL), withheld.Owner),
			Evidence: fmt.Sprintf("Expected: a refusal, since no page of %s's leads there and a guest is refused.\nGot, as %s does: %s",
				withheld.Visitor, withheld.Owner, listed(shown)),
			Symptom: &journal.Symptom{Kind: journal.Shows, Text: slices.MaxFunc(shown, func(a, b string) int { return len(a) - len(b) })},
		})
	}
	return nil
}
