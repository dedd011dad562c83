package redact

import (
	"regexp"
	"strings"
)

// assignment matches name=value, name: value and their quoted forms. Code has spaces around its sign, and is left alone.
var assignment = regexp.MustCompile(`([\w.-]+)(\\?["']?(?:=>?|: ?| => ?)\[?)(\\?"[^"\n]*"|'[^'\n]*'|(?i:bearer |basic )?[^\s,;&"')}\]]+)`)

// cookieHeader matches up to the end of the line or of the quotes around it.
var cookieHeader = regexp.MustCompile(`(?i)(cookie["']?[:=] ?["']?)[^"'\n]+`)

// Printed is Text for what a server has printed or answered. No check reads that again,
// so the value under a secret's name goes whatever it looks like.
func (r *Redactor) Printed(text string) string {
	text = cookieHeader.ReplaceAllString(r.Text(text), "${1}"+Mark)
	var out strings.Builder
	for {
		at := assignment.FindStringSubmatchIndex(text)
		if at == nil {
			return out.String() + text
		}
		name, value := text[at[2]:at[3]], text[at[6]:at[7]]
		out.WriteString(text[:at[6]])
		text = text[at[6]:] // the value may hold further names
		if isSecretName(strings.TrimRight(name, "0123456789")) || strings.EqualFold(name, "secret_key") {
			if !strings.HasPrefix(strings.TrimLeft(value, `\"'`), "{{") {
				out.WriteString(Mark)
				text = text[len(value):]
			}
		}
	}
}
