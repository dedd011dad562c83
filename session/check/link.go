package check

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func linkCheck() *Check {
	return &Check{
		Kind: "link", Patience: glancePatience, Remembers: true, Page: onChange(judgeOpening(false)), Probes: onContent(proposeOpenings),
		Doc: "A row, or its own link or button, opens a page about another row. Major.",
	}
}

// opensItsRow reports whether a control stands for its record: it bears the title, or each record has such a link or "Edit".
func opensItsRow(control page.Control, record page.Record, list page.List, shown *page.Page) bool {
	if control.Editable() || control.Type == "checkbox" || control.Type == "select" {
		return false
	}
	hasNamesake := func(other page.Record) bool {
		return slices.ContainsFunc(shown.ControlsOf(other.Controls), func(c page.Control) bool {
			return c.Name == control.Name && c.Icon == control.Icon
		})
	}
	namesOther := func(other page.Record) bool {
		return other.Title != record.Title && page.Compare(control.Name, other.Title) >= page.SameWords
	}
	isOpener := saysOpen.MatchString(control.Name+" "+control.Icon) || control.Href != "" && !strings.HasSuffix(control.Href, "#")
	isOwn := page.Compare(control.Name, strings.TrimSuffix(record.Title, "…")) >= page.Holds || isOpener && all(list.Records, hasNamesake)
	return isOwn && !slices.ContainsFunc(list.Records, namesOther)
}

// openedRows gives the list and the index of a row whose own control the action has clicked.
func (c change) openedRows() iter.Seq2[page.List, int] {
	return func(yield func(page.List, int) bool) {
		for _, list := range c.before.Lists {
			i := slices.IndexFunc(list.Records, func(r page.Record) bool { return slices.Contains(r.Controls, c.Operated.ID) })
			isOpened := i >= 0 && c.Action.Kind == page.Click && areDistinct(titlesOf(list)) &&
				opensItsRow(c.Operated, list.Records[i], list, c.Before)
			// A control that changes its list has done something else to its row.
			if after, found := counterpart(list, c.now); !c.Loaded && (found || !c.showsDialog()) && !slices.Equal(rowsOf(after), rowsOf(list)) {
				continue
			}
			if isOpened && !yield(list, i) {
				return
			}
		}
	}
}

// judgeOpening goes by what is new after the click: the headings of a page or a dialog, or else the values of fields.
func judgeOpening(inFields bool) func(*Pass, change) {
	return func(p *Pass, c change) {
		for list, i := range c.openedRows() {
			headings := slices.DeleteFunc(slices.Clone(c.now.Headings), func(text string) bool {
				return !c.Loaded && slices.Contains(c.before.Headings, text)
			})
			var fields []string
			for _, field := range page.Where(p.Page.Controls, page.Control.Editable) {
				if was, found := c.Before.Find(field.Locator); !form.IsSearch(field) && (!found || was.Value != field.Value) {
					fields = append(fields, field.Value)
				}
			}
			own, about := list.Records[i].Title, headings[:min(len(headings), 2)]
			if inFields {
				about = fields
			}
			isOwn := func(text string) bool { return page.Compare(text, strings.TrimSuffix(own, "…")) >= page.Holds }
			// The row may name the other, as a comment names its post.
			naming := about
			if len(list.Columns) < 2 && !inFields { // bare names may be a menu, and a part of one's page may be called like another
				naming = about[:min(len(about), 1)]
			}
			other := slices.IndexFunc(list.Records, func(r page.Record) bool {
				return len(r.Title) > 3 && !hasValue(list.Records[i], r.Title) &&
					slices.ContainsFunc(naming, func(text string) bool {
						likeness := page.Compare(text, r.Title)
						return likeness >= page.SameText || likeness >= page.Holds && hasDigit(r.Title) && hasLetter(r.Title)
					})
			})
			switch {
			case slices.ContainsFunc(about, isOwn):
				p.Uphold(screenOf(c.Before.URL), list.Shape)
			case other >= 0 && !slices.ContainsFunc(slices.Concat(headings, fields), isOwn) &&
				(inFields || !slices.Contains(fields, list.Records[other].Title)):
				symptom := &journal.Symptom{Kind: journal.Lacks, Selector: "h1, h2, h3, h4, h5, h6, [role=heading], [class$=-title]", Text: own}
				if inFields {
					symptom = &journal.Symptom{Kind: journal.Shows, Selector: "input, textarea", Property: "value", Text: list.Records[other].Title}
				}
				p.Report(Report{
					Cause: []string{screenOf(c.Before.URL), "other row"}, URL: c.Before.URL, Severity: journal.Major,
					Title:    fmt.Sprintf("The row %s opens %s", own, list.Records[other].Title),
					Evidence: fmt.Sprintf("Expected: %s, after a click on its %s.\nGot: %s, at %s", own, c.Operated.Locator, listed(about), p.Page.URL),
					Symptom:  symptom,
				})
			}
		}
	}
}

var saysOpen = lazyregexp.New(`(?i)\b(view|open|details?|edit|show|pencil|` +
	`eye|bearbeiten|öffnen|modifier|voir|editar|ver|modifica)\b|编辑|查看|編集`)

// showsDialog reports whether one is open, behind which the page's lists are not read.
func (s Step) showsDialog() bool {
	return slices.ContainsFunc(s.Page.Controls, func(c page.Control) bool { return strings.Contains(c.Container, "dialog") })
}
