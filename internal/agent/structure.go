package agent

import (
	"slices"
	"strings"
	"unicode"

	"github.com/peruse/peruse/page"
)

// line is one of a page's text, as the model reads it.
type line struct {
	text string
	kind lineKind
	// isNew is set if the page did not have it before the last step.
	isNew bool
}

type lineKind int

const (
	prose lineKind = iota
	heading
	// columns names the cells of the rows after it.
	columns
	row
	// item is a record outside a table, or a label with its value.
	item
)

// structured regroups a page's lines by its content: headings are marked, and each record,
// and each label with its value, is one line. What the content does not account for stays as it is.
func structured(lines []line, content *page.Content, current *page.Page) []line {
	if content == nil {
		return lines
	}
	s := sheet(lines)
	for _, list := range content.Lists {
		s.groupList(list, current)
	}
	for _, value := range content.Values {
		s.pair(value)
	}
	s.dropMenus(current.Controls, content.Headings)
	for _, text := range content.Headings {
		if at := slices.IndexFunc(s, func(l line) bool { return l.kind == prose && strings.EqualFold(l.text, text) }); at >= 0 && text != "" {
			s.replace(at, 1, "# "+s[at].text, heading)
		}
	}
	return slices.DeleteFunc(s, func(l line) bool { return l.text == "" })
}

// sheet is a page's lines. One that has gone into another is left empty, so that the rest keep their places.
type sheet []line

func (s sheet) groupList(list page.List, current *page.Page) {
	// A list that the text lacks, as it does beyond its end, is not searched for record by record.
	// Nor is a record sought far from the one before it.
	const maxMisses, reach = 3, 60
	shown, kind := shownColumns(list, current), item
	if list.Kind == page.Table {
		kind = row
	}
	from, until, first, misses := 0, len(s), -1, 0
	for _, record := range list.Records {
		var labels []string
		for _, c := range current.ControlsOf(record.Controls) {
			labels = append(labels, squeezed(c.Name))
		}
		at, n := s[:until].find(from, record.Cells, labels)
		if n == 0 {
			if misses++; misses == maxMisses {
				break
			}
			continue
		}
		// What has nothing but links is a menu, which the list of controls has.
		if kind == item && !slices.ContainsFunc(record.Cells, func(cell string) bool { return cell != "" && !slices.Contains(labels, squeezed(cell)) }) {
			continue
		}
		s.replace(at, n, joinCells(record.Cells, shown, kind == row), kind)
		if from, until, misses = at+n, min(at+n+reach, len(s)), 0; first < 0 {
			first = at
		}
	}
	if first > 0 && list.HasHeadings() {
		s.nameColumns(list, shown, first)
	}
}

// pair joins the lines of a label and its value, whichever comes first.
func (s sheet) pair(value page.Value) {
	says := func(i int, text string) bool { return s[i].kind == prose && strings.EqualFold(s[i].text, text) }
	for i := 1; i < len(s); i++ {
		if says(i-1, value.Label) && says(i, value.Text) || says(i-1, value.Text) && says(i, value.Label) {
			s.replace(i-1, 2, plain(strings.TrimSuffix(value.Label, ":")+": "+value.Text, page.MaxText), item)
			return
		}
	}
}

// nameColumns makes one line of the column names that stand before the first row.
func (s sheet) nameColumns(list page.List, shown []bool, first int) {
	names := make([]string, len(list.Columns))
	for i, column := range list.Columns {
		names[i] = column.Name
	}
	if at, n := s[:first].find(max(first-2*len(names), 0), names, nil); n > 0 {
		s.replace(at, n, joinCells(names, shown, true), columns)
	}
}

