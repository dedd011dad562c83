package form

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/brianvoe/gofakeit/v7"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
)

// longestValue bounds what a page can make the explorer type.
const longestValue = 2000

var (
	endsPeriod = lazyregexp.New(`\b(end[se]?|to|until|return|due|bis|fin|hasta)\b|check[ -]?out|enddate`)
	isOfBirth  = lazyregexp.New(`birth|\bdob\b|bday`)
	isAge      = lazyregexp.New(`\bage\b`)
	isYear     = lazyregexp.New(`\byear\b`)
)

// valueFor returns a value that the field is likely to accept.
func (w wants) valueFor(field page.Control) string {
	var value string
	switch {
	case w.example != "":
		value = w.example
		if w.isPast || isOfBirth.MatchString(labelOf(field)) {
			value = strings.Replace(value, "2030", "1990", 1)
		}
	case w.kind == number && w.minLength <= 1:
		value = w.number(field)
	case strings.HasPrefix(string(w.kind), "2030-"), w.kind == kindsByType["time"]:
		value = w.moment(field)
		if field.Facts.Segments > 0 {
			value = page.DateAs(value, field.Facts.Placeholder)
		}
	default:
		value = w.text()
	}
	return w.matching(field.Facts.Pattern, value)
}

func (w wants) number(field page.Control) string {
	n := 2.0
	switch label := labelOf(field); {
	case isAge.MatchString(label):
		n = 30
	case isYear.MatchString(label):
		n = 2030
	}
	least, hasLeast := parseNumber(w.min)
	most, hasMost := parseNumber(w.max)
	n += float64(w.timesRefused)
	if hasMost {
		n = min(n, most)
	}
	if hasLeast {
		n = max(n, least)
	}
	// Steps count from the field's own minimum.
	if step, stepped := parseNumber(field.Facts.Step); stepped && step > 0 {
		const slack = 1e-9
		origin, _ := parseNumber(field.Facts.Min)
		n = origin + math.Ceil((n-origin)/step-slack)*step
		if hasMost && n > most+slack {
			n -= step
		}
	}
	return formatNumber(n)
}

func parseNumber(text string) (float64, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

func formatNumber(n float64) string {
	const places = 1e6
	return strconv.FormatFloat(math.Round(n*places)/places, 'f', -1, 64)
}

// moment is a date or time. Those of one type sort as text.
func (w wants) moment(field page.Control) string {
	value := string(w.kind)
	switch label := labelOf(field); {
	case w.isPast || isOfBirth.MatchString(label):
		value = strings.Replace(value, string(date), pastDate, 1)
	case endsPeriod.MatchString(label):
		value = strings.NewReplacer(string(date), laterDate, "10:30", "11:30").Replace(value)
	}
	return max(min(value, cmp.Or(w.max, value)), w.min)
}

func (w wants) text() string {
	body, ending, filler := string(w.kind), w.suffix, "x"
	switch w.kind {
	case email:
		var domain string
		body, domain, _ = strings.Cut(body, "@")
		if !strings.HasPrefix(ending, "@") {
			ending = "@" + cmp.Or(strings.TrimPrefix(ending, "."), domain)
			if strings.HasPrefix(w.suffix, ".") {
				ending = "@example" + w.suffix
			}
		}
	case number, phone:
		filler = "2"
	case password:
		if w.needsSymbol {
			ending = "!"
		}
	}
	if _, isNumeric := parseNumber(body); isNumeric {
		filler = "2"
	}
	if w.alphabet != "" {
		body = strings.ToLower(body)
		if strings.Contains(w.alphabet, "A") {
			body, filler = strings.ToUpper(body), "X"
		}
		body = regexp.MustCompile(w.alphabet).ReplaceAllString(body, "")
	}
	ending = strings.Repeat(filler, w.timesRefused) + ending
	body = w.prefix + strings.TrimPrefix(body, w.prefix)
	if w.kind == password && w.maxLength > 0 && len(body)+len(ending) > w.maxLength {
		body = "Sa1-mple" // all four classes of character come first
	}
	room := utf8.RuneCountInString(body + ending)
	body += strings.Repeat(filler, max(0, min(w.minLength, longestValue)-room))
	if runes := []rune(body); w.maxLength > 0 && room > w.maxLength {
		body = string(runes[:max(0, len(runes)-(room-w.maxLength))])
	}
	return body + ending
}

// matching returns value if it fits an HTML pattern, and else a value that does.
// A pattern that Go cannot read, such as one that looks ahead, leaves it as it is.
func (w wants) matching(pattern, value string) string {
	whole, err := regexp.Compile(`^(?:` + pattern + `)$`)
	if pattern == "" || err != nil || whole.MatchString(value) {
		return value
	}
	const attempts = 50
	faker := gofakeit.New(uint64(1 + w.timesRefused))
	for range attempts {
		made := faker.Regex(pattern)
		length := utf8.RuneCountInString(made)
		if whole.MatchString(made) && length >= max(1, w.minLength) && length <= cmp.Or(w.maxLength, longestValue) {
			return made
		}
	}
	return value
}
