package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

var (
	showing  = cue(`shows?|shown|displays?|displayed|lists?|listed|views?|sees?|browse|contains?|includes?|says?|reads?|visible|appears?`)
	having   = cue(`has|have|there (?:is|are)`)
	aPart    = cue(`page|screen|heading|title|text|message|words?|label|columns?|table|fields?|form|each`)
	homePage = cue(`(?:home|start|landing|front) ?page`)
	aList    = cue(`lists?|listed|table|each|browse`)
)

// looking tests a claim that a screen shows things: what the claim quotes, and the screen's labels that it names.
func (b bench) looking() []experiment {
	if !showing.MatchString(b.rest) && !having.MatchString(b.rest) ||
		slices.ContainsFunc(b.spelled, b.isElsewhere) && !homePage.MatchString(b.rest) {
		return nil
	}
	labels, record := slices.Concat(b.screen.Headings, labelsOf(b.screen)), ""
	for _, list := range b.screen.Lists {
		if len(list.Records) > 0 {
			labels, record = append(labels, list.Columns...), cmp.Or(record, list.Records[0][0])
		}
	}
	labels = slices.DeleteFunc(labels, func(label string) bool { return !b.names(label) })
	texts := slices.Compact(slices.Sorted(slices.Values(slices.Concat(b.spelled, labels))))
	// A heading alone does not show that what it heads is there.
	needsRecord := aList.MatchString(b.rest) || len(b.spelled) == 0 && len(labels) < 2 && !aPart.MatchString(b.rest)
	if len(texts) == 0 || needsRecord && record == "" {
		return nil
	}
	e := experiment{what: "see that it shows " + strings.Join(quoted(texts), ", "), lacking: b.lacks(texts, showing, aPart)}
	for _, text := range texts {
		e.steps = append(e.steps, expect(text))
	}
	if needsRecord {
		e.what, e.steps = e.what+" and a list", append(e.steps, expect(record))
	}
	// Any other page may show the text later, as a cart does once it is filled.
	if b.screen.N == 1 && homePage.MatchString(b.rest) {
		for _, text := range b.spelled {
			e.telling = append(e.telling, expect(text))
		}
	}
	return []experiment{e}
}

var (
	// pressed matches a claim's words up to the control that it says to press, which is the first thing that it quotes.
	pressed     = lazyregexp.New(`(?i)^[^§]*\b(?:(?:click|press|tap)\w* (?:on )?(?:the )?§|§ (?:button|link))|^(?:the )?§ (?:button|link)`)
	pressWords  = cue(`(?:click|press|tap)\w*|button|link|when|after|opens?|leads?|takes?|message|text`)
	downloading = cue(`(?:download|export)(?:s|ed)?|file`)
)

// pressing tests a claim that quotes a control, and what shows or is downloaded once that is pressed.
func (b bench) pressing() (found []experiment) {
	if !pressed.MatchString(b.rest) {
		return nil
	}
	controls := controlsOf(b.screen)
	i := slices.IndexFunc(controls, func(c journal.SketchedControl) bool { return c.Role != "field" && fact.Same(c.Name, b.spelled[0]) })
	if i < 0 {
		return nil
	}
	e := experiment{what: "press " + targetOf(controls[i]).String(), steps: []string{act(page.Click, controls[i], "")}}
	if slices.ContainsFunc(b.screen.Forms, func(f journal.SketchedForm) bool { return targetOf(f.Button) == targetOf(controls[i]) }) {
		e.steps = slices.Insert(e.steps, 0, fillIn)
	}
	if downloading.MatchString(b.rest) {
		check := script.Check{Kind: script.Download, Texts: first(b.spelled[1:], 1)}
		e.telling, e.lacking = []string{check.String()}, b.lacks(first(b.spelled, 2), pressWords, downloading)
	} else {
		for _, text := range b.spelled[1:] {
			e.telling = append(e.telling, expect(text))
		}
		e.lacking = b.lacks(b.spelled, pressWords, showing)
	}
	if len(e.telling) == 0 || !showing.MatchString(b.rest) && !downloading.MatchString(b.rest) && !strings.Contains(b.rest, "open") {
		return nil
	}
	e.what, e.steps = e.what+", and "+strings.Join(e.telling, ", "), append(e.steps, e.telling...)
	return []experiment{e}
}

var (
	addingWords = cue(`add(?:s|ed|ing)?|creat(?:e|es|ed|ing)|post(?:s|ed|ing)?|new`)
	reloading   = cue(`(?:(?:still there|kept|saved|stays?|remains?|persists?|persisted) (?:after|across|on)|survives?) (?:a )?(?:page )?(?:reload|refresh)(?:es|s)?`)
	thenListed  = cue(`then|appears?|shows?(?: up)?|shown|listed|list|form|button`)
)

// onePage is the most records that a list surely shows without paging.
const onePage = 9

