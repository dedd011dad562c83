// Package inert keeps text from a page, a model or a user as text, whether it
// goes to a terminal, into Markdown or into a shell command.
package inert

import (
	"strings"
	"unicode"
)

// Line returns text as one line that is safe to print. Each run of white space
// becomes one space.
func Line(text string) string {
	return strings.Join(strings.Fields(strings.Map(printable, text)), " ")
}

// Lines splits text into lines that are safe to print. It keeps indentation and
// drops blank lines at either end.
func Lines(text string) []string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", "    ").Replace(text)
	text = strings.Trim(strings.Map(printable, text), "\n")
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// printable shows a control character as U+FFFD rather than dropping it, so
// that the reader sees that something was there.
func printable(r rune) rune {
	switch {
	case r == '\n':
		return r
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsControl(r):
		return unicode.ReplacementChar
	case unicode.Is(unicode.Bidi_Control, r):
		return -1
	}
	return r
}

// ShellWord quotes text as one argument for a POSIX shell.
func ShellWord(text string) string {
	return "'" + strings.ReplaceAll(Line(text), "'", `'\''`) + "'"
}
