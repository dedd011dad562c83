package script

import (
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
)

// verbs begin a clause that says what to do.
var verbs = strings.Fields(`accept add apply approve archive assign attach book browse buy cancel change check choose clear click close
	collapse complete confirm continue copy create decline decrease delete disable dismiss double-click download drag edit empty enable enter
	expand export fill filter find finish follow go hit hover import increase input invite join leave load log login logout look mark move navigate
	open order pay pick place post press proceed publish put refresh register reject reload remove rename reply reset restore right-click long-press return save scroll
	search select send set share sign sort star start submit subscribe switch tap tick toggle try turn type uncheck undo untick update upload
	use view visit wait write`)

var (
	separator = lazyregexp.New(`(?i)(?:[,;:]| -| –| —)? (?:and then|and|then|but|so that|so|which)\b,? |(?:[,;:]| -| –| —) | ?(?:->|=>|→) ?`)
	// preamble matches what comes before the verb of an action.
	preamble = lazyregexp.New(`(?i)^(?:` + lead +
		` (?:that |if |whether )?)?(?:(?:and|but|then|first|next|finally|now|please|given|when|after|once|upon|on) )*` +
		`(?:(?:i|you|we|(?:the |an? )?(?:users?|visitors?|customers?|admins?)) (?:can |is able to |are able to )?)?`)
	connective = lazyregexp.New(`(?i)^(?:(?:and|but|then|first|next|finally|now|please)\b ?)+`)
	leading    = lazyregexp.New(`(?i)^` + lead + `(?: |$)`)
	// claim matches a word by which a clause states something.
	claim = lazyregexp.New(`(?i)\b(?:(?:that|which|where|who) \w+|(?:the|an?) (?:display|show)|(should|` +
		`shouldn['’]t|must|will|is|isn['’]t|are|aren['’]t|be|does|doesn['’]t|has|sees?|shows?|appears?|` +
		`displays?|contains?|says|reads|lists|includes|becomes?|disappears?|remains?|stays?|increases|decreases|rises|falls|redirects|` +
		`opens|closes|downloads|adds|removes|leads|takes|makes|gives|keeps|works|` +
		`updates|changes|returns|answers|answered|succeeds|expect|verify|ensure))\b`)
	startsLikeSubject = lazyregexp.New(`(?i)^(?:(?:the|an?|it|its|there|no|not|nothing|only|all|they|still)\b|\d|` + mark + `)`)
	afterReload       = lazyregexp.New(`(?i)(?:^| )(?:even )?(?:after|across|on|` +
		`survives?) (?:a |the )?(?:page )?(?:reload|refresh)(?:ing)?(?: the page| it)?\b,?`)
	afterAction   = lazyregexp.New(`(?i) (?:after|when|once) `)
	startingPoint = pattern(`(?:given (?:that )?(?:i am|we are|the user is) )?on (§|the [^,]+ page)`)
	endsInLiteral = lazyregexp.New(mark + `$`)
	restOfList    = pattern(`§(?:(?:,? n?or §)*|(?: (?:are|appear|show|should|must|` +
		preposition + `) .*| appear| show))|in (?:this|that) order`)
	checkbox = pattern(`check (?:off .+|(?:the )?(?:first |last )?(?:§.*|(?:checkbox|radio|switch|` +
		`menuitem\w+)\b.*|.*(?:box|radio button|option)(?: (?:` + preposition + `) .+)?))|confirm(?: it| the \w+| §)?`)
)

// clause is a masked piece of a sentence.
type clause struct {
	text   string
	intent Intent
	// continues is set when the clause may lean on the one before for its verb or subject.
	continues bool
}

// imperative rewords "When I click X" and "Clicking X" as "click X".
func imperative(masked string) (_ string, gerund, ok bool) {
	if checkbox.MatchString(masked) && claimAt(masked) < 0 || waiting.MatchString(masked) {
		return masked, false, true
	}
	before := preamble.FindString(masked)
	word, rest, _ := strings.Cut(masked[len(before):], " ")
	word = strings.ToLower(word)
	stem, gerund := strings.CutSuffix(word, "ing")
	forms := []string{word}
	switch hasSubject := !leading.MatchString(before) || strings.Contains(before, "can ") || strings.Contains(before, "able "); {
	case gerund && len(stem) > 1:
		forms = []string{stem, stem + "e", stem[:len(stem)-1]}
	case !hasSubject: // "Expect order 12"
		return "", false, false
	case before != "":
		forms = append(forms, strings.TrimSuffix(word, "s"), strings.TrimSuffix(word, "es"))
	}
	i := slices.IndexFunc(forms, func(form string) bool { return slices.Contains(verbs, form) })
	if i < 0 {
		return "", false, false
	}
	order := strings.TrimSpace(forms[i] + " " + rest)
	return order, gerund, !leading.MatchString(order) || checkbox.MatchString(order) && claimAt(order) < 0
}

