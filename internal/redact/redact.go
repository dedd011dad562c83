// Package redact keeps secrets out of everything that peruse shows, saves or
// sends to a model. It finds the secrets that it has been told of, however a
// page spells them, and other tokens by their names, labels and shapes.
package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// Mark begins what stands for a token that has no name: REDACTED-1, REDACTED-2.
// The number tells tokens apart, so that two addresses stay two.
const Mark = "REDACTED"

// Limits that bound a long run's memory.
const (
	maxTokens     = 400
	maxRemembered = 50_000
)

// Redactor replaces secrets. The zero value is ready and finds tokens by name
// and shape alone; a nil one changes nothing. It is safe for concurrent use.
type Redactor struct {
	known atomic.Pointer[index]

	mu     sync.Mutex
	named  []secret
	tokens []secret
	// numbers holds the tokens met so far, and addresses the real form of each redacted one.
	numbers   map[string]int
	addresses map[string]string
	spared    map[string]bool
}

// Placeholder is what stands for the secret of that name, in outputs and in text to type.
func Placeholder(name string) string { return "{{" + name + "}}" }

var placeholder = regexp.MustCompile(`\{\{ ?([A-Za-z_]\w*) ?\}\}`)

// Piece is plain text, or else the name of a secret.
type Piece struct{ Text, Secret string }

// Split cuts text at its placeholders.
func Split(text string) (pieces []Piece) {
	from := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(text, -1) {
		if at[0] > from {
			pieces = append(pieces, Piece{Text: text[from:at[0]]})
		}
		pieces, from = append(pieces, Piece{Secret: text[at[2]:at[3]]}), at[1]
	}
	if from < len(text) {
		pieces = append(pieces, Piece{Text: text[from:]})
	}
	return pieces
}

// Expand puts the secrets in place of their placeholders, and reports whether
// there were any. Other text in braces stays.
func Expand(text string, secrets map[string]string) (expanded string, found bool) {
	expanded = placeholder.ReplaceAllStringFunc(text, func(match string) string {
		value, known := secrets[strings.Trim(match, "{ }")]
		if !known {
			return match
		}
		found = true
		return value
	})
	return expanded, found
}

// Add makes value a secret that shows as the placeholder of name.
func (r *Redactor) Add(name, value string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.named = append(r.named, spellings(value, Placeholder(name))...)
	r.reindex()
}

// AddToken makes value a secret without a name, such as a session's cookie.
// Of those that a long run goes through, only the first and the latest are kept.
func (r *Redactor) AddToken(value string) {
	if r == nil || strings.TrimSpace(value) == "" {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	token := newSecret(value, "")
	if !slices.ContainsFunc(r.tokens, func(s secret) bool { return s.text == token.text }) {
		if len(r.tokens) == maxTokens {
			r.tokens = slices.Delete(r.tokens, maxTokens/2, maxTokens/2+1)
		}
		r.tokens = append(r.tokens, token)
		r.reindex()
	}
}

func (r *Redactor) reindex() { r.known.Store(newIndex(slices.Concat(r.named, r.tokens))) }

// Idle reports that there is no secret, and that no token has been met.
func (r *Redactor) Idle() bool {
	if r == nil {
		return true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.known.Load() == nil && len(r.numbers) == 0
}

// span is a part of a text to replace. A token has no label.
type span struct {
	start, end int
	label      string
}

// Text returns text without its secrets and tokens. Doing it twice changes nothing more.
func (r *Redactor) Text(text string) string { return r.text(text, true) }

func (r *Redactor) text(text string, weakToo bool) string {
	if r == nil {
		return text
	}
	redacted := r.replace(text, r.spans(text, weakToo))
	if redacted != text && isAddress(text) {
		r.remember(redacted, text)
	}
	return redacted
}

// Known is Text for the user's own words, in which a token may be meant for
// the model: it replaces only the secrets that were added.
func (r *Redactor) Known(text string) string {
	if r == nil {
		return text
	}
	return r.replace(text, merged(r.known.Load().find(text, true)))
}

// Find lists the parts of text that Text would replace.
func (r *Redactor) Find(text string) []string {
	var found []string
	for _, s := range r.spans(text, true) {
		found = append(found, text[s.start:s.end])
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (r *Redactor) spans(text string, weakToo bool) []span {
	return merged(slices.Concat(r.known.Load().find(text, weakToo), findTokens(text), r.findLabelled(text)))
}

// merged joins spans that overlap, so that no part of either is left.
func merged(spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	joined := spans[:0]
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && s.start < joined[last].end {
			joined[last].end, joined[last].label = max(joined[last].end, s.end), cmp.Or(joined[last].label, s.label)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

func (r *Redactor) replace(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.label == "" {
			s.label = r.markFor(text[s.start:s.end])
		}
		out.WriteString(text[done:s.start])
		out.WriteString(s.label)
		done = s.end
	}
	return out.String() + text[done:]
}

func (r *Redactor) markFor(token string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.numbers == nil {
		r.numbers = map[string]int{}
	}
	if r.numbers[token] == 0 && len(r.numbers) < maxRemembered {
		r.numbers[strings.Clone(token)] = len(r.numbers) + 1
	}
	return Mark + "-" + strconv.Itoa(r.numbers[token])
}

func isAddress(text string) bool {
	return (strings.HasPrefix(text, "http") || strings.HasPrefix(text, "/")) && !strings.ContainsAny(text, " \n")
}

var escapedBraces = strings.NewReplacer("%7B", "{", "%7D", "}")

// HasMark reports whether a part of an address has been replaced.
func HasMark(address string) bool { return marks.MatchString(escapedBraces.Replace(address)) }

func (r *Redactor) remember(redacted, address string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.addresses == nil {
		r.addresses = map[string]string{}
	}
	if len(r.addresses) < maxRemembered {
		page, _, _ := strings.Cut(address, "#")
		redactedPage, _, _ := strings.Cut(redacted, "#")
		r.addresses[escapedBraces.Replace(redactedPage)] = page
		r.addresses[escapedBraces.Replace(redacted)] = address
	}
}

// Address undoes Text for an address that it has redacted, so that the page can
// be opened again. Any other comes back as it is: a placeholder that was moved
// into another address brings no secret with it.
func (r *Redactor) Address(redacted string) string {
	if r == nil {
		return redacted
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return cmp.Or(r.addresses[escapedBraces.Replace(redacted)], redacted)
}
