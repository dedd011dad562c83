package check

import (
	"cmp"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/source"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// serverCause gathers what the server has said of its fault.
func (p *Pass) serverCause(s *Suspicion, printed string) (cause journal.Cause) {
	answer := p.answerTo(s)
	for _, text := range []string{printed, answer} {
		if own, found := source.OwnFrame(text); found && cause.Source == nil {
			cause.Source = serverSource(own)
		}
	}
	if s.Symptom.Method != "" {
		cause.Call = s.Symptom.Method + " " + callPath(s.Symptom.URL)
	}
	const logLines, answerLines = 30, 12
	cause.ServerLog = excerpt(p.tab.Reader.Printed(source.WithoutLibraries(printed)), logLines/3, logLines*2/3)
	if !strings.HasPrefix(s.Title, errorPageLead) { // its evidence quotes the page
		cause.Response = excerpt(p.tab.Reader.Printed(source.WithoutLibraries(answer)), answerLines, 0)
	}
	return cause
}

// answerTo gives the text of the answer that the suspicion is about, or "".
func (p *Pass) answerTo(s *Suspicion) string {
	if strings.HasPrefix(s.Title, errorPageLead) {
		return p.Page.Text
	}
	if s.OfAddress && p.Page.Status == s.Symptom.Status && strings.HasPrefix(p.Page.URL, "http") {
		// Unlike the page's text, its markup keeps the lines of a <pre>, and is there if the browser shows a page of its own.
		if markup, _ := p.tab.Reader.Markup(p.ctx); !isMarkup.MatchString(markup) && markup != "" {
			return plainText(markup)
		}
		return p.Page.Text
	}
	replies, _ := p.tab.Replies(p.ctx)
	for _, reply := range slices.Backward(replies) {
		if pathOf(reply.URL) == pathOf(s.Symptom.URL) && s.Symptom.Kind != journal.RequestFails {
			return plainText(reply.Body)
		}
	}
	return ""
}

var (
	isMarkup   = lazyregexp.New(`^\s*<`)
	unseenPart = lazyregexp.New(`(?is)<head\b.*?</head>|<(script|style)\b.*?</(script|style)>|<!--.*?-->`)
	lineTag    = lazyregexp.New(`(?i)<(br|/?(p|div|li|tr|h\d|pre))\b[^>]*>`)
	otherTag   = lazyregexp.New(`<[^>]*>`)
)

// plainText makes an answer readable: markup loses its tags, and a traceback in JSON gets its lines back.
func plainText(body string) string {
	if isMarkup.MatchString(body) {
		body = otherTag.ReplaceAllString(lineTag.ReplaceAllString(unseenPart.ReplaceAllString(body, ""), "\n"), "")
		return strings.ReplaceAll(html.UnescapeString(body), "\u00a0", " ")
	}
	if strings.HasPrefix(body, "{") && strings.Contains(body, `\n`) {
		return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "", `\t`, "\t", `\"`, `"`, `\/`, "/").Replace(body)
	}
	return body
}

// serverSource has the frame's neighbours if its file is in the working folder, which a page cannot lead out of.
func serverSource(own source.Frame) *journal.Source {
	at := frame{function: own.Function, file: own.File, line: own.Line}
	if here, err := os.Getwd(); err == nil {
		own.File = strings.TrimPrefix(own.File, here+string(filepath.Separator))
	}
	if project, err := os.OpenRoot("."); err == nil {
		defer func() { _ = project.Close() }() // it was only read
		if name, lines := source.Locate(project.FS(), own); lines != nil {
			at.file = name
			return sourceAt(at, lines)
		}
	}
	found := sourceAt(at, nil)
	if own.Code != "" {
		found.First, found.Code = own.Line, []string{inert.Cut(own.Code, page.UsualLimits.Text)}
	}
	return found
}

// excerpt keeps so many of the first and the last lines that are not blank. The text must have been redacted, since lines are cut.
func excerpt(text string, first, last int) string {
	const widest = 400
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	if len(lines) > first+last+1 {
		lines = slices.Concat(lines[:first], []string{"…"}, lines[len(lines)-last:])
	}
	for i, line := range lines {
		lines[i] = inert.Cut(line, widest)
	}
	return strings.Join(lines, "\n")
}

// callPath is an address without its origin.
func callPath(address string) string {
	address, _, _ = strings.Cut(address, "#")
	_, query, hasQuery := strings.Cut(address, "?")
	if hasQuery {
		query = "?" + query
	}
	return cmp.Or(pathOf(address), "/") + query
}
