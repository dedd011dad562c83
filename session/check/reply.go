package check

import (
	"cmp"
	"encoding/json"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/page"
)

// reply is an answer that the page has read.
type reply struct {
	url string
	// text holds its strings and numbers, or all of it if it is no JSON.
	text    string
	numbers []float64
	// lists are its arrays of objects.
	lists [][]object
}

type object struct{ id, text string }

// replies gives the document's last few, the latest first. They cost a call, and are read only for what looks like a fault.
func (p *Pass) replies() (replies []reply) {
	if p.tab == nil {
		return nil
	}
	read, err := p.tab.Replies(p.ctx)
	p.noteError(p.ctx, p.check.name(), err)
	for _, each := range slices.Backward(read) {
		replies = append(replies, parseReply(each.URL, each.Body))
	}
	return replies
}

func parseReply(url, body string) reply {
	r := reply{url: url}
	var data any
	if json.Unmarshal([]byte(body), &data) == nil {
		r.text = r.take(data)
	} else {
		r.text = page.FoldPhrase(html.UnescapeString(body))
	}
	return r
}

// take notes a value's lists and numbers, and gives its text.
func (r *reply) take(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			r.numbers = append(r.numbers, number)
		}
		return page.FoldPhrase(value)
	case float64:
		r.numbers = append(r.numbers, value)
		return strconv.FormatFloat(value, 'f', -1, 64)
	case map[string]any:
		for _, field := range value {
			parts = append(parts, r.take(field))
		}
	case []any:
		var list []object
		for _, item := range value {
			parts = append(parts, r.take(item))
			if fields, isObject := item.(map[string]any); isObject {
				id := cmp.Or(new(reply).take(fields["id"]), new(reply).take(fields["_id"]), new(reply).take(fields["ID"]))
				list = append(list, object{id, parts[len(parts)-1]})
			}
		}
		r.lists = append(r.lists, list)
	}
	return strings.Join(parts, "\n")
}

// names reports whether a text has each word of a title, which a page may have joined from several fields.
func names(text, title string) bool {
	words := page.Words(strings.TrimSuffix(title, "…"))
	return len(words) > 0 && all(words, func(word string) bool { return strings.Contains(text, word) })
}

func (r reply) holds(list page.List) bool {
	return len(list.Records) > 0 && all(titlesOf(list), func(title string) bool { return names(r.text, title) })
}

// mirrors reports whether it has just the list's records, in their order.
func (r reply) mirrors(list page.List) bool {
	return len(list.Records) > 0 && slices.ContainsFunc(r.lists, func(objects []object) bool {
		return slices.EqualFunc(objects, titlesOf(list), func(o object, title string) bool { return names(o.text, title) })
	})
}

// addOrigin names the call that brought a list, and says whether the page or the server is at fault, as far as the replies tell.
func (p *Pass) addOrigin(list page.List, r *Report) {
	replies := p.replies()
	i := slices.IndexFunc(replies, func(each reply) bool { return each.holds(list) })
	if i < 0 {
		return
	}
	from := replies[i]
	r.call = p.callTo(from.url)
	isSo := from.mirrors(list) && slices.Contains(pathsOf(p.lastAction().Reads), pathOf(from.url))
	if p.check.Kind == "number" {
		if r.Symptom == nil || !hasCurrency(r.Symptom.Text) { // a count may be in any answer by chance
			return
		}
		shown, _, _ := amountOf(r.Symptom.Text)
		isSo = slices.ContainsFunc(from.numbers, func(n float64) bool { return n == shown || n == math.Round(shown*100) })
	}
	call := shownPath(from.url)
	if isSo {
		r.Evidence += "\nThe page shows what " + call + " answered: the fault is in the server, or in that request."
	} else {
		r.Evidence += "\nThe fault is in the page, which has made this of the answer to " + call + "."
	}
}
