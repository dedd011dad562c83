package fact

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
)

// lists reads columns, sums and records as a scan's checks do.
func (s *Scene) lists() check.Shown {
	return check.Shown{Page: s.Page, Content: cmp.Or(s.Content, &page.Content{})}
}

// readingOf takes other values for another reason, so that a sum or an order which an action has changed is news.
func readingOf(answer check.Answer) Reading {
	reading := Reading{Evidence: answer.Evidence, grounds: []string{answer.Evidence}}
	if answer.Yes {
		reading.Truth = Yes
	} else if answer.No {
		reading.Truth = No
	}
	return reading
}

func (r reader) sorted() Reading {
	name := r.check.Texts[0]
	var readings []Reading
	for _, answer := range r.lists().InOrder(name, r.check.Relation) {
		readings = append(readings, readingOf(answer))
	}
	if readings != nil {
		return agreed(readings, fmt.Sprintf("the column %q", name))
	}
	var columns []string
	for _, list := range r.lists().Content.Lists {
		for _, column := range list.Columns {
			if column.Name != "" {
				columns = append(columns, column.Name)
			}
		}
	}
	if columns == nil {
		return Reading{Evidence: fmt.Sprintf("the page has no list with a column %q", name)}
	}
	return Reading{Evidence: fmt.Sprintf("the page has no column %q, only %s", name, excerpt(strings.Join(columns, ", ")))}
}

func hasControl(controls []page.Control, c page.Control) bool {
	return slices.ContainsFunc(controls, func(other page.Control) bool { return other.ID == c.ID })
}

// IsAbout reports whether the page lists records of a kind, by the end of its address or by its main heading.
func (s *Scene) IsAbout(kind string) bool {
	headings := s.textOf(all(s.whole(), func(part *page.Part) bool { return part.Level == 1 })...)
	end := hintWords(path.Base(s.Route()))
	return Same(end, kind) || slices.ContainsFunc(check.Plurals(kind), func(plural string) bool { return Same(end, plural) || Has(headings, plural) })
}

// Opener finds what opens a record: the control that bears its name, or else that of its row which a scan takes to open it.
func (s *Scene) Opener(kind, name string) Match {
	isPressed := func(c page.Control) bool { return fitsRole(c, "link") }
	named := s.Find(script.Target{Name: name}, isPressed)
	// "Delete Acme" only holds the name.
	named.Controls = page.Where(named.Controls, func(c page.Control) bool {
		return !named.Partly || page.Compare(c.Name, name) >= page.Starts
	})
	// Other records may link to this one, as an order does to its customer.
	named.Controls = preferring(named.Controls, s.lists().Opens)
	// A bare item is only a guess at what may take a click.
	if slices.ContainsFunc(named.Controls, func(c page.Control) bool { return c.Role != page.RoleItem }) {
		return named
	}
	isRow := slices.Contains([]string{"row", "card", "item", "entry"}, kind) || s.IsAbout(kind)
	inRow := s.Find(script.Target{In: script.Place{Kind: "row", Name: name}}, func(c page.Control) bool {
		// The row of an order has its customer's name too, and opens by its own number.
		return isPressed(c) && c.Role != page.RoleItem && s.lists().Opens(c) && (isRow || !identifier.MatchString(c.Name))
	})
	if len(inRow.Controls) == 0 {
		return Match{Controls: named.Controls, Alike: cmp.Or(named.Alike, inRow.Alike)}
	}
	// What shows a record comes before what edits it.
	inRow.Controls = preferring(inRow.Controls, func(c page.Control) bool { return !Has(c.Name+" "+c.Icon, "edit") && c.Icon != "pencil" })
	return inRow
}
