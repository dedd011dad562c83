package check

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/paging"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

func searchCheck() *Check {
	return &Check{
		Kind: "filter", Patience: glancePatience, Remembers: true, Page: onChange(judgeSearch), Probes: onContent(proposeSearches),
		Doc: "A search misses a row by a word of its title, has no effect, or cannot be cleared. Minor.",
	}
}

// search is what a field held once the app had its chance to answer, and what then showed.
type search struct {
	term string
	// isSent is set if Enter was pressed.
	isSent  bool
	page    *page.Page
	content *page.Content
}

// searches gives the latest run of steps that did nothing but search in one field, after the step before them.
func (c change) searches() (start search, done []search) {
	var field *page.Locator
	var sent *search
	for i, step := range slices.Backward(c.steps()) {
		now := search{term: step.Action.Text, page: step.Page, content: step.Shown()}
		if i == len(c.history) {
			now.content = c.now
		}
		isOfField := form.IsSearch(step.Operated) && step.stayed() && !step.Failed && (field == nil || *field == step.Operated.Locator)
		switch {
		case isOfField && step.Action.Kind == page.Key && step.Action.Text == "Enter":
			sent = cmp.Or(sent, &now)
		case isOfField && step.Action.Kind == page.Type:
			if sent != nil {
				now.page, now.content, now.isSent = sent.page, sent.content, true
			}
			done, sent = append(done, now), nil
		default:
			slices.Reverse(done)
			return now, done
		}
		field = &step.Operated.Locator
	}
	return search{}, nil
}

// wordOf is the longer of a title's first two words, as it is shown. A short one may be a stop word.
func wordOf(title string) (word string) {
	const shortest = 4
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) })
	for _, each := range words[:min(len(words), 2)] {
		if n := utf8.RuneCountInString(each); n >= shortest && n > utf8.RuneCountInString(word) {
			word = each
		}
	}
	return word
}

// outcome says of a search for a word of a row's title whether the list has narrowed, and has kept that row.
func (s search) outcome(list page.List) (row page.Record, narrowed, kept bool) {
	i := slices.IndexFunc(list.Records, func(r page.Record) bool { return s.term != "" && strings.EqualFold(wordOf(r.Title), s.term) })
	if i < 0 {
		return row, false, false
	}
	gone := slices.DeleteFunc(titlesOf(list), shownOn(s.page))
	after, _ := counterpart(list, s.content)
	narrowed = len(gone) > 0 && len(after.Records) < len(list.Records)
	return list.Records[i], narrowed, isAmongRows(s.page, list.Records[i].Title)
}

func (s search) isAlsoBeside(row page.Record) bool {
	return slices.ContainsFunc(row.Cells, func(cell string) bool {
		return !strings.Contains(cell, row.Title) && !strings.Contains(cell, "@") && names(page.FoldPhrase(cell), s.term)
	})
}

// lacking lists the records that do not show the term.
func (s search) lacking(list page.List) []page.Record {
	return slices.DeleteFunc(slices.Clone(list.Records), func(r page.Record) bool {
		return names(page.FoldPhrase(strings.Join(r.Cells, " ")), s.term)
	})
}

// isIgnored reports whether a word of a title, which most rows lack, has left the list as it was.
func (s search) isIgnored(list page.List) bool {
	after, _ := counterpart(list, s.content)
	row, _, _ := s.outcome(list)
	return row.Title != "" && len(list.Records) > 3 && slices.Equal(rowsOf(after), rowsOf(list)) && len(s.lacking(list))*2 > len(list.Records)
}

// isAnsweredBy reports whether the list is the server's own answer to the term, and not one beside a box of suggestions.
func (c change) isAnsweredBy(p *Pass, term string, list page.List) bool {
	asks := func(address string) bool { return strings.Contains(address+"&", "="+url.QueryEscape(term)+"&") }
	if c.Before.Document != c.Page.Document {
		return asks(c.Page.URL) && len(c.now.Lists) == len(c.before.Lists)
	}
	return slices.ContainsFunc(c.Reads, asks) && slices.ContainsFunc(p.replies(), func(r reply) bool { return asks(r.url) && r.mirrors(list) })
}

// findsByPart reports whether the search is for the end of a word of a title, and has narrowed the list to rows that include it.
func (s search) findsByPart(list page.List) bool {
	after, _ := counterpart(list, s.content)
	return len(s.term) > 2 && len(after.Records) < len(list.Records) &&
		slices.ContainsFunc(titlesOf(after), func(title string) bool { return strings.HasSuffix(wordOf(title), s.term) })
}

