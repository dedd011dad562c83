package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// written gives the name that the map has for the last match of a pattern's group, up to a little past the frame's place.
func (s *script) written(at frame, pattern string, past int) (name string) {
	if s.Map == nil {
		return ""
	}
	defer func() { _ = recover() }() // as in original
	units := utf16.Encode([]rune(lineOf(s.Lines, at.line)))
	code := string(utf16.Decode(units[:min(len(units), max(0, at.column+past))]))
	matches := regexp.MustCompile(pattern).FindAllStringSubmatchIndex(code, -1)
	if len(matches) == 0 {
		return ""
	}
	groups := matches[len(matches)-1][2:]
	start := groups[slices.IndexFunc(groups, func(index int) bool { return index >= 0 })]
	_, name, _, _, _ = s.Map.Source(at.line, len(utf16.Encode([]rune(code[:start]))))
	return name
}

// functionAt is the frame's function as its author has called it, where the map knows.
func (s *script) functionAt(at frame) string {
	if !s.isMinified(at) {
		return at.function
	}
	name := `(` + regexp.QuoteMeta(at.function) + `)`
	return cmp.Or(s.written(at, `function\*? ?`+name+`\(|(?:^|[^\w$.])`+name+`=(?:async ?)?(?:function|\(|[\w$]+=>)`, 0), at.function)
}

// unminified is a message in which the code that the engine quotes has its author's names.
func (s *script) unminified(at frame, message string) string {
	const reach = 40
	parts := quotedCode.FindStringSubmatch(message)
	if parts == nil || !s.isMinified(at) {
		return message
	}
	// Properties keep their names, so only the first can have changed.
	first := identifier.FindString(parts[2])
	if first == "" || !strings.HasPrefix(parts[2], first) {
		return message
	}
	rest := parts[2][len(first):]
	next, _, _ := strings.Cut(rest, "(")
	name := s.written(at, `(?:^|[^\w$.])(`+regexp.QuoteMeta(first)+`)`+regexp.QuoteMeta(next)+`(?:$|[^\w$])`, min(reach, len(parts[2])))
	return strings.Replace(message, parts[0], parts[1]+cmp.Or(name, first)+rest+parts[3], 1)
}
