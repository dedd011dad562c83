package form

import (
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
)

// wants is what is known of the values that a field takes.
type wants struct {
	kind                 kind
	minLength, maxLength int
	// min and max are numbers or dates.
	min, max string
	// example is a value that the form itself has suggested, or one made to its format.
	example        string
	prefix, suffix string
	// alphabet is a regular expression for the characters that may not appear.
	alphabet    string
	needsSymbol bool
	isPast      bool
	hasCalendar bool
	// isNumeric is set once the form has asked for digits.
	isNumeric    bool
	timesRefused int
}

func wantsOf(field page.Control) wants {
	facts := field.Facts
	w := wants{kind: kindOf(field), minLength: facts.MinLength, maxLength: facts.MaxLength, min: facts.Min, max: facts.Max}
	if (field.Type == "text" || field.Type == "tel") && facts.Segments == 0 {
		if mask := wholeMask.FindString(facts.Placeholder); mask != "" {
			w.example = fillMask(mask)
		}
		w.readFormat(field.Name + " " + facts.Help)
	}
	w.readLength(facts.Help)
	return w
}

const (
	amount = `[$€£]?(-?\d[\d,]*(?:\.\d+)?)`
	units  = `[ -]?(?:char|letter|digit|symbol|zeichen|caract)`
	// token is a quoted phrase, or a word with whatever groups of digits follow it.
	token = `(?:["'“‘]([^"'”’]+)["'”’]|(\(?[^\s()]+\)?(?: [\dX#][\dX#-]+)*))`
)

var (
	lengthRange = lazyregexp.New(`(?i)(\d+) ?(?:and|to|-|–) ?(\d+)` + units)
	lengthLimit = lazyregexp.New(`(?i)(\d+)\+?(?: or (?:more|fewer|less))?` + units)
	numberRange = lazyregexp.New(`(?i)(?:between|from) ` + amount + ` (?:and|to) ` + amount)
	numberLimit = lazyregexp.New(`(?i)(at least|at most|(?:no|not|cannot|can't)(?: be)? (?:more|greater|less) than|(?:greater|` +
		`more|less|fewer) than(?: or equal to)?|over|above|under|below|exceed|up to|min\w*|max\w*)[^\d.]{0,24}?` + amount)
	saysMost = lazyregexp.New(`(?i)at most|(no|not|cannot|can't)( be)? (more|longer|greater) than|exceed|up to|` +
		`\bmax|or (fewer|less)|too long|(be|use) (under|below|(less|fewer|shorter) than)|^(under|below|less than|fewer than)`)
	saysLeast = lazyregexp.New(`(?i)at least|\bmin|or more|too short|(more|longer) than|\d\+|mindestens|au moins|al menos`)
	isStrict  = lazyregexp.New(`(?i)^((greater|more|less|fewer) than|over|above|under|below)$`)

	givesFormat  = lazyregexp.New(`(?i)(?:format(?:ted)?|pattern|the form)(?: of| as| is| like| must be| should be)?:? ` + token)
	givesExample = lazyregexp.New(`(?i)(?:e\.g\.,?|for example,?|example:|such as|\blike|one of:?) ` + token)
	givesPrefix  = lazyregexp.New(`(?i)(?:start|begin)s? with ` + token)
	givesSuffix  = lazyregexp.New(`(?i)ends? (?:with|in) ` + token)
	givesDomain  = lazyregexp.New(`(?:^|[ "'])(@[\w-]+(?:\.[\w-]+)+)`)
	dateMask     = lazyregexp.New(`(?i)\b(?:yyyy|yy|mm|dd|hh)(?:[-/.: ](?:yyyy|yy|mm|dd|hh|ss))+\b`)
	wholeMask    = lazyregexp.New(`^(?:` + dateMask.String() + `|[(+]?[X#09]{2,}[X#09() ./-]*)$`)

	onlyDigits = lazyregexp.New(`(?i)only (contain )?(digits|numbers)\W*$|(digits|numbers) only|` +
		`\d[ -]digits?|be (a |an )?(valid |whole |positive )?(numeric|number|integer)|enter a (valid |whole )?number`)
	onlyLetters = lazyregexp.New(`(?i)only.*(letters|alpha)|(letters|` +
		`alpha\w*).* only|alphanumeric|(no|not contain|not include) (spaces|special)`)
	saysTaken  = lazyregexp.New(`(?i)already|taken|in use|unique|exists|duplicate`)
	saysSymbol = lazyregexp.New(`(?i)special char|symbol|punctuation`)
	saysPast   = lazyregexp.New(`(?i)must be in the past|(not|n't) be in the future|years old|\b18\b`)
	saysKind   = lazyregexp.New(`(?i)valid (email|e-mail|url|phone|date)`)
)

var kindsByWord = map[string]kind{"email": email, "e-mail": email, "url": webLink, "phone": phone, "date": date}