// adding tests a claim that something can be added: it is typed, sent, and then shows outside its field.
func (b bench) adding() (found []experiment) {
	if !addingWords.MatchString(b.rest) && !reloading.MatchString(b.rest) {
		return nil
	}
	for _, f := range b.screen.Forms {
		field, hasText := textFieldOf(f, "")
		// The button that opened the form may be the only one to say what it is for.
		names := slices.Concat(namesOf(f.Fields), []string{f.Button.Name}, spelledIn(strings.Join(b.screen.Way[max(0, len(b.screen.Way)-1):], "")))
		purpose := strings.Join(slices.Concat(names[len(f.Fields):], []string{field.Name}, b.setting()), " ")
		if !hasText || !addingWords.MatchString(purpose) || shared(topicsOf(addingWords.ReplaceAllString(purpose, "")), b.topics) == 0 {
			continue
		}
		sample := newSample()
		e := experiment{what: fmt.Sprintf("fill in the form with %q, send it, and see the new entry", field.Name), staysHere: true,
			steps:   []string{act(page.Type, field, sample), fillIn, send(f), expect(sample)},
			lacking: b.lacks(names, reloading, addingWords, thenListed)}
		if aList.MatchString(b.rest) { // a toast may name it too
			inRow := script.Check{Kind: script.Text, Texts: []string{sample}, In: script.Place{Kind: "row", Name: sample, Containing: true}}
			e.steps = append(e.steps, inRow.String())
		}
		// Elsewhere, the entry may be on another page of the list, or wait for approval.
		if addingWords.MatchString(f.Button.Name) && len(b.screen.Lists) == 1 && b.screen.Lists[0].Count <= onePage {
			e.telling = []string{expect(sample)}
		}
		if reloading.MatchString(b.rest) {
			e.what += " before and after a reload"
			e.steps = append(e.steps, string(page.Reload), expectStill(sample))
			if e.telling != nil {
				e.telling = []string{expectStill(sample)}
			}
		}
		found = append(found, e)
	}
	return found
}

func spelledIn(words string) []string {
	spelled, _ := script.Literals(words)
	return spelled
}

// textFieldOf finds a form's first named field for any text, but for one.
func textFieldOf(f journal.SketchedForm, except string) (journal.SketchedControl, bool) {
	for _, field := range f.Fields {
		if field.Type == textField && field.Name != "" && field.Name != except {
			return field, true
		}
	}
	return journal.SketchedControl{}, false
}

const (
	mustNot  = `(?:cannot|can['’]t|must not|may not|should not)`
	turnAway = `(?:reject|refuse)`
)

// refusalOf matches the ways to say that a value of some kind is turned away.
func refusalOf(kind string) string {
	return mustNot + ` be (?:left )?(?:` + kind + `)|` + turnAway + `s? (?:an? )?(?:` + kind + `)|` +
		`(?:` + kind + `)(?P<field>(?: [\pL§]+){1,3}) (?:is|are|must be|should be) ` + turnAway + `e?d`
}

// badValues are those that a claim may say a field refuses.
var badValues = []struct {
	says            *lazyregexp.Regexp
	ofType, example string
	complaint       *lazyregexp.Regexp
}{
	{cue(`(?:is|are) (?:required|mandatory)|requires|` + refusalOf(`empty|blank`)), "", "", cue(`fill (?:out|in) (?:this|all)|this field|required fields`)},
	{cue(`must be (?:a )?valid|` + refusalOf(`invalid`)), emailField, "not-an-address", cue(`e-?mail|address`)},
	{cue(`must be positive|` + refusalOf(`negative`)), numberField, "-5", cue(`greater|positive|negative|at least|zero`)},
}

var (
	complaining = cue(`errors?|message|warn\w*`)
	aField      = cue(`field|form|address|value|number|shows?|shown`)
)

// refusal is the complaint that a bad value should bring.
type refusal struct {
	field string
	words *lazyregexp.Regexp
}

// isIn reports whether the evidence of a pass quotes such a complaint, and not one about a value that peruse made up.
func (r refusal) isIn(evidence string) bool {
	quotes := strings.Join(spelledIn(evidence), "\n")
	return r.words.MatchString(quotes) || shared(topicsOf(r.field), topicsOf(quotes)) > 0
}

// refusing tests a claim that a field turns a value away. Only a record that is made of it shows that it does not.
func (b bench) refusing() (found []experiment) {
	for _, bad := range badValues {
		if !bad.says.MatchString(b.rest) {
			continue
		}
		rest := b
		rest.rest = bad.says.ReplaceAllString(b.rest, " ${field} ")
		for _, f := range b.screen.Forms {
			for _, field := range f.Fields {
				if field.Role != "field" || field.Type == "select" || !b.names(field.Name) || bad.ofType != "" && field.Type != bad.ofType {
					continue
				}
				e := experiment{what: fmt.Sprintf("send the form with %q in %q, and see it refused", bad.example, field.Name),
					steps:   []string{act(page.Type, field, bad.example), fillIn, send(f), script.Check{Kind: script.Error}.String()},
					refused: &refusal{field.Name, bad.complaint}, lacking: rest.lacks([]string{field.Name}, complaining, aField)}
				if other, hasText := textFieldOf(f, field.Name); hasText {
					sample := newSample()
					e.telling = []string{expectNo(sample)}
					e.steps = slices.Concat([]string{act(page.Type, other, sample)}, e.steps, e.telling)
				}
				found = append(found, e)
			}
		}
	}
	return found
}

