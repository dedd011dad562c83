package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/verify/script"
)

var (
	aboutOrder  = cue(`sort\w*|(?:a|de)scending|alphabetical\w*`)
	aboutFall   = cue(`descending|reverse\w*|high\w* (?:to|first)|newest|latest`)
	aboutSum    = cue(`sums?|adds? up|totals?`)
	aboutTop    = cue(`first|top`)
	aboutEnd    = cue(`last|bottom`)
	aboutLogin  = cue(`(?:sign|log) ?(?:in|on)`)
	aboutColumn = cue(`by (?:the )?(\pL+)`)
)

// wording holds the parts of an unclear clause that a rewording keeps.
type wording struct {
	// values are what it quotes or, failing that, its names.
	values []string
	rest   string
}

// value quotes the clause's nth value, or else a blank in capitals for the user to fill in.
func (w wording) value(n int, blank string) string {
	if n < len(w.values) {
		blank = w.values[n]
	}
	return strconv.Quote(blank)
}

// reword gives plain steps that are near to what a clause says. It is a guess for the user to correct, and is never run.
func reword(step script.Step) string {
	var w wording
	w.values, w.rest = script.Literals(step.Words)
	if len(w.values) == 0 {
		for _, found := range capitalised.FindAllStringSubmatch(w.rest, -1) {
			w.values = append(w.values, found[1])
		}
	}
	if by := aboutColumn.FindStringSubmatch(w.rest); by != nil && len(w.values) == 0 {
		w.values = by[1:]
	}
	if step.Intent == script.ToDo || step.Intent == script.Unsure && !affirms.MatchString(w.rest) {
		return w.action()
	}
	return w.expectation(newClause(step, nil, true))
}

func (w wording) action() string {
	verb, _, _ := strings.Cut(w.rest, " ")
	button, stems := strconv.Quote(strings.TrimSuffix(sentence(strings.ToLower(verb)), ".")), stemsOf(verb)
	switch {
	case aboutLogin.MatchString(w.rest):
		return fmt.Sprintf(`Type %s into "FIELD". Type {{PASSWORD}} into "Password". Click "Sign in".`, w.value(0, "USER"))
	case aboutOrder.MatchString(verb):
		return fmt.Sprintf("Click the %s column header. %s", w.value(0, "COLUMN"), w.order())
	case inFamily("filter choose select pick", stems...):
		return fmt.Sprintf(`Select %s from %s.`, w.value(0, "OPTION"), w.value(1, "FIELD"))
	case inFamily("search find look", stems...):
		return fmt.Sprintf("Search for %s.", w.value(0, "TEXT"))
	case inFamily(pointing, stems...):
		return fmt.Sprintf("Click %s.", w.value(0, "LINK OR BUTTON"))
	case inFamily("rename edit change update", stems...) && len(w.values) > 1:
		return fmt.Sprintf(`Click "Edit" in the row %s. Type %s into "FIELD". Click "Save".`, w.value(0, ""), w.value(1, ""))
	case inFamily(filling, stems...):
		return fmt.Sprintf(`Type %s into "FIELD".`, w.value(0, "TEXT"))
	case inFamily(adding, stems...) && !strings.Contains(w.rest, " to "):
		var steps string
		for n := range max(1, len(w.values)) {
			steps += fmt.Sprintf(`Type %s into "FIELD". `, w.value(n, "TEXT"))
		}
		return steps + "Click " + button + "."
	case len(w.values) > 0:
		return fmt.Sprintf("Click %s in the row %s.", button, w.value(0, ""))
	}
	return "Click " + button + "."
}

func (w wording) order() string {
	direction := "ascending"
	if aboutFall.MatchString(w.rest) {
		direction = "descending"
	}
	return fmt.Sprintf("The %s column is in %s order.", w.value(0, "COLUMN"), direction)
}

func (w wording) expectation(c clause) string {
	no, kinds := map[bool]string{true: "no "}[c.mood.Negations == 1], c.kinds()
	address := slices.IndexFunc(w.values, script.IsAddress)
	switch counted := countPattern.FindStringSubmatch(c.rest); {
	case aboutOrder.MatchString(w.rest):
		return w.order()
	case address >= 0 || slices.Contains(kinds, "url"):
		return "The URL " + map[bool]string{true: "does not contain ", false: "contains "}[no != ""] + w.value(max(address, 0), "PATH") + "."
	case slices.Contains(kinds, "rises") || slices.Contains(kinds, "falls"):
		return fmt.Sprintf("%s %s.", w.value(0, "LABEL"), kinds[0])
	case slices.Contains(kinds, "disabled") || slices.Contains(kinds, "enabled"):
		return fmt.Sprintf("The %s button is %s%s.", w.value(0, "BUTTON"), strings.Replace(no, "no", "not", 1), kinds[0])
	case aboutSum.MatchString(w.rest) && len(c.spelled) == 0:
		return fmt.Sprintf("%s adds up.", w.value(0, "Total"))
	case len(w.values) == 1 && aboutTop.MatchString(w.rest):
		return fmt.Sprintf(`Expect %s before "THE NEXT ONE".`, w.value(0, ""))
	case len(w.values) == 1 && aboutEnd.MatchString(w.rest):
		return fmt.Sprintf(`Expect "THE ONE BEFORE" before %s.`, w.value(0, ""))
	case len(w.values) > 0:
		var steps []string
		for n := range w.values {
			steps = append(steps, fmt.Sprintf("Expect %s%s.", no, w.value(n, "")))
		}
		if no == "" && beyondChecks(c.words) == "only" {
			steps = append(steps, `Expect no "ONE OF THE OTHERS".`)
		}
		return strings.Join(steps, " ")
	case counted != nil:
		return fmt.Sprintf("Expect %s%s rows.", strings.ToLower(counted[1]), counted[2])
	}
	for _, known := range [][2]string{{"download", "download"}, {"error", "error"}, {"success", "success message"}, {"dialog", "dialog"}} {
		if slices.Contains(kinds, known[0]) {
			return fmt.Sprintf("Expect %s%s.", cmp.Or(no, "the "), known[1])
		}
	}
	return fmt.Sprintf(`Expect %s"WHAT THE PAGE SAYS THEN".`, no)
}
