package source

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/peruse/peruse/internal/lazyregexp"
)

const parameters = `(?:<[^<>]*>)?\((?:[^()]|\([^()]*\))*\)(?:\s*:[^=;{}()]+)?`

var (
	notCode = lazyregexp.New(`(?s:/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|\B'(?:[^'\\\n]|\\.)*'|(?m:(?:^|\s)//.*)`)
	// declared matches the head of a function or method, and of the statements that look like one.
	declared = lazyregexp.New(`([\w$]+)\s*\*?\s*` + parameters + `\s*$`)
	// assigned matches the head of a function that takes the name of its variable, property or JSX attribute.
	assigned = lazyregexp.New(`(?:\b(?:const|let|var)\s+([\w$]+)\s*(?::[^=]+)?=|([\w$.]+)\s*(?:=\{?|:))\s*(?:async\s*)?(?:function\s*)?` +
		`(?:` + parameters + `|[\w$]+)\s*$`)
)

// Enclosing names the function around a place in a script as the engine would, or gives "" for one without a name. A
// minifier may have inlined it, so only the source can tell. It goes by brackets, since the source may be TypeScript or JSX.
func Enclosing(lines []string, line, column int) string {
	if line < 1 || line > len(lines) {
		return ""
	}
	last := utf16.Encode([]rune(lines[line-1]))
	before := strings.Join(append(slices.Clone(lines[:line-1]), string(utf16.Decode(last[:min(max(column-1, 0), len(last))]))), "\n")
	code := notCode.ReplaceAllString(before, " ")
	// end is where the latest open bracket is, or the place itself.
	for i, depth, end := len(code)-1, 0, len(code); i >= 0; i-- {
		switch c := code[i]; {
		case strings.IndexByte(")]}", c) >= 0:
			depth++
		case strings.IndexByte("([{", c) >= 0 && depth > 0:
			depth--
		case depth > 0:
		case c == '{':
			if name, isFunction := headOf(code[:i]); isFunction {
				return name
			}
			end = i
		case c == '(' || c == '[':
			end = i
		case c == ';' || c == ',':
			end = -1
		case c == '>' && end > i && strings.HasSuffix(code[:i], "=") && !strings.Contains(strings.TrimSpace(code[i+1:end]), "\n"):
			name, _ := headOf(code[:i+1]) // an arrow without braces
			return name
		}
	}
	return ""
}

// headOf reads what stands before a function's body.
func headOf(code string) (name string, isFunction bool) {
	const longest = 600
	head, isArrow := strings.CutSuffix(strings.TrimSpace(code[max(0, len(code)-longest):]), "=>")
	if !isArrow {
		parts := declared.FindStringSubmatch(head)
		if parts == nil || slices.Contains([]string{"if", "for", "while", "switch", "catch", "with", "await"}, parts[1]) {
			return "", false
		} else if parts[1] != "function" {
			return parts[1], true
		}
	}
	if parts := assigned.FindStringSubmatch(head); parts != nil {
		name = cmp.Or(parts[1:]...)
	}
	return name, true
}
