package guard

import (
	"regexp"
	"slices"
	"strings"
)

var (
	camelHump = regexp.MustCompile(`(\p{Ll}|\d)(\p{Lu})`)
	wordRun   = regexp.MustCompile(`[\p{L}\d]+`)
)

// words splits a label or identifier into lower-case words: "user.getAll"
// gives user, get, all.
func words(text string) []string {
	return wordRun.FindAllString(strings.ToLower(camelHump.ReplaceAllString(text, "$1 $2")), -1)
}

// vocabulary matches whole words and phrases in a list of words.
type vocabulary struct{ pattern *regexp.Regexp }

func newVocabulary(alternatives ...string) vocabulary {
	return vocabulary{regexp.MustCompile(`(?:^| )(` + strings.Join(alternatives, "|") + `)(?: |$)`)}
}

// find returns the first entry that the words hold, or "".
func (v vocabulary) find(words []string) string {
	if match := v.pattern.FindStringSubmatch(strings.Join(words, " ")); match != nil {
		return match[1]
	}
	return ""
}

func (v vocabulary) has(words ...string) bool { return v.find(words) != "" }

func (v vocabulary) hasAll(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !v.has(words(name)...) })
}
