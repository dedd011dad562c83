package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
)

const (
	lead = `(?:expect(?:ed)?(?: results?)?:?|verify|check|ensure|assert|confirm|validate|test|make sure|observe|wait (?:for|until))`
	// shown is what may follow a subject to say that it is there.
	shown = `(?: is)?(?: (?:shown|displayed|visible|present|listed|there|open(?:s|ed)?|added|appears?|shows?(?: up)?|exists?))?`
	shows = `(?:is |shows? |contains? |says? |reads? |displays? |lists? |ha(?:s|ve) |` +
		`includes? |equals? |(?:changes?|updates?|(?:in|de)creases?|rises?|drops?|falls?) )`
	amount  = `[$€£¥]?-?\d[\d.,]*%?`
	many    = `(?:(?P<relation>at least|at most) |exactly |only |just )?(?P<number>\d{1,6})`
	list    = `(?P<texts>§(?:(?:,|,? and|,? n?or) §)*)`
	wording = `(?:(?:error|success|confirmation|validation|warning) )?(?:message|` +
		`error|toast|notification|banner|warning|confirmation|alert|label|words?)`
	control = `(?P<on>(?:(?:` + roleWord + `)(?: with icon)?(?: §)?|(?:§|\pL+(?: \pL+)?) (?:` +
		roleWord + `))(?: #\w+)?(?: (?:` + preposition + `) .+?)?)`
	subject = `(?:` + control + `|(?P<on>§(?: #\w+)?(?: (?:` + preposition + `) .+?)?))`
)

// checkForms are tried in order on a clause that has been simplified.
var checkForms = []struct {
	kind Kind
	form *lazyregexp.Regexp
}{
	{URL, pattern(`(?:page )?(?:url|address|path)(?: is)?(?: (?P<relation>contains?|includes?|ends? with)| changes?| equals?)? (?P<texts>§)`)},
	{URL, pattern(`(?:(?:user|browser|page|app|it) )?(?:is )?(?:(?:redirect(?:ed|s)?|taken|` +
		`sent|lands?|go(?:es)?|ends? up|navigates?|arrives?) )?(?:on |at )?(?P<address>§)(?: page)?`)},
	{Title, pattern(`(?:page |tab |document )?title ` + shows + `?(?P<texts>§)`)},
	{Request, pattern(`(?:request )?(?P<noun>get|post|put|patch|delete)(?: request)? (?P<texts>§)(?: request)?(?: is)?` +
		`(?: sent| succeeds?| (?:answer(?:ed|s)?|returns?)(?:(?: with)?(?: status)? (?P<number>[1-5]\d\d))?)?`)},
	{Download, pattern(`(?:file )?download(?:(?: of| named)? (?P<texts>§))?(?: starts?|` +
		` begins?)?|(?:file|(?:file )?(?P<texts>§)) (?:is )?download(?:ed|s)?`)},
	{Dialog, pattern(`(?:confirmation |confirm )?(?:dialog|modal|popup)` + shown)},
	{Error, pattern(`(?:validation )?errors?(?: messages?)?` + shown)},
	{Message, pattern(`(?:success|confirmation) (?:message|toast|notification)` + shown)},
	{Typed, pattern(`typed` + shown)},
	{State, pattern(subject + `(?: is)? (?P<relation>enabled|disabled|checked|unchecked|ticked|selected|focused|expanded|collapsed)`)},
	{State, pattern(control + `(?: is)? (?P<relation>empty|cleared)`)},
	{Value, pattern(subject + ` (?:holds?|ha(?:s|ve) value|is set) (?P<texts>§|` + amount + `)`)},
	{Value, pattern(control + ` ` + shows + `(?P<texts>§|` + amount + `)`)},
	{Exists, pattern(control + shown)},
	{Order, pattern(`(?P<texts>§(?:` + shown + `(?: comes?)? (?:before|above) §)+)|(?P<reversed>§` +
		shown + `(?: comes?)? (?:after|below) §)`)},
	{Order, pattern(`(?:(?P<in>.+?) ` + shows + `)?(?P<texts>§(?:(?:,|,? and) §)+)` + shown + `,? in (?:this )?order`)},
	{Change, pattern(`(?P<label>§|\pL+(?: \pL+)??) (?:is )?(?P<relation>rises?|` +
		`increase[sd]?|grows?|go(?:es)? up|falls?|decrease[sd]?|drops?|go(?:es)? down|unchanged)` +
		`(?: by (?P<number>` + amount + `))?`)},
	{Count, pattern(`(?P<texts>§)` + shown + ` ` + many + ` times?`)},
	{Count, pattern(`(?:(?P<in>.+?) ` + shows + `)?` + many + ` (?P<noun>\pL+s|row|item|result|card|entry)` + shown)},
	{Text, pattern(`(?:` + shows + `)?(?:` + wording + ` (?:` + shows + `|saying |reading )?)?` + list + `(?: ` + wording + `)?` + shown)},
	{Text, pattern(`(?:(?P<in>heading) ` + list + `|` + list + ` (?P<in>heading))` + shown)},
	{Text, pattern(`(?P<in>.+?) ` + shows + `(?:` + wording + ` )?(?:` + list + `|(?P<texts>` + amount + `))`)},
}

