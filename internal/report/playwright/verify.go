package playwright

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// verification writes a passed run of `peruse verify` as a test, with an assertion for each check.
type verification struct {
	*test
	// typed and pressed are what the steps put on the page themselves, which proves nothing.
	typed, pressed []string
	lastTyped      string
	// waited and toured say whether the run has waited, or scrolled through the page, since the last line.
	waited, toured bool
	// pause is how much of that waiting the instructions asked for.
	pause time.Duration
	// begun is set while the actions before a group of checks are being written.
	begun bool
}

func (t *test) verify(checks []journal.Check, steps []journal.Step) {
	v := verification{test: t}
	t.line("test.slow();")
	t.line("const app = await inspect(page, seen);")
	// The last check is the one on exceptions and server errors, which the instructions do not give.
	checks = slices.DeleteFunc(slices.Clone(checks), func(check journal.Check) bool { return check.Source == "" })
	for i, step := range steps {
		if !step.Failed {
			v.step(step, i == 0)
		}
		due := 0
		for due < len(checks) && (checks[due].Step <= step.N || i == len(steps)-1) {
			due++
		}
		v.expect(checks[:due])
		checks = checks[due:]
	}
	if v.waited { // for a timer that may still raise one
		t.act(page.Action{Kind: page.Wait})
	}
	t.line(`expect(faultsOf(page, seen, %s), "exceptions and server errors").toEqual([]);`, literal(toleratedIn(steps)))
}

// toleratedIn words the faults that did not keep the run from passing, such as those of the start page.
func toleratedIn(steps []journal.Step) []string {
	faults := []string{}
	for _, step := range steps {
		for _, event := range step.Events {
			if event.Kind == page.Exception {
				faults = append(faults, event.Text)
			} else if event.Status >= http.StatusInternalServerError {
				faults = append(faults, fmt.Sprintf("%s %s answered %d", event.Method, pathOf(event.URL), event.Status))
			}
		}
	}
	slices.Sort(faults)
	return slices.Compact(faults)
}

func (v *verification) step(step journal.Step, isFirst bool) {
	action := step.Action
	switch {
	case action.IsTour():
		v.toured = true
		return
	case action.Kind == page.Wait:
		if v.waited = true; step.Thought == script.Pausing {
			v.pause += time.Duration(step.TookMS) * time.Millisecond
		}
		return
	case !isFirst:
		// Time that a server needs before the next step shows nowhere on the page.
		if pause := v.catchUp(); pause >= time.Second {
			v.line("await page.waitForTimeout(%d); // the instructions ask for this", pause.Round(time.Second).Milliseconds())
		}
	}
	if on := action.On; v.toured && on.Locator != nil {
		on.Row = ""
		v.line("await scrollUntil(page, seen, () => %s.isVisible());", v.locate(on))
	}
	v.toured = false
	v.act(action)
	switch {
	case action.Kind == page.Type && action.Text != "":
		v.typed, v.lastTyped = append(v.typed, action.Text), action.Text
	case action.Kind == page.Navigate || action.Kind == page.Reload:
		v.typed = nil
	case action.On.Locator != nil:
		v.pressed = append(v.pressed, action.On.Locator.Name)
	}
}

// catchUp writes what must come before the next action or check, and gives the pause that was asked for there.
func (v *verification) catchUp() (pause time.Duration) {
	if !v.begun {
		v.begun = true
		v.line("await app.begin(page);")
	}
	if v.waited {
		v.act(page.Action{Kind: page.Wait})
	}
	pause, v.pause, v.waited = v.pause, 0, false
	return pause
}

// expect writes checks that must hold at one moment.
func (v *verification) expect(checks []journal.Check) {
	if len(checks) == 0 {
		return
	}
	const usualPatience = 10 * time.Second
	patience := ""
	if pause := v.catchUp(); pause >= time.Second {
		patience = fmt.Sprintf(", { timeout: %d }", (usualPatience + pause).Round(time.Second).Milliseconds())
	}
	var all, absences []string
	for _, check := range checks {
		step, ok := script.Line(check.Text)
		if !ok || step.Check == nil || strings.Contains(check.Text, redact.Mark) {
			v.line("throw new Error(%s);", quote("write an assertion for: "+check.Text))
			continue
		}
		lines := v.assertions(*step.Check, quote(check.Text))
		all = append(all, lines...)
		if step.Check.Not && step.Check.Kind.IsOnPage() {
			absences = append(absences, lines...)
		}
	}
	function := func(lines []string) string { return "(view) => {\n    " + strings.Join(lines, "\n    ") + "\n  }" }
	if v.toured && len(absences) < len(all) {
		v.line("await scrollUntil(page, seen, () => app.holds(page, %s));", function(all))
	}
	v.line("await app.check(page, %s%s);", function(all), patience)
	if v.toured && len(absences) > 0 {
		v.line("await scrollUntil(page, seen, () => app.check(page, %s));", function(absences))
	}
	v.begun, v.toured, v.pressed = false, false, nil
}

