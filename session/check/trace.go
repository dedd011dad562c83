package check

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/source"
	"github.com/peruse/peruse/page"
)

// frame is a line of a stack. Lines and columns count from 1.
type frame struct {
	function, file string
	line, column   int
}

var framePattern = lazyregexp.New(`^at (?:(.*) \()?(\S*):(\d+):(\d+)\)?$`)

func parseFrame(text string) (frame, bool) {
	parts := framePattern.FindStringSubmatch(text)
	if parts == nil {
		return frame{}, false
	}
	line, _ := strconv.Atoi(parts[3])
	column, _ := strconv.Atoi(parts[4])
	return frame{parts[1], parts[2], line, column}, true
}

// trace is a stack as its authors would know it.
type trace struct {
	stack string
	// minified is set if the top frame's names are a minifier's.
	minified bool
	// code tells the top frame's place from others by what is written there, which
	// outlasts a build and edits elsewhere. It is "" if the script could not be read.
	code string
	// lead is the fixed start of a message to which the code there adds a value, or "".
	lead string
	// place and message are the top frame's and the error's as they are where the code runs as it was written. Both need a map.
	place, message string
}

func (s *sources) trace(ctx context.Context, reader source.Reader, event page.Event) trace {
	var traced trace
	lines := strings.Split(event.Stack, "\n")
	for i, line := range lines {
		at, ok := parseFrame(line)
		if file, _, _ := strings.Cut(at.file, "?"); !ok || !strings.HasPrefix(file, "http") || !scriptFile.MatchString(file) {
			continue
		}
		source := s.script(ctx, reader, at.file)
		original, written := source.original(at)
		if original != at {
			lines[i] = fmt.Sprintf("at %s (%s:%d:%d)", cmp.Or(at.function, anonymous), original.file, original.line, original.column)
		}
		if i > 0 {
			continue
		}
		traced.minified, traced.code, traced.lead = source.isMinified(at), source.codeAt(at), source.leadAt(at)
		if text := lineOf(written, original.line); text != "" {
			traced.code = baseName(original.file) + " " + compact(text)
			traced.place, traced.message = traced.code, source.unminified(at, event.Text)
			if function := source.functionAt(at); function != anonymous && !isMinifiedName(function) {
				traced.place = function + " " + baseName(original.file)
			}
		}
	}
	traced.stack = strings.Join(lines, "\n")
	return traced
}

// buildRoot matches what bundlers put before a source's path in the project.
var buildRoot = lazyregexp.New(`^(webpack://[^/]*/|turbopack:///\[project\]/|https?://[^/]+/)(\.{1,2}/)*`)

// original follows the map. It also gives the lines of the file that it leads to, where the map holds those.
func (s *script) original(at frame) (_ frame, lines []string) {
	if s.Map == nil {
		return at, nil
	}
	// The library does not check a map's indexes, and the map is the app's.
	mapped := at
	func() {
		defer func() { _ = recover() }()
		if file, _, line, column, ok := s.Map.Source(at.line, at.column-1); ok && file != "" {
			mapped = frame{at.function, inert.Printable(buildRoot.ReplaceAllString(file, "")), line, column + 1}
			lines = strings.Split(s.Map.SourceContent(file), "\n")
		}
	}()
	return mapped, lines
}

func lineOf(lines []string, number int) string {
	if number < 1 || number > len(lines) {
		return ""
	}
	return lines[number-1]
}

func compact(code string) string { return strings.Join(strings.Fields(code), "") }

func (s *script) isMinified(at frame) bool {
	const longestWritten = 300
	line := lineOf(s.Lines, at.line)
	return len(line) > longestWritten || strings.Contains(line, "){") &&
		!strings.Contains(line, ", ") && !strings.Contains(line, " = ") && len(s.Lines) <= 3
}

// lastingWord matches what a minifier leaves alone: the names of properties, and strings.
var lastingWord = lazyregexp.New(`\.[A-Za-z_]\w{2,}|["'][A-Za-z][A-Za-z #.-]{2,}["']`)

// codeAt is the frame's line or, in minified code, the few lasting words around its place in the statement.
func (s *script) codeAt(at frame) string {
	line := lineOf(s.Lines, at.line)
	if line == "" {
		return ""
	}
	if !s.isMinified(at) {
		return baseName(at.file) + " " + compact(line)
	}
	const reach, mostWords = 200, 2
	units := utf16.Encode([]rune(line))
	column := min(max(at.column-2, 0), len(units)) // with the dot before a property
	before, after := string(utf16.Decode(units[max(0, column-reach):column])),
		string(utf16.Decode(units[column:min(len(units), column+reach)]))
	before = before[strings.LastIndexAny(before, ";{}")+1:]
	if end := strings.IndexAny(after, ";{}"); end > 0 {
		after = after[:end]
	}
	earlier := lastingWord.FindAllString(before, -1)
	return "minified " + strings.Join(append(earlier[max(0, len(earlier)-mostWords):], lastingWord.FindAllString(after, mostWords)...), "")
}

// builtMessage matches the making of an error from a fixed text and a value.
var builtMessage = lazyregexp.New(`^(?:throw\s*)?(?:new\s+)?[\w$.]*\(\s*(?:"([^"]{4,})"\s*(?:\+|` +
	`\.concat)|'([^']{4,})'\s*(?:\+|\.concat)|\x60([^\x60$]{4,})\$\{)`)

func (s *script) leadAt(at frame) string {
	const reach = 300
	units := utf16.Encode([]rune(lineOf(s.Lines, at.line)))
	units = units[min(max(at.column-1, 0), len(units)):]
	if parts := builtMessage.FindStringSubmatch(string(utf16.Decode(units[:min(len(units), reach)]))); parts != nil {
		return cmp.Or(parts[1:]...)
	}
	return ""
}
