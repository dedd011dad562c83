package guard

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	// changeVerbs give an order when they begin a label or a name. A verb that is as often a page's name is not among them.
	changeVerbs = newVocabulary(
		"save|insert|append|put|patch|upsert|replace|merge|reorder|duplicate|clone|increment|decrement|toggle|mark|resend|retry|reopen|restore|undo",
		"delete|remove|destroy|clear|purge|drop|flush|empty|cancel|revoke|enable|disable|activate|suspend|approve|reject|accept|decline|dismiss|resolve",
		"publish|subscribe|(un)?(lock|follow|like|star|pin|mute)|un(subscribe|block|archive|assign)|(up|down)?vote|claim|redeem|reserve|notify|ship|pay|buy",
		"run|execute|trigger|stop|pause|resume|sync|rebuild|reindex|regenerate|generate|rotate|recalculate|promote|impersonate|track|mutation")
	// formVerbs give an order on a button. On a link they lead to the form that does.
	formVerbs = newVocabulary(
		"add|create|new|set|edit|update|change|rename|move|reset|send|submit|post|share|invite|join|leave|assign|import|upload|register|book|take|confirm")
	// pageWords begin the label of a link that only shows something.
	pageWords = newVocabulary(
		"view|show|see|open|read|go|back|browse|explore|discover|learn|meet|about|search|find|filter|sort|list|compare|manage|configure|choose|select",
		"preview|review|overview|summary|detail|info|profile|history|log|dashboard|board|timeline|calendar|map|chart|graph|report|help|home|main|general",
		"download|export|print|pdf|csv|json|raw|source|code|diff|blame|tree|wiki|invoice|receipt|contact|message|reply|write|how|why|what|all|next|previous")

	// sectionVerbs invite a visitor into the part of a site that is named after them: "Shop the collection", /shop.
	sectionVerbs = newVocabulary("shop|tour|visit|study|listen")

	// nounEnding matches plurals and the endings that make nouns.
	nounEnding = regexp.MustCompile(`([^s]s|ion|ment|ing|ity|ory|ness|ance|ence|age|ure|ed)$`)
	// afterVerb matches what follows a verb and no noun: "Empty the queue", "Run now".
	afterVerb = newVocabulary("the|this|these|my|all|as|now|again|it|me")
	// proofField matches the token by which a server makes sure that its user meant an order.
	proofField = regexp.MustCompile(`(?i)csrf|xsrf|wpnonce|^sesskey$`)
)

func isWriteVerb(word string) bool { return changeVerbs.has(word) || formVerbs.has(word) }

// mayBeOrder reports whether a GET of the address, made for a control with this
// label, may change something. Any word can be a verb, so it goes by where the
// word stands: "Ship" is one in /orders/3/ship, and "Rebuild cache" in /cache/rebuild.
func mayBeOrder(text string, u *url.URL, inMenu bool) bool {
	const longestOrder = 5 // words
	label, parts := words(text), partsOf(u)
	if len(label) == 0 || len(label) > longestOrder || staticFile.MatchString(u.Path) {
		return false
	}
	if joined := strings.Join(label, ""); slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, joined) }) &&
		!pageWords.has(label[0]) {
		label = []string{joined} // "Check in" is one verb in /loans/3/checkin
	}
	verb := label[0]
	if pageWords.has(verb) || number.MatchString(verb) {
		return false
	}
	at := slices.IndexFunc(parts, func(part string) bool { return startsWith(words(part), verb) })
	if at < 0 || len(parts) == 1 && sectionVerbs.has(parts[0]) && len(words(parts[0])) == 1 {
		return false
	}
	isLast := all(parts[at+1:], isIdentifier)
	afterID, beforeID := at > 0 && isIdentifier(parts[at-1]), at+1 < len(parts) && isIdentifier(parts[at+1])
	isQuery := !slices.Contains(strings.Split(u.Path, "/"), parts[at])
	isShort := len(words(parts[at])) <= 2 // a longer one is the slug of a headline
	switch {
	case formVerbs.has(verb):
		return !inMenu && (afterID || beforeID) && slices.Contains([]string{"send", "submit", "confirm", "take", "leave", "join"}, verb)
	case !isShort || !isLast && !isQuery:
		return false
	case len(label) > 1 && (afterVerb.has(label[1]) || namesObject(label[1:], parts[:at]) && !nounEnding.MatchString(verb) && !inMenu):
		return true
	case changeVerbs.has(verb):
		return afterID || beforeID || !inMenu || namesObject(label[1:], parts[:at])
	}
	isBare := len(label) == 1 && !nounEnding.MatchString(verb)
	return isBare && !inMenu && (afterID || isQuery && slices.ContainsFunc(parts, isIdentifier) && namesOperation(u.Query(), parts[at]))
}

// namesOperation reports whether the word is the name of a query's field, or what it says to do.
func namesOperation(query url.Values, word string) bool {
	for name := range query {
		if name == word && isIdentifier(query.Get(name)) || operationField.MatchString(name) && query.Get(name) == word {
			return true
		}
	}
	return false
}

func startsWith(list []string, word string) bool { return len(list) > 0 && list[0] == word }

// namesObject reports whether the words after a label's first name what the
// address has before that word. A page's name has them in the same order: "Cache stats", /cache/stats.
func namesObject(rest, before []string) bool {
	before = slices.DeleteFunc(slices.Clone(before), isIdentifier)
	if len(rest) == 0 || len(before) == 0 {
		return false
	}
	object, last := words(before[len(before)-1]), rest[len(rest)-1]
	return !strings.HasSuffix(last, "s") && (slices.Contains(object, last) || slices.Contains(object, last+"s"))
}

// linkGivesOrder is mayBeOrder for a link, whose address is all that it asks
// for. So it also counts a label that the address does not repeat, and a token.
func linkGivesOrder(c Control) bool {
	if mayBeOrder(c.Label, c.URL, c.InMenu) {
		return true
	}
	label, parts, query := words(c.Label), partsOf(c.URL), c.URL.Query()
	for name := range query {
		if proofField.MatchString(name) && (len(label) == 0 || !pageWords.has(label[0]) && !pagingLabel.MatchString(c.Label)) {
			return true
		}
	}
	// "Cancel" leads back, and a record's title may be an order: "Clear the gutters", /tasks/3.
	isRecord := len(query) <= 1 && (len(parts) == 0 || isIdentifier(parts[len(parts)-1]))
	endsInPage := len(query) == 0 && len(parts) > 0 && (pageWords.has(parts[len(parts)-1]) || nounEnding.MatchString(parts[len(parts)-1]))
	return len(label) > 0 && len(label) <= 3 && changeVerbs.has(label[0]) &&
		!slices.Contains([]string{"cancel", "clear", "run", "track"}, label[0]) &&
		slices.ContainsFunc(parts, isIdentifier) && !isRecord && !endsInPage
}