// assertions are the statements for a check. label is what Playwright calls them.
func (v *verification) assertions(check script.Check, label string) (lines []string) {
	assert := func(actual, matcher string, args ...any) {
		lines = append(lines, fmt.Sprintf("expect(%s, %s).%s;", actual, label, fmt.Sprintf(matcher, args...)))
	}
	place := placeOf(cmp.Or(check.In, check.On.In))
	in, not, unlessNot := "view, "+place, "", "not."
	if check.Not {
		not, unlessNot = unlessNot, not
	}
	// some asserts that a list has something in it or, for a denial, that it has not.
	some := func(list string) { assert(list, "%stoHaveLength(0)", unlessNot) }
	if check.Kind == script.Typed {
		check.Kind, check.Texts = script.Text, []string{v.lastTyped}
	}
	first := typed(append(check.Texts, "")[0])
	switch check.Kind {
	case script.Text:
		for _, text := range check.Texts {
			if check.Not {
				assert("leftIn("+in+v.own(text)+")", "not.toMatch(phrase(%s))", typed(text))
			} else {
				assert("shownIn("+in+v.own(text)+")", "toMatch(stated(%s))", typed(text))
			}
		}
	case script.Order:
		assert("orderIn("+in+", "+listOf(check.Texts)+")", "toEqual(%s)", listOf(check.Texts))
	case script.Count:
		count := "countIn(" + in + ", " + quote(check.Noun) + ")"
		if check.Noun == "" {
			count = "leftIn(" + in + v.own(check.Texts[0]) + ").split(stated(" + first + ")).length - 1"
		}
		matcher := map[string]string{"": "toBe", "at least": "toBeGreaterThanOrEqual", "at most": "toBeLessThanOrEqual"}[check.Relation]
		assert(count, "%s(%s)", matcher, cmp.Or(strings.TrimLeft(check.Number, "0"), "0"))
	case script.Change:
		assert(map[string]string{"falls": "-"}[check.Relation]+"riseIn("+in+", "+first+")", "%s", movement(check))
	case script.Sorted:
		assert("disorderIn(view, "+first+", "+quote(check.Relation)+")", "toEqual([])")
	case script.Sum:
		assert("gapIn(view, "+strings.Trim(listOf(check.Texts), "[]")+")", "toBeLessThan(0.025)") // cents may be rounded
	case script.URL:
		partly := check.Relation != "" || !script.IsAddress(check.Texts[0])
		assert(fmt.Sprintf("addressFits(view.url, %s, %t)", first, partly), "toBe(%t)", !check.Not)
	case script.Title:
		assert("plain(view.title)", "%stoMatch(stated(%s))", not, first)
	case script.Exists:
		if check.Not {
			lines = append(lines, "loaded(view);")
		}
		some(fmt.Sprintf("controlsIn(view, %s, %s, %t)", place, targetOf(check.On), !check.Not))
	case script.State:
		assert(fmt.Sprintf("controlIn(%s, %s).%s", in, targetOf(check.On), check.Relation), "toBe(%t)", !check.Not)
	case script.Value:
		control := fmt.Sprintf("controlIn(%s, %s)", in, targetOf(check.On))
		if amount.MatchString(check.Texts[0]) {
			assert(control+".amount", "%stoBe(amountOf(%s))", not, first)
		} else {
			assert(control+".value", "%stoBe(plain(%s))", not, first)
		}
	case script.Dialog:
		some(fmt.Sprintf("dialogsIn(view, %t)", check.Not))
	case script.Error:
		some("errorsIn(" + in + ")")
	case script.Message:
		some("successesIn(" + in + ")")
	case script.Download:
		some("view.downloads.filter((name) => new RegExp(" + quote(filePattern(check.Texts)) + `, "i").test(name))`)
	case script.Request:
		status := fmt.Sprintf("statusOf(view, %s, %s)", quote(check.Noun), first)
		switch {
		case check.Number != "":
			assert(status, "%stoBe(%s)", not, check.Number)
		case check.Not:
			assert(status, "toBeUndefined()")
		default:
			assert(status, "toBeLessThan(%d)", http.StatusBadRequest)
		}
	default:
		lines = append(lines, fmt.Sprintf(`throw new Error("write an assertion for: " + %s);`, label))
	}
	return lines
}

var amount = regexp.MustCompile(`^-?[$€£¥]?\d+(?:[.,]\d+)*$`)

func movement(check script.Check) string {
	switch {
	case check.Relation == "is unchanged":
		return "toBe(0)"
	case check.Number == "":
		return "toBeGreaterThan(0)"
	}
	return "toBe(amountOf(" + quote(check.Number) + "))"
}

// filePattern matches a file by its name, by a pattern with *, or by an ending such as ".csv".
func filePattern(names []string) string {
	name := append(names, "*")[0]
	if strings.HasPrefix(name, ".") {
		name = "*" + name
	}
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, ".*") + "$"
}

// own is an argument with what the test itself has typed or pressed of a text, or "".
func (v *verification) own(text string) string {
	own := slices.DeleteFunc(slices.Concat(v.typed, v.pressed), func(mine string) bool { return !fact.Has(mine, text) })
	if len(own) == 0 {
		return ""
	}
	return ", " + listOf(own)
}

func listOf(texts []string) string {
	var each []string
	for _, text := range texts {
		each = append(each, typed(text))
	}
	return "[" + strings.Join(each, ", ") + "]"
}

// object writes the properties that have a value.
func object(properties ...[2]string) string {
	var given []string
	for _, property := range properties {
		if !slices.Contains([]string{"", `""`, "0", "false"}, property[1]) {
			given = append(given, property[0]+": "+property[1])
		}
	}
	return strings.Replace("{ "+strings.Join(given, ", ")+" }", "{  }", "{}", 1)
}

func placeOf(place script.Place) string {
	return object([2]string{"kind", quote(place.Kind)}, [2]string{"name", typed(place.Name)},
		[2]string{"containing", fmt.Sprint(place.Containing)})
}

func targetOf(target script.Target) string {
	kinds := `["button", "element"]`
	switch target.Role {
	case "", "element":
		kinds = ""
	case "field", "slider", page.RoleFile:
		kinds = `["field", "checkbox"]`
	case "checkbox", "radio", "switch", "option":
		kinds = `["checkbox", "row"]`
	}
	return object([2]string{"kinds", kinds}, [2]string{"name", typed(target.Name)}, [2]string{"nth", fmt.Sprint(target.Nth)})
}
