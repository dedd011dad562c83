package script

import (
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
)

var (
	bullet = lazyregexp.New(`^(?:[-*+•] +(?:\[[ xX]\] +)?|\d{1,3}[.)] +|(?i:step) \d+[:.] +)`)
	title  = lazyregexp.New("^(?:#+(?: |$)|//|```|[-=_*]{3,}$|(?i:feature|scenario|title):)")
	// remark matches a caption that asks for nothing by itself.
	remark      = pattern(`(?:steps|instructions|checks|expected(?: results?)?|results?|acceptance criteria|verify(?: that)?|then|and):?`)
	sentenceEnd = lazyregexp.New(`[.!?。]+ +|。`)
	dangling    = lazyregexp.New(`(?i)(?:,| (?:the|an?|to|into|and|with|of|that|should|is|not|no|click|press|type|expect))$`)
	repeated    = pattern(`(.+) (\d{1,2}) times`)
	// onceMore follows a whole name, since "Try again" is one.
	onceMore = lazyregexp.New(`(?i)(` + mark + `| (?:` + roleWord + `)) again$`)
	// pronoun matches an expectation about whatever came before it.
	pronoun = pattern(`(?:it|this|they|both|so|is)(?: is)?(?: so| true| holds?)?` + shown)
)

// Sentences splits instructions into sentences, without bullets, titles and line breaks.
func Sentences(instructions string) (sentences []string) {
	var paragraphs []string
	open := false
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(instructions, "\r\n", "\n"), "\r", "\n")) {
		line = spaced(strings.Fields(line)...)
		switch text := bullet.ReplaceAllString(line, ""); {
		case text == "" || title.MatchString(line) || remark.MatchString(strings.Trim(text, "*")):
			open = false
		case open && text == line && wraps(paragraphs[len(paragraphs)-1], line):
			paragraphs[len(paragraphs)-1] += " " + line
		default:
			paragraphs, open = append(paragraphs, text), true
		}
	}
	for _, paragraph := range paragraphs {
		var l literals
		masked := sentenceEnd.ReplaceAllString(l.mask(paragraph), "$0\n")
		for sentence := range strings.Lines(masked) {
			// "1. Click X. 2. Expect Y" on one line leaves its numbers behind.
			if strings.Trim(sentence, "0123456789.!?) \n") != "" {
				sentences = append(sentences, l.restore(strings.TrimSpace(sentence)))
			}
		}
	}
	return sentences
}

// wraps reports whether a line only goes on with the text before it.
func wraps(text, line string) bool {
	if dangling.MatchString(text) || strings.Count(strings.ReplaceAll(text, `\"`, ""), `"`)%2 == 1 {
		return true
	}
	_, _, isOrder := imperative(line)
	startsAnew := isOrder || leading.MatchString(line) || startsLikeSubject.MatchString(line) || line[0] < 'a' || line[0] > 'z'
	return !startsAnew && !strings.ContainsAny(text[len(text)-1:], ".!?:;")
}

// Read turns instructions into steps, as far as that needs no model. A clause
// that is not in plain step form is left as Words.
func Read(instructions string) (script Script) {
	var earlier []Step
	for _, text := range Sentences(instructions) {
		var l literals
		from := len(earlier)
		for _, c := range l.clauses(l.mask(text)) {
			earlier = append(earlier, l.steps(c, earlier)...)
		}
		script = append(script, Sentence{Text: text, Steps: slices.Clone(earlier[from:])})
	}
	return script
}

// Line reads one action or check, as a script or a model writes it.
func Line(line string) (Step, bool) {
	var l literals
	masked := strings.TrimRight(spaced(strings.Fields(l.mask(line))...), ".")
	if action, ok := l.action(masked); ok && !action.On.Loose {
		return Step{Action: &action, Words: line}, true
	}
	check, ok := l.check(masked)
	return Step{Check: &check, Words: line}, ok && leading.MatchString(masked) && (check.Kind != Sorted || check.Texts != nil)
}