var waiting = pattern(`wait for \d+ ?s\w*`)

// claimAt finds the word by which a clause states something, or gives -1.
func claimAt(masked string) int {
	for _, at := range claim.FindAllStringSubmatchIndex(masked, -1) {
		// A capital inside a sentence marks a name, as in "Click Show".
		if at[2] == 0 || at[2] > 0 && masked[at[2]] >= 'a' {
			return at[2]
		}
	}
	return -1
}

// classify makes one or more clauses of a piece. What could be an expectation
// counts as one, since it is the reading that cannot lose a check.
func classify(piece string) []clause {
	if setting := startingPoint.FindStringSubmatch(piece); setting != nil {
		return []clause{{text: "go to " + setting[1], intent: ToDo}}
	}
	if at := afterReload.FindStringIndex(piece); at != nil {
		rest := strings.TrimSpace(piece[:at[0]] + piece[at[1]:])
		if rest == "" {
			return []clause{{text: "reload", intent: ToDo}}
		}
		return []clause{{text: "reload", intent: ToDo}, {text: rest, intent: ToExpect}}
	}
	order, gerund, isOrder := imperative(piece)
	at := claimAt(order)
	switch {
	case strings.HasPrefix(piece, "POST ") || strings.HasPrefix(piece, "PUT ") || strings.HasPrefix(piece, "DELETE "):
		return []clause{{text: piece, intent: ToExpect}}
	case isOrder && at < 0:
		return []clause{{text: order, intent: ToDo}}
	case isOrder && (gerund || marks.MatchString(order[:at]) || strings.HasSuffix(order[:at], " to ")):
		action := strings.TrimSuffix(strings.TrimSpace(order[:at]), " to")
		return []clause{{text: action, intent: ToDo}, {text: order[at:], intent: ToExpect}}
	}
	for _, at := range afterAction.FindAllStringIndex(piece, -1) {
		if order, _, ok := imperative(piece[at[0]+1:]); ok && claimAt(order) < 0 {
			return []clause{{text: order, intent: ToDo}, {text: piece[:at[0]], intent: ToExpect}}
		}
	}
	if leading.MatchString(piece) || claimAt(piece) >= 0 || startsLikeSubject.MatchString(piece) {
		return []clause{{text: piece, intent: ToExpect}}
	}
	return []clause{{text: piece}}
}

// clauses splits a masked sentence into what it says to do and to expect, in the order of doing.
func (l *literals) clauses(sentence string) (all []clause) {
	sentence = strings.TrimRight(sentence, ".!;:。 ")
	from, joint := 0, ""
	for _, at := range append(separator.FindAllStringIndex(sentence, -1), []int{len(sentence), len(sentence)}) {
		piece := strings.TrimSpace(connective.ReplaceAllString(sentence[from:at[0]], ""))
		if piece != "" && !remark.MatchString(piece) {
			all = l.extend(all, joint, piece)
		}
		from, joint = at[1], sentence[at[0]:at[1]]
	}
	return all
}

// extend adds a piece as clauses of its own, or as the rest of the last one.
func (l *literals) extend(all []clause, joint, piece string) []clause {
	next := classify(piece)
	if len(all) == 0 || len(next) > 1 || next[0].intent == ToDo || leading.MatchString(piece) || strings.ContainsAny(joint, ">→;") {
		return append(all, next...)
	}
	last := &all[len(all)-1]
	if last.intent == ToExpect {
		if strings.Contains(joint, ":") || onlyDirection.MatchString(piece) || endsInLiteral.MatchString(last.text) &&
			restOfList.MatchString(piece) && !strings.Contains(joint, "but") {
			last.text += strings.Replace(joint, ":", "", 1) + piece
			return all
		}
		next[0].intent, next[0].continues = ToExpect, true
		return append(all, next...)
	}
	if last.intent == ToDo && claimAt(piece) < 0 && MoodOf(piece) == (Mood{}) {
		// Type "a" into "A" and "b" into "B".
		verb, _, _ := strings.Cut(last.text, " ")
		_, plain := l.action(last.text)
		if more, ok := l.action(verb + " " + piece); plain && ok && !more.On.Loose || plain && ok && more.Text != "" {
			return append(all, clause{text: verb + " " + piece, intent: ToDo})
		}
		// Sign in with the name "a" and the password "b".
		const longestDetail = 4 // words
		if words := len(strings.Fields(piece)); !plain && (words == 1 || words <= longestDetail && endsInLiteral.MatchString(piece)) {
			last.text += joint + piece
			return all
		}
	}
	return append(all, next...)
}