var (
	leadPattern = lazyregexp.New(`(?i)^(?:` + lead + ` (?:that |if |whether |for )?)?(?:(?:i|you|we|the user|users) )?`)
	stillWord   = lazyregexp.New(`(?i)\b(?:still|remains?|stays?|persists?)\b`)
	notWord     = lazyregexp.New(`(?i)\b(?:no longer|no more|cannot|not|never|no|neither|\w+n['’]t)\b`)
	goneWord    = lazyregexp.New(`(?i)\b(?:disappear(?:s|ed)?|vanish(?:es)?|gone|hidden|removed|absent|close[sd]?|go(?:es)? away)\b`)
	copula      = lazyregexp.New(`(?i)\b(?:(?:is|are|am|be|been|becomes?|gets?|has been|have been) )+`)
	noise       = lazyregexp.New(`(?i)\b(?:there (?:is )?|(?:the|an?|any|` +
		`should|must|will|can|to|does|do|now|then|also|text|that|anymore|sees?) )`)
	// properName matches capitalised words inside a sentence, which people use for quotes.
	properName = lazyregexp.New(` \p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*`)
	numberWord = lazyregexp.New(`(?i)\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|once|twice)\b`)
	numerals   = []string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}
)

// Digits spells small numbers in digits: "twice" gives "2 times".
func Digits(words string) string {
	return numberWord.ReplaceAllStringFunc(words, func(word string) string {
		word = strings.ToLower(word)
		if times := slices.Index([]string{"", "once", "twice"}, word); times > 0 {
			return strconv.Itoa(times) + " times"
		}
		return strconv.Itoa(slices.Index(numerals, word))
	})
}

// WithoutLead drops the "Verify that" from an expectation.
func WithoutLead(words string) string { return leadPattern.ReplaceAllString(words, "") }

// Mood is what the small words of an expectation say.
type Mood struct {
	Negations int
	Still     bool
}

// MoodOf reads words that are outside quotes.
func MoodOf(words string) Mood {
	return Mood{len(notWord.FindAllString(words, -1)) + len(goneWord.FindAllString(words, -1)), stillWord.MatchString(words)}
}

// simplify takes the mood and the small words out of an expectation.
func (l *literals) simplify(masked string) (string, Mood) {
	masked = WithoutLead(properName.ReplaceAllStringFunc(masked, func(name string) string {
		return " " + l.add(name[1:], name[1:])
	}))
	mood := MoodOf(masked)
	masked = stillWord.ReplaceAllStringFunc(masked, func(word string) string {
		if strings.EqualFold(word, "still") {
			return ""
		}
		return "is"
	})
	masked = goneWord.ReplaceAllString(notWord.ReplaceAllString(masked, ""), "shown")
	masked = spaced(strings.Fields(Digits(masked))...) + " "
	for range 2 { // "there should be" is "there is" only after the first round
		masked = noise.ReplaceAllStringFunc(copula.ReplaceAllString(masked, "is "), func(word string) string {
			if strings.EqualFold(word, "there ") {
				return word
			}
			return ""
		})
	}
	return strings.TrimSpace(masked), mood
}

