package ui

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"charm.land/glamour/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

var (
	styleOrLink       = regexp.MustCompile(`\x1b\[[0-9;:]*m|\x1b\]8;[^\a\x1b]*(?:\a|\x1b\\)`)
	opensWithSeverity = regexp.MustCompile(`^(\d+\. )?([a-z]+) · `)

	protectSpan  = strings.NewReplacer("&", "&amp;")
	protectBlock = strings.NewReplacer(`\`, `\\`)
)

// typeset renders a report as lines that are wrapped at width cells.
func typeset(document report.Document, theme themes.Theme, width int) []string {
	source := strings.Join(inert.Lines(document.Markdown), "\n")
	renderer, err := glamour.NewTermRenderer(glamour.WithStyles(theme.Markdown()), glamour.WithWordWrap(width),
		glamour.WithInlineTableLinks(true), glamour.WithBaseURL(fileURL(document.Path)))
	var rendered string
	if err == nil {
		rendered, err = renderer.Render(protectCode(source))
	}
	if err != nil {
		rendered = ansi.Wrap(source, width, "")
	}
	lines := []string{""}
	for line := range strings.SplitSeq(strings.Trim(rendered, "\n"), "\n") {
		lines = append(lines, markSeverity(keepStyles(line), theme))
	}
	return lines
}

// fileURL is the base that makes a report's screenshots addresses to open.
func fileURL(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// markSeverity colours the severity that opens a line about a finding, which
// Markdown has no way to do: a badge under its heading, and a word in a list.
func markSeverity(line string, theme themes.Theme) string {
	match := opensWithSeverity.FindStringSubmatch(ansi.Strip(line))
	if match == nil || journal.Severity(match[2]).Rank() < 0 {
		return line
	}
	number, word := match[1], match[2]
	colour, rest := theme.Severity(journal.Severity(word)), ansi.TruncateLeft(line, len(number+word), "")
	if number == "" {
		return colour.Badge(word) + rest
	}
	return theme.Text.Paint(number) + colour.Bold(word) + rest
}

// protectCode escapes what glamour wrongly unescapes in code, where it would
// show "?a=1&copy=2" with a copyright sign and turn "&#27;" into ESC.
func protectCode(markdown string) string {
	source := []byte(markdown)
	var out strings.Builder
	copied := 0
	protect := func(code text.Segment, replacer *strings.Replacer) {
		out.WriteString(markdown[copied:code.Start] + replacer.Replace(markdown[code.Start:code.Stop]))
		copied = code.Stop
	}
	// The walk fails only if its function does.
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Text:
			if node.Parent().Kind() == ast.KindCodeSpan {
				protect(node.Segment, protectSpan)
			}
		case *ast.FencedCodeBlock:
			for i := range node.Lines().Len() {
				protect(node.Lines().At(i), protectBlock)
			}
		}
		return ast.WalkContinue, nil
	})
	return out.String() + markdown[copied:]
}

// keepStyles lets nothing through but text and its colours. A link keeps
// only its address as text, so that none can lead elsewhere than it says.
func keepStyles(line string) string {
	var out strings.Builder
	copied := 0
	for _, match := range styleOrLink.FindAllStringIndex(line, -1) {
		out.WriteString(inert.Printable(line[copied:match[0]]))
		if sequence := line[match[0]:match[1]]; sequence[1] == '[' {
			out.WriteString(sequence)
		}
		copied = match[1]
	}
	return out.String() + inert.Printable(line[copied:])
}
