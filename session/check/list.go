package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// counterpart finds a list in another reading of its page, if only one there has its shape.
func counterpart(list page.List, in *page.Content) (page.List, bool) {
	alike := slices.DeleteFunc(slices.Clone(in.Lists), func(other page.List) bool { return other.Shape != list.Shape })
	if len(alike) != 1 {
		return page.List{}, false
	}
	return alike[0], true
}

// listAfter gives the first list that follows a control, which is the one that such a control mostly works on.
func listAfter(control page.Control, content *page.Content) (page.List, bool) {
	i := slices.IndexFunc(content.Lists, func(list page.List) bool {
		return len(list.Records) > 1 && len(list.Columns) > 1 && list.Box.Y+list.Box.Height > control.Box.Y && !holdsControl(list, control)
	})
	if i < 0 {
		return page.List{}, false
	}
	return content.Lists[i], true
}

func holdsControl(list page.List, control page.Control) bool {
	return slices.ContainsFunc(list.Records, func(r page.Record) bool { return slices.Contains(r.Controls, control.ID) })
}

// rowsOf words each record whole. Its empty cells may differ from one reading to the next.
func rowsOf(list page.List) []string {
	rows := make([]string, len(list.Records))
	for i, record := range list.Records {
		rows[i] = strings.Join(slices.DeleteFunc(slices.Clone(record.Cells), func(cell string) bool { return cell == "" }), " | ")
	}
	return rows
}

func titlesOf(list page.List) []string {
	titles := make([]string, len(list.Records))
	for i, record := range list.Records {
		titles[i] = record.Title
	}
	return titles
}

// retitled names rows that all have one title, such as their owner, by the first column of words that tells them apart.
func retitled(list page.List) page.List {
	if len(list.Records) < 3 || len(slices.Compact(titlesOf(list))) > 1 {
		return list
	}
	for i := range list.Columns {
		if cells := list.Cells(i); areDistinct(cells) && all(cells, hasLetter) {
			list.Records = slices.Clone(list.Records)
			for row, cell := range cells {
				list.Records[row].Title = cell
			}
			break
		}
	}
	return list
}

func areDistinct(texts []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(texts)))) == len(texts)
}

// listed words the first few texts for evidence.
func listed(texts []string) string {
	const most = 8
	if len(texts) > most {
		return strings.Join(texts[:most], ", ") + ", …"
	}
	return cmp.Or(strings.Join(texts, ", "), "nothing")
}

// shows reports whether the page has the text anywhere. One that is too long to have been read whole may have any.
func shows(p *page.Page, text string) bool { return shownOn(p)(text) }

// shownOn is shows for many texts.
func shownOn(p *page.Page) func(string) bool {
	if p.IsLong() {
		return func(string) bool { return true }
	}
	whole := page.FoldPhrase(p.Text)
	return func(text string) bool {
		return strings.Contains(whole, page.FoldPhrase(strings.TrimSuffix(text, "…")))
	}
}

// reportList is Report for a fault of one list, which the picture marks.
func (p *Pass) reportList(list page.List, cause string, r Report) {
	r.Cause = []string{screenOf(p.Page.URL), cause}
	r.Box = cmp.Or(r.Box, boxInView(list, p.Page))
	p.addOrigin(list, &r)
	p.Report(r)
}

// symptomOf is something by which a test can tell the list that shows from the one that should.
func symptomOf(want, got page.List) *journal.Symptom {
	wanted, shown := titlesOf(want), titlesOf(got)
	if i := slices.IndexFunc(wanted, func(title string) bool { return !slices.Contains(shown, title) }); i >= 0 {
		return &journal.Symptom{Kind: journal.Lacks, Selector: got.Selector, Text: wanted[i]}
	}
	for i, title := range shown {
		switch {
		case !slices.Contains(wanted, title):
			return &journal.Symptom{Kind: journal.Shows, Selector: got.Selector, Text: title}
		case len(shown) == len(wanted) && title != wanted[i]:
			return &journal.Symptom{Kind: journal.OutOfOrder, Selector: got.Selector, Text: title + "\n" + wanted[i]}
		}
	}
	return nil
}

func boxInView(list page.List, shown *page.Page) *page.Box {
	if list.Box.Y >= float64(shown.Viewport.Height) || list.Box.Y+list.Box.Height <= 0 || list.Box.Width == 0 {
		return nil
	}
	return &list.Box
}
