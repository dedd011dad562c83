package verify

import (
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
)

// Families of words for one deed. A control named from another family than the verb does something else.
const (
	adding    = "add create new plus put post write compose insert + register signup"
	deleting  = "delete remove trash destroy discard bin clear empty × ✕ x"
	saving    = "save update store rename edit change modify"
	signingIn = "login signin sign log"
	searching = "search find filter look"
	finishing = "complete done finish mark toggle tick"
	ordering  = "buy order purchase pay checkout place"
	leaving   = "close cancel dismiss"
	exporting = "export download"
	sorting   = "sort"
	sending   = "submit send"
)

// Verbs that are served in other ways than by a control of their name.
const (
	// pointing verbs name a control by their object alone.
	pointing = "open go view visit navigate click press tap choose pick select switch expand collapse follow show browse use sort filter"
	filling  = "search filter find look type enter fill write input set change"
	setting  = "mark complete finish enable disable turn toggle set change " +
		"choose pick select sort filter switch accept check tick uncheck untick use"
	// committing words send a form or answer a dialog, whatever it is for.
	committing = "ok yes confirm submit save send apply continue next done go add create"
	// onward words lead to the next part of a flow.
	onward     = "next continue proceed confirm yes ok"
	smallWords = "a an the to of in on at and or for with is are be it its " +
		"as by that this then from s my your i you we into up out as called named"
)

var (
	wordPattern = lazyregexp.New(`[\p{Han}\p{Hiragana}\p{Katakana}+×✕]|[^\p{Han}\p{Hiragana}\p{Katakana}\s\pP\pS]+`)
	ending      = lazyregexp.New(`^(\pL{3,}?)(?:ing|ed|es|e|s)?$`)
	doubled     = lazyregexp.New(`(?:gg|pp|tt|mm|nn|rr|ll)$`)
)

// stemsOf gives the words of text that say something, without their endings.
func stemsOf(text string) (stems []string) {
	for _, word := range wordPattern.FindAllString(page.Fold(text), -1) {
		if slices.Contains(strings.Fields(smallWords), word) {
			continue
		}
		word = ending.ReplaceAllString(word, "$1")
		if doubled.MatchString(word) {
			word = word[:len(word)-1]
		}
		stems = append(stems, word)
	}
	return stems
}

// Stems gives the words of text that say something, without their endings.
func Stems(text string) []string { return stemsOf(text) }

func shares(a, b []string) bool {
	return slices.ContainsFunc(a, func(stem string) bool { return slices.Contains(b, stem) })
}

func inFamily(family string, stems ...string) bool { return shares(stemsOf(family), stems) }

func familiesOf(text string) (found []string) {
	stems := stemsOf(text)
	for _, family := range []string{adding, deleting, saving, signingIn,
		searching, finishing, ordering, leaving, exporting, sorting, sending} {
		if inFamily(family, stems...) {
			found = append(found, family)
		}
	}
	return found
}

// akin reports whether two names share a word, or words of one family.
func akin(a, b string) bool {
	return shares(stemsOf(a), stemsOf(b)) || shares(familiesOf(a), familiesOf(b))
}

func destroys(text string) bool { return shares(familiesOf(text), []string{deleting, leaving}) }

// conflicts reports whether b undoes or abandons where a does not, or the other way round.
func conflicts(a, b string) bool {
	return destroys(b) && !destroys(a) || destroys(a) && !destroys(b) && shares(familiesOf(b), []string{adding, saving, finishing, searching})
}
