package source

import (
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
)

// Frame is one call in a traceback.
type Frame struct {
	File, Function string
	Line           int
	// Code is the line itself, where the traceback quotes it.
	Code string

	// start and end are its place in the text.
	start, end int
	isLibrary  bool
}

// dialect is how one language prints its calls.
type dialect struct {
	// frame has the groups file and line, and may have function and code.
	frame *lazyregexp.Regexp
	// library matches a frame's "function file" where the code is not the app's.
	library *lazyregexp.Regexp
	// origin, if set, stands before the calls that tell most, when a traceback has several runs of them.
	origin        string
	innermostLast bool
}

var (
	pythonLibrary = lazyregexp.New(`(site|dist)-packages|(?i)[/\\]lib(64)?[/\\]python[\d.]*[/\\]|python\d*\\lib\\`)
	goLibrary     = lazyregexp.New(`@v\d|/vendor/|(^| |/src/)(runtime|net|reflect|sync|database|encoding|html|text|internal/(poll|runtime))[/.]`)

	dialects = []dialect{
		{ // Python, and Werkzeug's page
			frame: lazyregexp.New(`File "(?P<file>[^"<\n]+)",\s+line (?P<line>\d+)(?:,\s+in (?P<function>\S+))?` +
				`(?:\n {4,}(?P<code>[^\s|].*)(?:\n +[~^]+)?)?`),
			library: pythonLibrary, innermostLast: true,
		},
		{ // Django's page
			frame:   lazyregexp.New(`(?P<file>\S+\.py),\s+line (?P<line>\d+),\s+in (?P<function>\S+)`),
			library: pythonLibrary, innermostLast: true,
		},
		{ // Node
			frame: lazyregexp.New(`\bat (?:async )?(?:(?P<function>(?:new )?[^\s(]+(?: \[as \w+\])?) \()?(?:file://)?` +
				`(?P<file>node:[\w/]+|(?:[^\s(]|\(\w+\))+\.(?:[cm]?[jt]sx?|vue|svelte)):(?P<line>\d+):\d+\)?`),
			library: lazyregexp.New(`node_modules|\bnode:| internal/`),
		},
		{ // Go
			frame:   lazyregexp.New(`(?P<function>[^\s(]+(?:\(\*?\w+\)[^\s(]+)?)\([^\n()]*\)\s+(?P<file>\S+\.go):(?P<line>\d+)(?: \+0x[\da-f]+)?`),
			library: goLibrary, origin: "panic(",
		},
		{ // Gin
			frame: lazyregexp.New(`(?P<file>\S+\.go):(?P<line>\d+) \(0x[\da-f]+\)(?:\s+(?P<function>\S+): (?P<code>.*))?`), library: goLibrary,
		},
		{ // Ruby
			frame:   lazyregexp.New(`(?P<function>\S+ \([\d.]+\w*\) )?(?P<file>[^\s"]+\.e?rb):(?P<line>\d+):in [\x60'](?P<name>[^'\n]+)'`),
			library: lazyregexp.New(`/gems/|/lib/ruby/|<internal:|\(\d+\.[\d.]+\w*\) `),
		},
		{ // PHP
			frame:   lazyregexp.New(`(?:\bin|#\d+|\bat) (?P<file>[^\s"]+\.php)(?: on line |[:(])(?P<line>\d+)(?:\):.*)?`),
			library: lazyregexp.New(`[/\\ ]vendor[/\\]`),
		},
		{ // Java, Kotlin and Scala
			frame: lazyregexp.New(`\bat (?:[\w.@]+/+)?(?P<function>[\w.$<>]+)\((?P<file>\w+\.(?:java|kt|scala|groovy)):(?P<line>\d+)\)(?: ~?\[\S*\])?`),
			library: lazyregexp.New(`^(javax?|jdk|sun|jakarta|kotlinx?|scala|reactor|com\.(sun|fasterxml|zaxxer|mysql|google)|` +
				`io\.(netty|undertow|vertx|quarkus|micronaut|ktor|micrometer)|` +
				`org\.(springframework|apache|hibernate|eclipse|jboss|glassfish|thymeleaf|postgresql|h2))\.`),
			origin: "Caused by:",
		},
		{ // .NET
			frame:   lazyregexp.New(`\bat (?P<function>[^\s(]+)\([^)\n]*\)\S* in (?P<file>[^\n]+?\.(?:cs|cshtml|razor|fs|vb)):line (?P<line>\d+)`),
			library: lazyregexp.New(`^(System|Microsoft)\.`),
		},
	}
)

func (d dialect) framesIn(text string) (frames []Frame) {
	pattern := d.frame
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		group := func(name string) string {
			if i := pattern.SubexpIndex(name); i >= 0 && at[2*i] >= 0 {
				return text[at[2*i]:at[2*i+1]]
			}
			return ""
		}
		frame := Frame{File: group("file"), Function: group("function"), Code: group("code"), start: at[0], end: at[1]}
		frame.Line, _ = strconv.Atoi(group("line")) // one too large for an int is no line of any file
		frame.isLibrary = d.library.MatchString(frame.Function + " " + frame.File)
		if name := group("name"); name != "" { // Rails puts a gem's name where others have the function
			frame.Function = name
		}
		frames = append(frames, frame)
	}
	return frames
}

// tracebackIn reads the text in the dialect that finds most frames in it.
func tracebackIn(text string) (best dialect, frames []Frame) {
	for _, d := range dialects {
		if found := d.framesIn(text); len(found) > len(frames) {
			best, frames = d, found
		}
	}
	return best, frames
}

// OwnFrame finds a traceback in the text, and gives its innermost call that is not a library's.
func OwnFrame(text string) (_ Frame, found bool) {
	d, frames := tracebackIn(text)
	frames = slices.DeleteFunc(frames, func(f Frame) bool { return f.isLibrary })
	if len(frames) == 0 {
		return Frame{}, false
	}
	if d.innermostLast {
		return frames[len(frames)-1], true
	}
	if origin := strings.LastIndex(text, d.origin); d.origin != "" {
		return frames[max(0, slices.IndexFunc(frames, func(f Frame) bool { return f.start > origin }))], true
	}
	return frames[0], true
}

// WithoutLibraries puts an ellipsis for each run of libraries' frames in a traceback, if it has a frame of the app's.
func WithoutLibraries(text string) string {
	d, frames := tracebackIn(text)
	if !slices.ContainsFunc(frames, func(f Frame) bool { return !f.isLibrary }) {
		return text
	}
	var short strings.Builder
	done := 0
	for _, frame := range frames {
		if !frame.isLibrary || d.origin != "" && strings.HasPrefix(text[frame.start:], d.origin) {
			continue
		}
		if between := text[done:frame.start]; done == 0 || strings.TrimSpace(between) != "" {
			short.WriteString(between + "…")
		}
		done = frame.end
	}
	return short.String() + text[done:]
}