// check reads an expectation. It takes only one of which it understands every word.
func (l *literals) check(masked string) (check Check, ok bool) {
	simple, mood := l.simplify(masked)
	if check, ok = l.fact(simple); !ok {
		ok = l.eachPlace(simple, func(before string, place Place, _ string) bool {
			check, ok = l.fact(before)
			ok = ok && (place == Place{} || check.In == Place{} && check.Kind.HasPlace())
			check.In = cmp.Or(check.In, place)
			return ok
		})
	}
	negated := mood.Negations == 1
	// `no "A" and "B"` can be read two ways, and `"A" or "B"` is not one fact.
	unclear := len(check.Texts) > 1 && check.Kind == Text && negated != strings.Contains(strings.ToLower(simple), "or ")
	check.Not, check.Still = check.Not != negated, check.Still || mood.Still
	return check, ok && mood.Negations < 2 && !unclear && (!negated || check.Kind.HasOpposite())
}

// HasPlace reports whether a check of the kind can be kept to a region of the page.
func (k Kind) HasPlace() bool {
	return slices.Contains([]Kind{Text, Typed, Order, Count, Change, Error, Message}, k)
}

// IsOnPage reports whether a check of the kind is about the content of the page that it is read on.
func (k Kind) IsOnPage() bool { return k == Text || k == Typed || k == Count || k == Exists }

// HasOpposite reports whether a check of the kind can be negated.
func (k Kind) HasOpposite() bool {
	return !slices.Contains([]Kind{Order, Count, Change, Sorted, Sum}, k)
}

func (l *literals) fact(simple string) (Check, bool) {
	if check, ok := l.listFact(simple); ok {
		return check, true
	}
	for _, candidate := range checkForms {
		if g, ok := match(candidate.form, simple); ok {
			if check, ok := l.fill(candidate.kind, simple, g); ok {
				return check, true
			}
		}
	}
	return Check{}, false
}

func (l *literals) fill(kind Kind, simple string, g groups) (Check, bool) {
	check, ok := Check{Kind: kind, Number: g["number"], Noun: strings.ToLower(g["noun"])}, true
	texts := g["texts"] + g["address"] + g["reversed"] + g["label"]
	check.Texts = l.in(texts)
	if check.Texts == nil && texts != "" {
		check.Texts = []string{texts}
	}
	if g["reversed"] != "" {
		slices.Reverse(check.Texts)
	}
	if g["in"] != "" {
		check.In, ok = l.place(g["in"])
	}
	if g["on"] != "" {
		check.On, ok = l.target(g["on"])
		ok = ok && (!check.On.Loose || !notAName.MatchString(check.On.Name))
	}
	check.Relation, check.Not = relationFor(strings.ToLower(g["relation"]))
	switch kind {
	case URL:
		// A quoted path with nothing about it is text to look for.
		quoted := g["address"] != "" && g["address"] == simple && l.restore(simple) != check.Texts[0]
		ok = g["address"] == "" || IsAddress(check.Texts[0]) && !quoted
		check.Texts[0] = portable(check.Texts[0])
	case Request:
		check.Noun, check.Texts[0] = strings.ToUpper(check.Noun), portable(check.Texts[0])
	case Value:
		ok = ok && (check.On.Role == "" || check.On.Role == "field" || check.On.Role == "slider")
	case Exists:
		if check.On.Role == ColumnHeader { // it need not be a control
			ok = ok && check.On.Name != "" && check.On.In.Name == ""
			check = Check{Kind: Text, Texts: []string{check.On.Name}, In: Place{Kind: "header"}}
		}
	case Change:
		check.Still = check.Relation == "is unchanged"
	default:
	}
	return check, ok
}

// relationFor gives the standard word for a relation, or for its opposite.
func relationFor(word string) (relation string, opposite bool) {
	for _, known := range []struct {
		stems, relation string
		opposite        bool
	}{
		{"contain include end", "contains", false},
		{"enabled", "disabled", true},
		{"unchecked", "checked", true},
		{"ticked selected", "checked", false},
		{"collapsed", "expanded", true},
		{"cleared", "empty", false},
		{"rise increase grow up", "rises", false},
		{"fall decrease drop down", "falls", false},
		{"unchanged", "is unchanged", false},
	} {
		for stem := range strings.FieldsSeq(known.stems) {
			if strings.HasPrefix(word, stem) || strings.HasSuffix(word, " "+stem) {
				return known.relation, known.opposite
			}
		}
	}
	return word, false
}
