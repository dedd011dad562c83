package spec

import (
	"context"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/verify"
	"github.com/peruse/peruse/page"
)

// sentencesAtOnce is how many the model sorts in one call.
const sentencesAtOnce = 12

// FromProse gives the requirements in a document's prose: those that the model picks out, and those that have a script.
// A sentence that no model has read is one too, unless the document has a list. unread counts those that are left out.
func (c Checker) FromProse(ctx context.Context, d Document) (found []Requirement, unread int) {
	decided := c.Scripts.decided()
	for sentences := range slices.Chunk(d.prose, sentencesAtOnce) {
		picked, isRead := c.Advisor.pick(ctx, sentences)
		for i, sentence := range sentences {
			var parts []string
			switch {
			case slices.Contains(picked, i):
				parts = c.Advisor.split(ctx, sentence.Text)
			case !isRead && len(d.Items) == 0:
				parts = []string{sentence.Text}
			case !isRead:
				unread++
			}
			for _, text := range decided {
				if isPartOf(text, sentence.Text) && !slices.Contains(parts, text) {
					parts = append(parts, text)
				}
			}
			for _, text := range parts {
				found = append(found, Requirement{Text: text, heading: sentence.heading, isReworded: text != sentence.Text})
			}
		}
	}
	if len(found)+len(d.Items) == 0 { // a model cannot make a spec ask for nothing
		return d.prose, 0
	}
	return found, unread
}

// isPartOf reports whether part is the sentence with words left out, of which none turns or narrows it.
func isPartOf(part, sentence string) bool {
	words, rest := page.Words(part), page.Words(sentence)
	for _, word := range words {
		i := slices.Index(rest, word)
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
	}
	return len(topicsOf(part)) > 0 && slices.Equal(limiting.FindAllString(page.Fold(part), -1), limiting.FindAllString(page.Fold(sentence), -1))
}

// isSplitOf reports whether the parts say what the sentence does, with nothing added and nothing lost.
func isSplitOf(parts []string, sentence string) bool {
	kept := verify.Stems(strings.Join(parts, " "))
	return !slices.ContainsFunc(parts, func(part string) bool { return !isPartOf(part, sentence) }) &&
		!slices.ContainsFunc(topicsOf(sentence), func(stem string) bool { return !slices.Contains(kept, stem) }) && len(parts) > 0
}
