package spec

import (
	"slices"
	"strings"
	"sync"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/verify"
	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
)

// filler holds the words that a requirement needs for its grammar alone.
const filler = `user visitor people person someone can may able should must shall will let allow want need there they them their me our
	app application site website webpage page screen also which has have feature requirement acceptance criteria following simple basic`

var fillers = sync.OnceValue(func() []string { return verify.Stems(filler) })

func cue(words string) *lazyregexp.Regexp { return lazyregexp.New(`(?i)\b(?:` + words + `)\b`) }

var (
	// limiting matches the words that turn or narrow a claim. No name on a page accounts for one.
	limiting = cue(`no|not|never|none|nobody|nothing|cannot|\w+n['’]t|only|if|unless|until|except|without|all|every|any|or|than|` +
		`future|planned|later|todo|roadmap|scope`)
	// doing matches the verbs that only an action can bear out, whatever a page is called.
	doing = cue(`(?:add|post|submit|edit|search|filter|sort|export|download|upload|mark|book|send|sign|log|cancel|reject|select|click|press)` +
		`(?:s|es|ed|ted|ing|ting)?|(?:creat|delet|remov|updat|chang|sav|renam|manag|validat|calculat|refus|shar|toggl)(?:e|es|ed|ing)|apply|buy|pay`)
	removing = cue(`(?:delet|remov)(?:e|es|ed|ing)|trash`)
	// lasting matches a claim that something stays as it is.
	lasting = cue(`still|stays?|remains?|persist\w*|keeps?|kept|surviv\w+|unchanged|cannot|not|never|reject\w*|refus\w+|prevent\w*`)
	// role matches who is said to be able to do something.
	role = lazyregexp.New(`(?i)^((?:[\pL-]+ ){1,3}?)(?:can|may|(?:should|must) be able to) (\pL+)`)
	// ofThings matches the verbs whose subject is no person.
	ofThings = cue(`be|show|display|list|contain|include|have`)
)

// topicsOf gives the stems by which a text is about something.
func topicsOf(texts ...string) []string {
	return slices.DeleteFunc(verify.Stems(limiting.ReplaceAllString(strings.Join(texts, " "), " ")), func(stem string) bool {
		return slices.Contains(fillers(), stem)
	})
}

// shared counts the topics of a that b has too.
func shared(a, b []string) (n int) {
	for _, stem := range slices.Compact(slices.Sorted(slices.Values(a))) {
		if slices.Contains(b, stem) {
			n++
		}
	}
	return n
}

// claim is a requirement, taken apart for matching.
type claim struct {
	// spelled is what it quotes, and rest its other words.
	spelled []string
	rest    string
	topics  []string
	// role is its subject, if that is more than any user and the run is signed in as nobody.
	role string
}

func claimOf(r Requirement, isSignedIn bool) claim {
	words := strings.TrimSpace(strings.TrimSuffix(r.lead, ":") + " " + r.Text)
	c := claim{topics: topicsOf(words)}
	c.spelled, c.rest = script.Literals(strings.ReplaceAll(words, "§", "section")) // which stands for a literal in rest
	// What a stranger can do, an employer or a customer can.
	if found := role.FindStringSubmatch(c.rest); found != nil && !isSignedIn && len(topicsOf(found[1])) > 0 &&
		!limiting.MatchString(found[1]) && !ofThings.MatchString(found[2]) {
		c.role, c.rest = found[1], strings.TrimPrefix(c.rest, found[1])
	}
	return c
}

// names reports whether the claim has all the words of a name.
func (c claim) names(name string) bool {
	topics := topicsOf(name)
	return len(topics) > 0 && !slices.ContainsFunc(topics, func(stem string) bool { return !slices.Contains(c.topics, stem) })
}

// lacks lists the claim's words that a test does not account for. That one bears out what its cues
// match, has used or checked the names, and takes place among the words of its setting.
func (c claim) lacks(cues []*lazyregexp.Regexp, names, setting []string) (lacking []string) {
	rest := c.rest
	for _, each := range cues {
		rest = each.ReplaceAllString(rest, " ")
	}
	for _, literal := range c.spelled {
		if !slices.ContainsFunc(slices.Concat(names, setting), func(name string) bool { return fact.Same(strings.TrimRight(name, " *"), literal) }) {
			lacking = append(lacking, literal)
		}
	}
	known := topicsOf(slices.Concat(names, setting)...)
	for _, word := range strings.Fields(rest) {
		word = strings.Trim(word, `.,;:!?()§`)
		isUnknown := slices.ContainsFunc(topicsOf(word), func(stem string) bool { return !slices.Contains(known, stem) })
		if isUnknown || limiting.MatchString(word) || doing.MatchString(word) {
			lacking = append(lacking, word)
		}
	}
	return lacking
}

// textsOf lists what a check looks for by name.
func textsOf(check script.Check) []string {
	return slices.DeleteFunc(append(slices.Clone(check.Texts), check.On.Name), func(text string) bool { return text == "" })
}
