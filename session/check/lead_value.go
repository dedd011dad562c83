package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// traceValue gives a wrong value its label, and looks for it in what the server has sent.
func (p *Pass) traceValue(s *Suspicion) {
	value := cmp.Or(s.Cause.Value, &journal.Value{Text: s.Symptom.Text})
	if value.Label == "" && p.Shown() != nil {
		value.Label = labelIn(p.Shown(), value.Text)
	}
	s.Cause.Value = value
	replies, _ := p.tab.Replies(p.ctx)
	for _, reply := range slices.Backward(replies) {
		if value.Field = fieldOf(reply.Body, *value); value.Field != "" {
			s.Cause.Call = p.callTo(reply.URL)
			return
		}
	}
	switch markup, _ := p.tab.Reader.Markup(p.ctx); {
	case strings.Contains(plainText(markup), value.Text):
		s.Cause.Call, value.Field = http.MethodGet+" "+callPath(p.Page.URL), journal.InMarkup
	case s.Kind == "content" && len(replies) == 1: // a script has missed a field, and the answer shows which there are
		p.quoteReply(s, replies[0])
	}
}

// traceData is for a script that has stumbled over what it took for data. It quotes the answer to the action's call, if that made just one.
func (p *Pass) traceData(s *Suspicion) {
	reads := p.deed().Reads
	if len(reads) != 1 {
		return
	}
	replies, _ := p.tab.Replies(p.ctx)
	if n := len(replies); n > 0 && pathOf(replies[n-1].URL) == pathOf(reads[0]) {
		p.quoteReply(s, replies[n-1])
	}
}

// quoteReply shows which fields a JSON answer has.
func (p *Pass) quoteReply(s *Suspicion, reply browser.Reply) {
	var data any
	if s.Cause.Call = p.callTo(reply.URL); json.Unmarshal([]byte(reply.Body), &data) == nil {
		s.Cause.Response = excerpt(p.tab.Reader.Printed(outlineOf(data)), 1, 0)
	}
}

// outlineOf writes JSON with only the first item of each list.
func outlineOf(data any) string {
	var parts []string
	switch data := data.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(data)) {
			parts = append(parts, strconv.Quote(name)+": "+outlineOf(data[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		if len(data) > 0 {
			parts = []string{outlineOf(data[0]), "…"}[:min(len(data), 2)]
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		return strconv.Quote(data)
	}
	text, _ := json.Marshal(data) // it was read from JSON
	return string(text)
}

// callTo gives a call of the page's with its method, if that is known.
func (p *Pass) callTo(address string) string {
	for _, call := range p.tab.Served() {
		if method, served, _ := strings.Cut(call, " "); pathOf(served) == pathOf(address) {
			return method + " " + callPath(address)
		}
	}
	return callPath(address)
}

func labelIn(content *page.Content, text string) string {
	for _, value := range valuesOf(content) {
		if value.Text == text {
			return value.Label
		}
	}
	for _, list := range content.Lists {
		for _, record := range list.Records {
			if column := slices.Index(record.Cells, text); column >= 0 && list.Columns[column].Name != "" {
				return list.Columns[column].Name + " of " + record.Title
			}
		}
	}
	return ""
}

// fieldOf gives the path of the field in a JSON answer that the value comes from, or "". Any small
// number may be in an answer by chance, so that takes an amount of money, or a field that is named as the label is.
func fieldOf(body string, value journal.Value) (best string) {
	var data any
	if json.Unmarshal([]byte(body), &data) != nil {
		return ""
	}
	shown, isNumber := page.FirstNumber(value.Text)
	label := page.Words(page.Fold(value.Label))
	bestScore := 0
	eachField(data, "", func(path string, held any) {
		name := strings.ToLower(path[strings.LastIndex(path, ".")+1:])
		isNamed := slices.ContainsFunc(label, func(word string) bool { return len(word) > 2 && strings.Contains(name, word) })
		number, err := strconv.ParseFloat(fmt.Sprint(held), 64)
		isSame := isNumber && err == nil && (number == shown || hasCurrency(value.Text) && number == math.Round(shown*100))
		score := 0
		switch {
		case isSame && isNamed:
			score = 3
		case isSame && hasCurrency(value.Text) && shown != 0, held == value.Text:
			score = 2
		case !isNumber && isNamed && held == nil: // it makes NaN or "null"
			score = 1
		}
		if score > bestScore {
			best, bestScore = path, score
		}
	})
	return best
}

func eachField(data any, path string, visit func(path string, held any)) {
	switch data := data.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(data)) {
			eachField(data[name], strings.TrimPrefix(path+"."+name, "."), visit)
		}
	case []any:
		for i, item := range data {
			eachField(item, fmt.Sprintf("%s[%d]", path, i), visit)
		}
	default:
		visit(path, data)
	}
}
