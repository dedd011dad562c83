package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
)

const (
	roleWord = `(?:column|table) ?head(?:er|ing)|button|link|tab|checkbox|check box|radio button|radio|switch|toggle|` +
		`option|(?:search )?suggestion|menu item|menuitem\w*|treeitem|slider|spinbutton|` +
		`(?:text |input )?field|input|text ?box|text ?area|search ?box|box|` +
		`dropdown|drop-down|combobox|clickable|draggable|pane|canvas|file|element`
	placeWord = `row|item|card|entry|list|table|dialog|modal|popup|heading|` +
		`header|footer|navigation|nav|sidebar|form|section|panel|area|column`
	preposition = `in|inside|within|on|under|for|of|from|next to|beside`
)

var (
	ordinals = []string{"last", "", "first", "second", "third", "fourth", "fifth"}

	targetPattern = pattern(`(?:(?:on|over) )?(?:the |an? )?(?:(?P<ordinal>last|first|second|third|fourth|fifth) )?` +
		`(?:(?P<role>` + roleWord + `)(?: with icon (?P<icon>§)|(?: named| called| labell?ed)? (?P<name>§))?|` +
		`(?P<name>§|[^\x{F0000}-\x{FFFFD}#]+?)(?: (?P<role>` + roleWord + `))?)(?: #(?P<nth>[1-9]\d{0,3}|last))?`)
	placePattern = pattern(`(?:the |an? |my |your )?(?:(?P<page>(?:home |start |current )?page|screen|app|site|view|it|(?:search )?results)|` +
		`(?P<kind>` + placeWord + `)(?:(?: for| of| with| named| called|(?P<containing> containing))? (?P<name>§))?|` +
		`(?P<name>§|\pL+(?: \pL+)??)(?: (?P<kind>` + placeWord + `)| page)?)`)
	prepositions = lazyregexp.New(`(?i) (?:` + preposition + `) `)
	// notAName matches words that qualify a place in a way that no name would keep.
	notAName = lazyregexp.New(`(?i)\b(?:first|second|third|last|top|bottom|same|each|every|` +
		`all|both|any|only|order|red|green|blue|yellow|bold|is|not?|and|or|` + preposition + `)\b`)
)

var rolePattern = pattern(roleWord)

// IsRole reports whether a script can name a control by the word.
func IsRole(word string) bool { return rolePattern.MatchString(word) }

// ReadPlace reads words such as "the cart" or `the row "Milk"`.
func ReadPlace(words string) (Place, bool) {
	var l literals
	return l.place(l.mask(words))
}

func roleFor(word string) string {
	word = strings.ToLower(word)
	if strings.Contains(word, "head") {
		return ColumnHeader
	}
	switch word {
	case "check box", "toggle":
		return "checkbox"
	case "suggestion", "search suggestion":
		return "option"
	case "radio button":
		return "radio"
	case "menu item":
		return "menuitem"
	case "text field", "input field", "input", "textbox", "text box", "textarea", "text area", "searchbox", "search box", "box",
		"dropdown", "drop-down", "combobox", "spinbutton":
		return "field"
	}
	return word
}

func placeKindFor(word string) string {
	word = strings.ToLower(word)
	switch word {
	case "item", "card", "entry":
		return "row"
	case "modal", "popup":
		return "dialog"
	case "nav":
		return "navigation"
	case "section", "panel", "area", "column":
		return ""
	}
	return word
}

// place reads "the row "Milk"", "the cart" or "the page", which is the zero Place.
func (l *literals) place(masked string) (Place, bool) {
	g, ok := match(placePattern, masked)
	place := Place{Kind: placeKindFor(g["kind"]), Name: l.plain(g["name"])}
	place.Containing = g["containing"] != "" && place.Kind == "row" && place.Name != ""
	qualified := notAName.MatchString(strings.TrimPrefix(strings.ToLower(g["name"]), "order "))
	return place, ok && !qualified && (place != Place{} || g["page"] != "")
}

// eachPlace tries read on the text before each ending that names a place.
func (l *literals) eachPlace(masked string, read func(before string, place Place, named string) bool) bool {
	return slices.ContainsFunc(prepositions.FindAllStringIndex(masked, -1), func(at []int) bool {
		place, ok := l.place(masked[at[1]:])
		return ok && read(masked[:at[0]], place, masked[at[1]:])
	})
}

// target reads `the "Delete" button in the row "Milk"`.
func (l *literals) target(masked string) (target Target, ok bool) {
	placed := l.eachPlace(masked, func(before string, place Place, named string) bool {
		target, ok = l.bareTarget(before)
		target.In = place
		// In `Add to cart` and `Sign in now`, the small word is part of the name.
		return ok && (!target.Loose || place.Kind != "" || marks.MatchString(named))
	})
	if placed {
		return target, true
	}
	return l.bareTarget(masked)
}

func (l *literals) bareTarget(masked string) (Target, bool) {
	g, ok := match(targetPattern, masked)
	target := Target{Role: roleFor(g["role"]), Name: l.plain(g["name"]), Icon: l.plain(g["icon"])}
	target.Loose = g["name"] != "" && !marks.MatchString(g["name"])
	if nth := strings.ToLower(cmp.Or(g["nth"], g["ordinal"])); slices.Contains(ordinals, nth) {
		target.Nth = slices.Index(ordinals, nth) - 1
	} else {
		target.Nth, _ = strconv.Atoi(nth) // the pattern admits only digits
	}
	return target, ok && target.Role+target.Name != ""
}
