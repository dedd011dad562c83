package agent

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/page"
)

// Lengths, in characters, beyond which a string from the page is cut.
const (
	maxName   = 80
	maxURL    = 120
	maxDetail = 200
)

// markup is what could close the fence around the page, or a turn of the chat.
var markup = regexp.MustCompile(`(?i)<(\s*/?\s*(?:page|output|think|start_of_turn|end_of_turn)\b|[|｜])`)

// plain makes a string from the page one harmless line of at most limit characters.
func plain(text string, limit int) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	return Inert(inert.Cut(text, limit))
}

func quote(text string, limit int) string {
	return `"` + strings.ReplaceAll(plain(text, limit), `"`, `\"`) + `"`
}

// keywords are the words of text that say something, with plurals made singular.
func keywords(text string) map[string]bool {
	found := map[string]bool{}
	for _, word := range page.Words(text) {
		switch word {
		case "a", "an", "the", "to", "of", "in", "on", "at", "and", "or", "for",
			"with", "is", "it", "as", "by", "that", "this", "then", "from", "s":
		default:
			found[singular(word)] = true
		}
	}
	return found
}

func singular(word string) string { return strings.TrimSuffix(word, "s") }

// mentions reports whether text holds the words of phrase, in a row.
func mentions(text, phrase string) bool {
	wanted := strings.Join(page.Words(phrase), " ")
	return wanted != "" && strings.Contains(" "+strings.Join(page.Words(text), " ")+" ", " "+wanted+" ")
}

// relevance scores texts by the task's keywords. Each keyword is worth 1, shared
// among the texts that hold it, so one row's name outweighs every row's "Edit".
func relevance(task string, texts []string) []float64 {
	wanted := keywords(task)
	holders := map[string][]int{}
	for i := 0; i < len(texts) && len(wanted) > 0; i++ {
		for _, word := range page.Words(texts[i]) {
			word = singular(word)
			if known := holders[word]; wanted[word] && (len(known) == 0 || known[len(known)-1] != i) {
				holders[word] = append(known, i)
			}
		}
	}
	scores := make([]float64, len(texts))
	for _, word := range slices.Sorted(maps.Keys(holders)) {
		for _, i := range holders[word] {
			scores[i] += 1 / float64(len(holders[word]))
		}
	}
	return scores
}

// speaksOf reports whether the text has any of the task's keywords.
func speaksOf(task, text string) bool { return relevance(task, []string{text})[0] > 0 }