// shownColumns leaves out one that is empty or a mere sign, or has only the same few buttons in each record.
func shownColumns(list page.List, current *page.Page) []bool {
	shown := make([]bool, len(list.Columns))
	for i := range shown {
		cells := slices.Compact(list.Cells(i))
		if len(cells) != 1 || len(list.Records) == 1 {
			shown[i] = len(cells) != 1 || cells[0] != ""
			continue
		}
		rest, actions := squeezed(cells[0]), 0
		for _, c := range current.ControlsOf(list.Records[0].Controls) {
			if name := squeezed(c.Name); name != "" && strings.Contains(rest, name) {
				rest, actions = strings.Replace(rest, name, "", 1), actions+1
				if c.Role == "button" {
					actions++ // one link may be data, such as an author
				}
			}
		}
		shown[i] = rest != "" && (list.Columns[i].Name != "" || len(page.Words(rest)) > 0) || actions == 1
	}
	return shown
}

func joinCells(cells []string, shown []bool, keepsPlaces bool) string {
	var kept []string
	for i, cell := range cells {
		if shown[i] && (cell != "" || keepsPlaces) {
			kept = append(kept, cell)
		}
	}
	return plain(strings.Join(kept, "|"), page.MaxText) // a space before a number is a token of its own
}

// find gives the n lines in a row that hold most of the cells' text, at least half, and nothing else but labels of controls.
func (s sheet) find(from int, cells, labels []string) (at, n int) {
	whole := squeezed(strings.Join(cells, ""))
	least := (len(whole) + 1) / 2
	for start := from; start < len(s) && least > 0; start++ {
		rest, end := whole, start
		for ; end < len(s) && s[end].kind == prose && rest != ""; end++ {
			less, isPart := without(rest, s[end].text, labels)
			if !isPart || end == start && less == rest {
				break
			}
			rest = less
		}
		if len(rest) < least {
			at, n, least = start, end-start, len(rest)
		}
	}
	return at, n
}

// without takes each cell of a line out of text, and reports false if one is neither there nor a label.
func without(text, line string, labels []string) (string, bool) {
	for cell := range strings.SplitSeq(line, "|") {
		cell = squeezed(cell)
		if before, after, found := strings.Cut(text, cell); found {
			text = before + after
		} else if !slices.Contains(labels, cell) {
			return "", false
		}
	}
	return text, true
}

// squeezed is equal for a text and its drawing, whose spaces and capitals may differ.
func squeezed(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '|' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func (s sheet) replace(at, n int, text string, kind lineKind) {
	isNew := slices.ContainsFunc(s[at:at+n], func(l line) bool { return l.isNew })
	for i := range n {
		s[at+i] = line{kind: kind}
	}
	s[at] = line{text, kind, isNew}
}

// dropMenus takes out the text of menus' controls, which their list has. It leaves a line for each heading.
func (s sheet) dropMenus(controls []page.Control, headings []string) {
	const mostLines = 3
	spare := map[string]int{}
	for _, c := range controls {
		if c.InMenu {
			spare[squeezed(c.Name)]++
		}
	}
	for _, text := range headings {
		alike := slices.DeleteFunc(slices.Clone(s), func(l line) bool { return !strings.EqualFold(l.text, text) })
		spare[squeezed(text)] = min(spare[squeezed(text)], len(alike)-1)
	}
	type span struct{ at, end int }
	var found []span
	for at := 0; at < len(s); at++ {
		name := ""
		for end := at; end < min(at+mostLines, len(s)) && s[end].kind == prose && s[end].text != ""; end++ {
			if name += squeezed(s[end].text); spare[name] > 0 {
				spare[name]--
				found, at = append(found, span{at, end + 1}), end
				break
			}
		}
	}
	for i, label := range found {
		// One that stands alone may be the page's own word, which an icon in a menu has for its name.
		if i > 0 && label.at-found[i-1].end <= 1 || i+1 < len(found) && found[i+1].at-label.end <= 1 {
			s.replace(label.at, label.end-label.at, "", prose)
		}
	}
}

// titles gives for each line the one without which it makes less sense: a row's columns, or else its heading. None is -1.
func titles(lines []line) []int {
	above := make([]int, len(lines))
	lastHeading, lastColumns := -1, -1
	for i, l := range lines {
		above[i] = lastHeading
		switch l.kind {
		case heading:
			above[i], lastHeading, lastColumns = -1, i, -1
		case columns:
			lastColumns = i
		case row:
			above[i] = max(lastHeading, lastColumns)
		default:
		}
	}
	return above
}