func judgeSearch(p *Pass, c change) {
	start, done := c.searches()
	if len(done) < 2 {
		return
	}
	last, earlier := done[len(done)-1], done[:len(done)-1]
	for _, list := range start.content.Lists {
		// matched are those that have left only rows with their term, in any cell.
		var found, missed, matched []search
		var row page.Record
		shown := list
		for _, s := range done {
			was := shown
			shown, _ = counterpart(list, s.content)
			if n := len(shown.Records); s.term != "" && n > 0 && n < len(was.Records) && len(s.lacking(shown)) == 0 {
				matched = append(matched, s)
			}
			switch sought, narrowed, kept := s.outcome(list); {
			case slices.Equal(rowsOf(was), rowsOf(shown)): // the app may be waiting for Enter
			case narrowed && kept && s.isAlsoBeside(sought): // then the title may be another record's, which is not searched
			case narrowed && kept:
				found = append(found, s)
			case narrowed && s.term == wordOf(sought.Title) && !paging.HasMore(s.page):
				missed, row = append(missed, s), sought
			}
		}
		now, _ := counterpart(list, c.now)
		before, _ := counterpart(list, earlier[len(earlier)-1].content)
		worked := slices.Concat(found, matched)
		isMissing := func(title string) bool {
			return strings.Count(p.Page.Text, title) < strings.Count(start.page.Text, title)
		}
		isStuck := last.term == "" && len(worked) > 0 && (last.isSent || !worked[0].isSent) &&
			len(now.Records) < len(list.Records) && slices.Equal(rowsOf(now), rowsOf(before)) &&
			slices.ContainsFunc(titlesOf(list), isMissing) // else it is only read otherwise
		switch {
		case all(done, func(s search) bool { return s.isIgnored(list) }) && !strings.EqualFold(done[0].term, last.term) &&
			c.isAnsweredBy(p, last.term, now):
			p.reportList(now, "ignored", Report{
				Title: fmt.Sprintf("Searching for %q changes nothing", last.term),
				Evidence: fmt.Sprintf("Expected: only rows about %q.\nGot, as for %q and with no search: %s",
					last.term, done[0].term, listed(titlesOf(now))),
				Symptom: &journal.Symptom{Kind: journal.Shows, Selector: now.Selector, Text: last.lacking(list)[0].Title},
			})
		case isStuck && len(missed) == 0:
			p.reportList(now, "cleared", Report{
				Title:    "Clearing the search does not bring the list back",
				Evidence: fmt.Sprintf("Expected: %d rows, as before the search.\nGot: %s", len(list.Records), listed(titlesOf(now))),
				Symptom:  symptomOf(list, now),
			})
		case len(found) == 0 && (len(missed) == 0 || !slices.ContainsFunc(done, func(s search) bool { return s.findsByPart(list) })):
		case len(missed) > 0 && missed[len(missed)-1].page != last.page:
		case len(missed) > 0:
			p.reportList(now, "missed", Report{
				Title:    fmt.Sprintf("Searching for %q does not find %s", missed[len(missed)-1].term, row.Title),
				Evidence: fmt.Sprintf("Expected: %s, since the search finds rows by their titles.\nGot: a list without it.", row.Title),
				Symptom:  &journal.Symptom{Kind: journal.Lacks, Selector: now.Selector, Text: row.Title},
			})
		default:
			p.Uphold(screenOf(p.Page.URL), list.Shape, "search")
		}
	}
}

// proposeSearches looks for one row in lower case and for two as they are shown, and then clears the field.
func proposeSearches(p *Pass, content *page.Content) (probes []plan.Probe) {
	for _, field := range page.Where(p.Page.Controls, func(c page.Control) bool { return form.IsSearch(c) && isUsable(c) && c.Value == "" }) {
		list, found := listAfter(field, content)
		list = retitled(list)
		words := slices.DeleteFunc(titlesOf(list), func(title string) bool { return wordOf(title) == "" })
		if !found || len(words) < 3 || field.InMenu || !p.showsWhole(list) {
			continue
		}
		first, last := wordOf(words[0]), wordOf(words[len(words)-1])
		probes = append(probes,
			plan.Probe{Key: "search " + p.keyOf(list), Why: "to search for rows that it shows", Run: func(d plan.Driver) error {
				return searchFor(d, field, list, words[0], slices.Compact([]string{strings.ToLower(first), last, first, ""}))
			}})
	}
	return probes
}

// searchFor presses Enter only if typing the first term has not changed the list.
func searchFor(d plan.Driver, field page.Control, list page.List, title string, terms []string) error {
	needsEnter := false
	for i := 0; i < len(terms); i++ {
		term := terms[i]
		step, err := doAll(d, page.Action{Kind: page.Type, On: field.Target(), Text: term})
		if err != nil || step.Failed {
			return err
		}
		if i == 0 {
			needsEnter = all(titlesOf(list), shownOn(step.Page))
		}
		if needsEnter {
			if step, err = doAll(d, page.Action{Kind: page.Key, On: field.Target(), Text: "Enter"}); err != nil || step.Failed {
				return err
			}
		}
		// If not even lower case finds the row, the rest of its word shows whether titles are searched at all.
		if _, size := utf8.DecodeRuneInString(term); i == 0 && !isAmongRows(step.Page, title) {
			terms = slices.Insert(terms, 1, term[size:])
		}
	}
	return nil
}
