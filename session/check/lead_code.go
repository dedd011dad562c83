package check

import (
	"strings"
	"unicode/utf16"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/session/journal"
)

var libraryScript = lazyregexp.New(`node_modules|/\.vite/deps/|(^|/)(vendors?|bower_components)[/.~-]|[.-]min\.js$`)

// scriptSource gives the innermost frame of a stack that is in the app's own code.
func (p *Pass) scriptSource(stack string) *journal.Source {
	for line := range strings.SplitSeq(stack, "\n") {
		at, ok := parseFrame(line)
		if !ok || !strings.HasPrefix(at.file, "http") {
			continue
		}
		if urlshape.Page(at.file) == urlshape.Page(p.Page.URL) { // an inline script
			html, _ := p.tab.Reader.Markup(p.ctx)
			return sourceAt(at, strings.Split(html, "\n"))
		}
		if !scriptFile.MatchString(pathOf(at.file)) {
			continue
		}
		script := p.inspector.sources.script(p.ctx, &p.tab.Reader, at.file)
		original, lines := script.original(at)
		if original == at {
			original.file, lines = strings.TrimPrefix(pathOf(at.file), "/"), script.Lines
		}
		original.function = script.functionAt(at)
		// A third party's script is not read.
		if script.Lines != nil && !libraryScript.MatchString(original.file) && !strings.Contains(at.file, "/node_modules/") {
			return sourceAt(original, lines)
		}
	}
	return nil
}

// sourceAt quotes the frame's line with its neighbours or, of a minified line, the part around its column.
func sourceAt(at frame, lines []string) *journal.Source {
	const before, after, widest = 4, 2, 200
	source := &journal.Source{File: at.file, Line: at.line, Column: at.column, Function: strings.TrimPrefix(at.function, anonymous)}
	line := lineOf(lines, at.line)
	if units := utf16.Encode([]rune(line)); len(units) > 2*widest {
		from := min(max(0, at.column-widest/2), len(units))
		source.First, source.Code = at.line, []string{"…" + string(utf16.Decode(units[from:min(len(units), from+widest)])) + "…"}
	} else if line != "" {
		source.First = max(1, at.line-before)
		for _, code := range lines[source.First-1 : min(len(lines), at.line+after)] {
			source.Code = append(source.Code, inert.Cut(strings.TrimRight(strings.ReplaceAll(code, "\t", "  "), " \r"), 2*widest))
		}
		for source.Code[len(source.Code)-1] == "" && source.First+len(source.Code)-1 > at.line {
			source.Code = source.Code[:len(source.Code)-1]
		}
	}
	return source
}
