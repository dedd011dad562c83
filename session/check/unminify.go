package check

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/peruse/peruse/internal/source"
)

// functionAt is the frame's function as its author has called it, where the map holds the source.
func (s *script) functionAt(at frame) string {
	original, lines := s.original(at)
	if !s.isMinified(at) || lineOf(lines, original.line) == "" {
		return at.function
	}
	return cmp.Or(source.Enclosing(lines, original.line, original.column), anonymous)
}

// unminified is a message in which the code that the engine quotes has its author's names.
func (s *script) unminified(at frame, message string) string {
	parts := quotedCode.FindStringSubmatch(message)
	if parts == nil || !s.isMinified(at) {
		return message
	}
	// Properties keep their names, and the engine's place is that of the last.
	properties := ""
	if dot := strings.Index(parts[2], "."); dot >= 0 {
		properties = parts[2][dot:]
	}
	original, lines := s.original(at)
	line := lineOf(lines, original.line)
	for _, match := range regexp.MustCompile(`[\w$]+`+regexp.QuoteMeta(strings.ToValidUTF8(properties, ""))).FindAllStringIndex(line, -1) {
		if len(utf16.Encode([]rune(line[:match[1]]))) >= original.column {
			return strings.Replace(message, parts[0], parts[1]+line[match[0]:match[1]]+parts[3], 1)
		}
	}
	return message
}
