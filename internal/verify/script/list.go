package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/peruse/peruse/page"
)

// The parts of what is said of lists. They match a clause that has been simplified, which has no "the" and no "to".
const (
	falling = `descending|decreasing|reverse alphabetical(?:ly)?|z-a|(?:high|large|big|new|late)\w* (?:to )?(?:low|small|old|earl)\w*|` +
		`(?:highest|largest|biggest|newest|latest|most expensive|most recent) first`
	rising = `ascending|increasing|alphabetical(?:ly)?|a-z|(?:low|small|old|earl)\w* (?:to )?(?:high|large|big|new|late)\w*|` +
		`(?:lowest|smallest|oldest|earliest|cheapest) first`
	direction = `(?:in |from )?\(?(?:(?P<falling>` + falling + `)|(?P<rising>` + rising + `))(?: order)?\)?`
	fewWords  = `\pL+(?: \pL+)??`
	column    = `(?:(?:values in )?column (?P<column>§)|(?:values in )?(?P<column>§|` + fewWords + `)(?P<marked> column| values)?)`
	total     = `(?P<total>§|` + amount + `|` + fewWords + `)`
	addsUp    = ` (?:adds?|sums?) up(?: correctly)?`
	sortedBy  = `(?:sorted|ordered|listed|shown)`
)

var (
	onlyDirection = pattern(direction)
	sortedForms   = pattern(`(?:` + fewWords + ` )?(?:is )?(?:` + sortedBy + `(?: ` + direction + `)?|` + direction + `) (?:by|of) ` +
		column + `(?:,? ` + direction + `)?|` + column + `(?: is)?(?:(?: ` + sortedBy + `)?,? ` + direction + `| sorted)`)
	sumForms = pattern(column + addsUp + `(?: ` + total + `)?|` + total + ` (?:is|equals?|matches|is equal) sum of (?:its |all )?` + column)
	// wholeList and itsLines match what names no column, and no total.
	wholeList = pattern(`it|they|table|list|rows|items|entries|cards|results|values|column`)
	itsLines  = pattern(`it|they|everything|cart|order|invoice|totals|numbers|rows|items|lines|amounts|prices|(?:line|item|row) \pL+s`)

	headerForms = pattern(`(?:click|press|tap)(?: on)?(?: the)? (?:(?P<column>§) (?:column|header|heading)|(?:column|header) (?P<column>§))|` +
		`(?P<sort>sort)(?: the)?(?: \pL+)? by(?: the)? (?P<column>§|\pL+)(?: column)?`)
	openForms = pattern(`(?:open|view|visit|go to)(?: the)? (?:(?P<noun>` + fewWords + `)(?: named| called)? (?P<name>§)|` +
		`(?P<name>§) (?P<noun>\pL+))|click(?: on)? the (?P<noun>row|card|item|entry) (?P<name>§)`)
	// notAKind matches what makes a record, as `Open a ticket "Help"` does, or names a part of one.
	notAKind = pattern(`(?:an?|new|another|first|last)\b.*|(?:.* )?(?:` + preposition + `)`)
)

// IsAboutLists reports whether the step needs the page's lists to have been read.
func (s Step) IsAboutLists() bool {
	if s.Action != nil {
		return s.Action.Kind == Open || s.Action.On.Role == ColumnHeader
	}
	return s.Check != nil && (s.Check.Kind == Sorted || s.Check.Kind == Sum)
}

// listAction reads the press of a column's header, or the opening of a record.
func (l *literals) listAction(masked string) (Action, bool) {
	if g, ok := match(headerForms, masked); ok {
		// A list may be sorted in other ways, which a model can find.
		return Action{Kind: page.Click, On: Target{Role: ColumnHeader, Name: l.plain(g["column"]), Loose: g["sort"] != ""}}, true
	}
	g, ok := match(openForms, masked)
	if !ok || notAKind.MatchString(g["noun"]) {
		return Action{}, false
	}
	return Action{Kind: Open, Text: strings.ToLower(g["noun"]), On: Target{Name: l.plain(g["name"])}}, true
}

// listFact reads that a column is in order, or that a total adds up. A check of order has no Texts if its column goes without saying.
func (l *literals) listFact(simple string) (Check, bool) {
	if g, ok := match(sortedForms, simple); ok && !notAName.MatchString(g["column"]) {
		check := Check{Kind: Sorted}
		if !wholeList.MatchString(g["column"]) {
			check.Texts = []string{l.plain(g["column"])}
		}
		if g["falling"] != "" {
			check.Relation = "descending"
		} else if g["rising"] != "" {
			check.Relation = "ascending"
		}
		return check, g["falling"] == "" || g["rising"] == ""
	}
	g, ok := match(sumForms, simple)
	sum, lines := g["total"], g["column"]
	switch {
	case itsLines.MatchString(lines):
		lines = ""
	case sum == "" && g["marked"] == "" && !strings.HasPrefix(strings.ToLower(simple), "column "):
		sum, lines = lines, ""
	}
	check := Check{Kind: Sum, Texts: []string{l.plain(cmp.Or(sum, "total"))}}
	if lines != "" {
		check.Texts = append(check.Texts, l.plain(lines))
	}
	return check, ok && !notAName.MatchString(strings.TrimPrefix(strings.ToLower(sum), "order ")+" "+lines)
}

// sortedLast gives the column whose header the last action has pressed.
func sortedLast(earlier []Step) (texts []string, ok bool) {
	for _, step := range slices.Backward(earlier) {
		if step.Intent == ToDo && step.Action != nil && step.Action.Kind == page.Click && step.Action.On.Name != "" {
			return []string{step.Action.On.Name}, true
		} else if step.Intent == ToDo {
			break
		}
	}
	return nil, false
}
