package form

import (
	"strings"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
)

// kind is what a field asks for. Its value is one that such a field usually accepts.
type kind string

const (
	anyText  kind = "Sample"
	prose    kind = "Sample text, written to try this form."
	query    kind = "a"
	email    kind = "tester@example.com"
	password kind = "Sample-pass-123"
	webLink  kind = "https://example.com/"
	phone    kind = "2025550123"
	number   kind = "2"
	date     kind = "2030-06-15"
)

const (
	pastDate  = "1990-06-15"
	laterDate = "2030-06-20"
)

var kindsByType = map[string]kind{
	"email": email, "password": password, "url": webLink, "tel": phone, "number": number, "range": number, "search": query,
	"color": "#3366cc", "date": date, "time": "10:30", "datetime-local": date + "T10:30", "month": "2030-06", "week": "2030-W24",
}

var kindsByLabel = []struct {
	label *lazyregexp.Regexp
	kind  kind
}{
	{lazyregexp.New(`search|filter|\bq\b`), query},
	{lazyregexp.New(`user ?name|login|slug|handle`), "sample"},
	{lazyregexp.New(`e-?mail`), email},
	{lazyregexp.New(`pass(word|wd|phrase)`), password},
	{lazyregexp.New(`phone|mobile|\btel\b`), phone},
	{lazyregexp.New(`\bur[li]s?\b|website|homepage`), webLink},
	{lazyregexp.New(`\bzip|post(al)?[ -]?code`), "10001"},
	// Payment services know this number as a test, and charge nobody.
	{lazyregexp.New(`card ?(number|no)|cc-number`), "4242424242424242"},
	{lazyregexp.New(`\bcv[cv]|cc-csc|security code`), "123"},
	{lazyregexp.New(`cc-exp|mm ?/ ?yy\b`), "12/30"},
	{lazyregexp.New(`\bdate\b|birth|\bdob\b|bday|deadline`), date},
	{lazyregexp.New(`\btime\b( [^z]|$)`), "10:30"},
	{lazyregexp.New(`\bip\b`), "192.0.2.1"},
	{lazyregexp.New(`one-time-code|\botp\b|verification code`), "123456"},
	{lazyregexp.New(`quantity|qty|amount|price|\bcount\b|\bage\b|\byear\b|` +
		`number|total|budget|percent|weight|height|width|guests|\brate\b`), number},
	{lazyregexp.New(`full ?name|your name|cc-name`), "Sample Tester"},
	{lazyregexp.New(`street|address`), "1 Sample Street"},
}

var (
	asksForDate = lazyregexp.New(`(?i)^((select|pick|choose|start|end)( a)? date|datum (aus)?wählen)$`)
	asksForTime = lazyregexp.New(`(?i)^(select|pick|choose|start|end)( a)? time$`)
)

// labelOf is all that names the field, in lower case.
func labelOf(field page.Control) string {
	return strings.ToLower(field.Name + " " + strings.ReplaceAll(field.Field, "_", " ") + " " + field.Facts.Autocomplete)
}

func kindOf(field page.Control) kind {
	if known, found := kindsByType[field.Type]; found {
		return known
	}
	switch format := field.Facts.Placeholder; {
	case field.Facts.Segments == 0:
	case format == "":
		return number
	case strings.Contains(format, "YYYY") && strings.Contains(format, "mm"):
		return kindsByType["datetime-local"]
	case strings.Contains(format, "mm"):
		return kindsByType["time"]
	default:
		return date
	}
	if field.Role == "spinbutton" && field.Editable() {
		return number
	}
	if field.Type == "textarea" || field.Type == "editable" {
		return prose
	}
	if !field.Editable() {
		return ""
	}
	if field.Facts.HasCalendar || strings.Contains(strings.ToLower(dateMask.FindString(field.Facts.Placeholder)), "dd") {
		return date
	}
	label := labelOf(field)
	for _, entry := range kindsByLabel {
		if entry.label.MatchString(label) {
			return entry.kind
		}
	}
	if asksForDate.MatchString(field.Facts.Placeholder) {
		return date
	}
	if asksForTime.MatchString(field.Facts.Placeholder) {
		return kindsByType["time"]
	}
	if known, found := kindsByType[field.Facts.InputMode]; found {
		return known
	}
	if field.Facts.InputMode == "numeric" || field.Facts.InputMode == "decimal" {
		return number
	}
	return anyText
}

// IsMadeUp reports whether a text holds a value that was made up here, and so is nobody's data.
func IsMadeUp(value string) bool {
	lower := strings.ToLower(value)
	return strings.Contains(lower, "sample") || strings.HasPrefix(lower, "tester") && strings.Contains(lower, "example.") ||
		guard.Marks.MatchString(lower)
}

// IsAnyText reports whether other text would serve the action as well.
func IsAnyText(action page.Action) bool {
	typed := kind(action.Text)
	return action.Kind == page.Type && (typed == anyText || typed == prose || typed == query)
}