func (l *literals) steps(c clause, earlier []Step) []Step {
	step := Step{Words: l.restore(c.text), Intent: c.intent}
	if c.intent == ToDo {
		order, times := onceMore.ReplaceAllString(c.text, "$1"), 1
		if found := repeated.FindStringSubmatch(Digits(order)); found != nil {
			order = found[1]
			times, _ = strconv.Atoi(found[2]) // the pattern admits only digits
		}
		if action, ok := l.action(order); ok && times > 0 {
			step.Action, step.Words = &action, l.restore(order)
			return slices.Repeat([]Step{step}, times)
		}
		return []Step{step}
	}
	if again := l.referred(c, earlier); again != nil {
		return again
	}
	check, ok := l.check(c.text)
	if ok && c.continues {
		ok = inherit(&check, c, earlier[len(earlier)-1].Check)
	}
	if ok && check.Kind == Sorted && check.Texts == nil {
		check.Texts, ok = sortedLast(earlier)
	}
	if ok {
		step.Check, step.Intent = &check, ToExpect
	}
	return []Step{step}
}

var leansOnSubject = lazyregexp.New(`(?i)^(?:` + shows + `|(?:it|does|doesn['’]t|should|not|no) |` + mark + `$)`)

// inherit gives `... and contains "B"` the place of the check before it. It
// reports false where the clause's meaning hangs on words that it lacks.
func inherit(check *Check, c clause, before *Check) bool {
	if before == nil {
		return !leansOnSubject.MatchString(c.text)
	}
	if leansOnSubject.MatchString(c.text) && check.In == (Place{}) && check.Kind == Text {
		check.In = before.In
	}
	return !before.Not || before.Kind != Text || check.Not || claimAt(c.text) >= 0
}

// referred reads "it is still there" as the checks before it, and "it shows" as the value just given.
func (l *literals) referred(c clause, earlier []Step) []Step {
	simple, mood := l.simplify(c.text)
	var in Place
	refers := pronoun.MatchString(simple) || l.eachPlace(simple, func(before string, place Place, _ string) bool {
		in = place
		return pronoun.MatchString(before)
	})
	if !refers || mood.Negations > 1 {
		return nil
	}
	for end := len(earlier); end > 0; end-- {
		step := earlier[end-1]
		if step.Intent != ToDo {
			if mood.Negations > 0 || in != (Place{}) {
				return nil
			}
			return repeat(earlier[:end], l.restore(c.text))
		}
		if value := valueOf(step); value != "" {
			check := Check{Kind: Text, Texts: []string{value}, In: in, Not: mood.Negations == 1, Still: mood.Still}
			return []Step{{Check: &check, Words: l.restore(c.text), Intent: ToExpect}}
		}
	}
	return nil
}

// valueOf is the one thing that an action types or is about, or "".
func valueOf(step Step) string {
	if action := step.Action; action != nil {
		if action.Kind == page.Type {
			return action.Text
		}
		return action.On.In.Name
	}
	if spelled, _ := Literals(step.Words); len(spelled) == 1 {
		return spelled[0]
	}
	return ""
}

// repeat copies the checks with which steps end, or gives nil if one of them cannot be repeated.
func repeat(steps []Step, words string) (again []Step) {
	for _, step := range slices.Backward(steps) {
		if step.Intent == ToDo {
			break
		}
		if step.Check == nil || slices.Contains([]Kind{Change, Download, Request, Message}, step.Check.Kind) {
			return nil
		}
		check := *step.Check
		// Of several, "it" may not mean them all.
		check.Still, check.Loose = true, len(steps) > 1 && (len(again) > 0 || steps[len(steps)-2].Intent != ToDo)
		again = slices.Insert(again, 0, Step{Check: &check, Words: words, Intent: ToExpect})
	}
	return again
}
