package inert

import (
	"regexp"
	"strings"
)

var (
	// markup matches a word that some renderer would not show as it is. Each goes into a code span:
	// that reads well as plain text, and GitHub makes links of addresses and mentions even when they are escaped.
	markup = regexp.MustCompile(`(?i)` + strings.Join([]string{
		`://|www\.|@|#\d|:[a-z+-][\w+-]*:`, // addresses, mentions, issue numbers and emoji names
		"[\\\\`*~[\\]]|^#|\\{#",            // escapes, emphasis, links and headings
		`(^|[^\pL\pN])_|_($|[^\pL\pN])`,    // an underscore inside a word is no emphasis
		`<[^\d=]|.<$|&#|&[a-z]\w`,          // tags and entities
		`\$($|[^\pL\d])|.\$\pL`,            // a dollar sign that could end a formula
	}, "|"))
	// blockMarker matches a first word that would open a list, a quote, a rule, a definition or a table.
	blockMarker = regexp.MustCompile(`^([-+=:|]+$|>)`)
	listNumber  = regexp.MustCompile(`^(\d+)([.)]( |$))`)
	// punctuated splits off the punctuation that a sentence puts around a word.
	punctuated = regexp.MustCompile(`^(["(]*)(.+?)([").,]*)$`)
)

// Markdown returns text as one line of Markdown that shows just that text, rendered
// or not. It may stand in a paragraph, a heading or a list item, but not in a table.
func Markdown(text string) string {
	var parts, code []string
	endCode := func() {
		if match := punctuated.FindStringSubmatch(strings.Join(code, " ")); match != nil {
			parts, code = append(parts, match[1]+Code(match[2])+match[3]), nil
		}
	}
	for i, word := range strings.Fields(Line(text)) {
		if markup.MatchString(word) || i == 0 && blockMarker.MatchString(word) {
			code = append(code, word)
			continue
		}
		endCode()
		parts = append(parts, word)
	}
	endCode()
	return listNumber.ReplaceAllString(strings.Join(parts, " "), `$1\$2`)
}

// Paragraphs returns text as Markdown with a paragraph for each of its lines.
func Paragraphs(text string) string {
	var paragraphs []string
	for _, line := range Lines(text) {
		if escaped := Markdown(line); escaped != "" {
			paragraphs = append(paragraphs, escaped)
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

// Code returns text as a code span, or nothing for blank text.
func Code(text string) string {
	text = Line(text)
	if text == "" {
		return ""
	}
	ticks := fence(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Block returns text as a fenced code block, which must start its own line.
func Block(language, text string) string {
	text = strings.Join(Lines(text), "\n")
	ticks := fence(text, 3)
	return ticks + language + "\n" + text + "\n" + ticks
}

// fence returns a run of backticks that is longer than any in text.
func fence(text string, atLeast int) string {
	run := 0
	for _, r := range text {
		if r != '`' {
			run = 0
			continue
		}
		run++
		atLeast = max(atLeast, run+1)
	}
	return strings.Repeat("`", atLeast)
}