var (
	searchWords = cue(`search(?:es|ing)?|find`)
	bySearch    = cue(`by (?:name|title|keywords?)|box|bar|field|list`)
)

// searching tests a claim that a list can be searched: one record's title keeps that record, and drops another.
func (b bench) searching() (found []experiment) {
	for _, field := range controlsOf(b.screen) {
		if field.Type != searchField || !searchWords.MatchString(b.rest) || len(b.screen.Lists) == 0 {
			continue
		}
		records := slices.MaxFunc(b.screen.Lists, func(a, b journal.SketchedList) int { return cmp.Compare(a.Count, b.Count) }).Records
		other := slices.IndexFunc(records, func(record []string) bool { return shared(topicsOf(records[0][0]), topicsOf(record...)) == 0 })
		if other < 1 {
			continue
		}
		kept, dropped := records[0][0], records[other][0]
		e := experiment{what: fmt.Sprintf("search in %q, and see the list narrow", field.Name), staysHere: true,
			steps: []string{act(page.Type, field, kept), script.Action{Kind: page.Key, Text: "Enter"}.String(), expectNo(dropped),
				expectStill(kept)},
			lacking: b.lacks([]string{field.Name}, searchWords, bySearch)}
		// A button may be what searches, and a second list may show the record anyway.
		hasButton := slices.ContainsFunc(b.screen.Forms, func(f journal.SketchedForm) bool {
			return f.Button.Role != "" && slices.Contains(namesOf(f.Fields), field.Name)
		})
		if len(b.screen.Lists) == 1 && !hasButton {
			e.telling = []string{expectNo(dropped)}
		}
		found = append(found, e)
	}
	return found
}

// deleting tests a claim that a record can be deleted, at once or with a confirmation.
func (b bench) deleting() (found []experiment) {
	for _, list := range b.screen.Lists {
		i := slices.IndexFunc(list.Controls, func(c journal.SketchedControl) bool { return removing.MatchString(c.Name + " " + c.Icon) })
		if i < 0 || !removing.MatchString(b.rest) {
			continue
		}
		title, press := list.Records[0][0], script.Action{Kind: page.Click, On: targetOf(list.Controls[i])}
		press.On.In = script.Place{Kind: "row", Name: title}
		e := experiment{what: "delete an entry of the list, and see it go", steps: []string{press.String(), expectNo(title)},
			orElse:  []string{press.String(), string(script.Confirm), expectNo(title)},
			lacking: b.lacks(nil, removing, cue(`list|button`))}
		if len(e.lacking) == 0 { // nothing is deleted for half an answer
			found = append(found, e)
		}
	}
	return found
}

var (
	sortable  = cue(`sort|sortable|be sorted`)
	sorted    = cue(`(?:is|are) (?:sorted|ordered)`)
	direction = cue(`ascending|descending`)
	aColumn   = cue(`column|header|table|list|order|rows`)
)

// sorting tests a claim that a list is in the order of a column, or can be put in it.
func (b bench) sorting() (found []experiment) {
	for _, list := range b.screen.Lists {
		for _, column := range slices.DeleteFunc(slices.Clone(list.Columns), func(name string) bool { return !b.names(name) }) {
			check := script.Check{Kind: script.Sorted, Texts: []string{column}}
			switch {
			case sortable.MatchString(b.rest): // a menu may be what sorts, so the header's failure tells nothing
				header := journal.SketchedControl{Role: script.ColumnHeader, Name: column}
				found = append(found, experiment{what: fmt.Sprintf("sort by %q", column),
					steps: []string{act(page.Click, header, ""), check.String()}, lacking: b.lacks(check.Texts, sortable, aColumn)})
			case sorted.MatchString(b.rest):
				check.Relation = strings.ToLower(direction.FindString(b.rest))
				steps := []string{check.String()}
				found = append(found, experiment{what: fmt.Sprintf("see that it is in the order of %q", column),
					steps: steps, telling: steps, lacking: b.lacks(check.Texts, sorted, direction, aColumn)})
			}
		}
	}
	return found
}

var addingUp = cue(`(?:is|equals|be) the sum of(?: (?:all|the|its))*(?: (?:lines?|rows|items?|amounts|prices|totals))+|adds? up`)

// summing tests a claim that a total is the sum of its lines.
func (b bench) summing() (found []experiment) {
	for _, label := range labelsOf(b.screen) {
		if addingUp.MatchString(b.rest) && b.names(label) {
			steps := []string{script.Check{Kind: script.Sum, Texts: []string{label}}.String()}
			found = append(found, experiment{what: fmt.Sprintf("see that %q is the sum of the lines", label),
				steps: steps, telling: steps, lacking: b.lacks([]string{label}, addingUp)})
		}
	}
	return found
}

func labelsOf(screen journal.Sketch) (labels []string) {
	for _, value := range screen.Values {
		label, _, _ := strings.Cut(value, ": ")
		labels = append(labels, label)
	}
	return labels
}