// read takes in an error message about the field, and reports whether it told anything new.
func (w *wants) read(message string) bool {
	before := *w
	if said := saysKind.FindStringSubmatch(message); said != nil {
		w.kind = kindsByWord[strings.ToLower(said[1])]
	}
	if !w.readLength(message) && w.kind != password && w.kind != date {
		w.readRange(message)
	}
	w.readFormat(message)
	switch {
	case w.kind == password:
		w.needsSymbol = w.needsSymbol || saysSymbol.MatchString(message)
	case w.kind == date:
		w.isPast = w.isPast || saysPast.MatchString(message)
	case onlyLetters.MatchString(message) && strings.Contains(strings.ToLower(message), "uppercase"):
		w.alphabet = `[^A-Z]`
	case onlyLetters.MatchString(message):
		w.alphabet = `[^a-z]`
	case onlyDigits.MatchString(message):
		w.kind, w.isNumeric = number, true
	}
	if saysTaken.MatchString(message) {
		w.timesRefused++
	}
	return *w != before
}

func (w *wants) readLength(message string) bool {
	if both := lengthRange.FindStringSubmatch(message); both != nil {
		w.minLength, _ = strconv.Atoi(both[1])
		w.maxLength, _ = strconv.Atoi(both[2])
		return true
	}
	limit := lengthLimit.FindStringSubmatch(message)
	if limit == nil {
		return false
	}
	switch n, _ := strconv.Atoi(limit[1]); {
	case saysMost.MatchString(message):
		w.maxLength = max(1, n-1) // which also suits "fewer than"
	case saysLeast.MatchString(message):
		w.minLength = max(w.minLength, n+strings.Count(strings.ToLower(message), " than "))
	case w.kind != password:
		w.minLength, w.maxLength = n, n
	}
	return true
}

func (w *wants) readRange(message string) {
	plain := func(written string) string {
		n, _ := page.FirstNumber(written) // the patterns admit only numbers
		return formatNumber(n)
	}
	if both := numberRange.FindStringSubmatch(message); both != nil {
		w.kind, w.min, w.max = number, plain(both[1]), plain(both[2])
		return
	}
	limit := numberLimit.FindStringSubmatch(message)
	if limit == nil {
		return
	}
	n, _ := page.FirstNumber(limit[2])
	margin := 0.0
	if isStrict.MatchString(limit[1]) {
		margin = 1
	}
	w.kind = number
	if saysMost.MatchString(limit[1]) {
		w.max = formatNumber(n - margin)
	} else {
		w.min = formatNumber(n + margin)
	}
}

func (w *wants) readFormat(message string) {
	given := func(phrase *lazyregexp.Regexp) string {
		match := phrase.FindStringSubmatch(message)
		if match == nil {
			return ""
		}
		word := strings.TrimRight(match[1]+match[2], ".,;")
		if !strings.Contains(word, "(") {
			word = strings.TrimSuffix(word, ")")
		}
		return word
	}
	switch format, example := given(givesFormat), given(givesExample); {
	case dateMask.MatchString(message):
		w.example = fillMask(dateMask.FindString(message))
	case example != "" && !isMask(example):
		w.example = example
	case example != "":
		w.example = fillMask(example)
	case format != strings.ToLower(format) || strings.ContainsAny(format, "0123456789#@") || isMask(format): // not "format is invalid"
		w.example = fillMask(format)
	}
	// "A letter" and "an uppercase letter" describe a start; they are not one.
	if prefix := given(givesPrefix); len(prefix) > 2 || prefix != strings.ToLower(prefix) || strings.ContainsAny(prefix, "#+@/0") {
		w.prefix = prefix
	}
	if domain := givesDomain.FindStringSubmatch(message); domain != nil {
		w.suffix = domain[1]
	} else if suffix := given(givesSuffix); len(suffix) > 2 {
		w.suffix = suffix
	}
}

var (
	maskRun   = lazyregexp.New(`(?i)\b(x{2,}|n{2,})\b|#+`)
	letterRun = lazyregexp.New(`\bL{2,}\b`)
)

func isMask(text string) bool { return maskRun.MatchString(text) }

// fillMask makes a value to a format such as DD/MM/YYYY or INV-####. One such as ABC-123 is a value already.
func fillMask(mask string) string {
	if dateMask.MatchString(mask) {
		return strings.NewReplacer("HH:MM", "10:30", "YYYY", "2030", "YY",
			"30", "MM", "06", "DD", "15", "SS", "00").Replace(strings.ToUpper(mask))
	}
	// Beside digits, X stands for a letter.
	hasDigits := strings.ContainsAny(mask, "#09N")
	mask = letterRun.ReplaceAllStringFunc(mask, func(run string) string { return strings.Repeat("A", len(run)) })
	return maskRun.ReplaceAllStringFunc(mask, func(run string) string {
		if hasDigits && run[0] == 'X' {
			return run
		}
		return strings.Repeat("2", len(run))
	})
}
