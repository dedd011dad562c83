package playwright_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/internal/report/playwright"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

var (
	stringLiteral = regexp.MustCompile(`"(?:[^"\\\n\r\x{2028}\x{2029}]|\\.)*"`)
	lineComment   = regexp.MustCompile(`(?m)^ *//[^\n\r\x{2028}\x{2029}]*$`)
)

func specWith(text string, kind journal.SymptomKind) string {
	named := page.Target{Locator: &page.Locator{Role: "button", Name: text}}
	guessed := page.Target{Locator: &page.Locator{Role: "clickable", Name: text}, Handle: &page.Handle{Selector: text}}
	finding := journal.Finding{ID: "id", Title: text, Evidence: text, Doubt: text, Symptom: &journal.Symptom{Kind: kind, Text: text, Selector: text, URL: text}}
	finding.SetActions([]page.Action{
		{Kind: page.Navigate, Text: text}, {Kind: page.Type, On: named, Text: text}, {Kind: page.Key, Text: text}, {Kind: page.Click, On: guessed},
	})
	spec := playwright.Spec{Origin: "http://localhost:3000"}
	spec.AddFinding(finding, playwright.Device{Emulation: page.Emulation{Locale: text}}, []string{text})
	return spec.Files()[0].Text
}

func TestAPagesTextNeverBecomesCode(t *testing.T) {
	code := func(spec string) string {
		return stringLiteral.ReplaceAllString(lineComment.ReplaceAllString(spec, ""), "S")
	}
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.SampledFrom([]string{`"`, `'`, "`", `\`, "${a}", "\n", "\r", "\u2028", "*/", "//", ");", "\x1b", "\u202e", "%s", "é"})).Draw(t, "parts")
		kind := rapid.SampledFrom([]journal.SymptomKind{"", journal.Throws, journal.Answers, journal.Shows, journal.DoesNothing, journal.BreaksRule}).Draw(t, "kind")
		spec := specWith("x"+strings.Join(parts, ""), kind)
		if code(spec) != code(specWith("x", kind)) || strings.ContainsAny(spec, "\x1b\u202e") {
			t.Fatalf("the text changed the code:\n%s", spec)
		}
	})
}

func TestSecretsComeFromTheEnvironment(t *testing.T) {
	if spec := specWith("user:{{PASS}}", journal.Throws); !strings.Contains(spec, `"user:" + secret("PASS"))`) {
		t.Error(spec)
	}
}

func TestStepsAreWrittenAsPlaywrightTakesThem(t *testing.T) {
	point := page.Target{Point: &page.Point{X: 10, Y: 20}}
	finding := journal.Finding{ID: "id"}
	finding.SetActions([]page.Action{
		{Kind: page.Key, Text: "ctrl + up"}, {Kind: page.Key, Text: "esc"},
		{Kind: page.DoubleClick, On: point}, {Kind: page.Wheel, On: point, Text: "up"}, {Kind: page.Drag, On: point, To: point},
	})
	var spec playwright.Spec
	spec.AddFinding(finding, playwright.Device{}, nil)
	for _, want := range []string{
		`press("Control+ArrowUp")`, `press("Escape")`, "spot(page, 10, 20).dblclick()", "wheel(0, -360)", "dragOnto(spot(page, 10, 20), spot(", "function spot(", "function dragBy(",
	} {
		if !strings.Contains(spec.String(), want) {
			t.Errorf("no %s in:\n%s", want, &spec)
		}
	}
}

func TestARunWithNothingToExportIsRefused(t *testing.T) {
	run := &journal.Run{}
	run.Add(journal.Record{Start: &journal.Start{URL: "http://localhost:3000/"}})
	for want, ids := range map[string][]string{"no completed task": nil, `no finding "nope"`: {"nope"}} {
		if _, err := playwright.Of(run, ids); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q in it", err, want)
		}
	}
}

func TestATestCannotPassForLackOfItsRecordOrItsLogin(t *testing.T) {
	finding := journal.Finding{
		Conditions: journal.Conditions{SignedIn: true},
		Symptom:    &journal.Symptom{Kind: journal.Answers, Method: "GET", URL: "http://localhost:3000/api/notes/17/list.json"},
	}
	finding.SetActions([]page.Action{{Kind: page.Navigate, Text: "http://localhost:3000/"}})
	spec := playwright.Spec{Origin: "http://localhost:3000"}
	spec.AddFinding(finding, playwright.Device{}, nil)
	for _, want := range []string{`new RegExp("^/api/notes/[^/]+/list\\.json$")`, "the login has expired"} {
		if !strings.Contains(spec.String(), want) {
			t.Errorf("no %s in:\n%s", want, spec.String())
		}
	}
}

func verified(checks ...string) string {
	run := &journal.Run{Verdict: &journal.Verdict{Outcome: journal.OutcomePassed}}
	for _, check := range checks {
		run.Checks = append(run.Checks, journal.Check{Text: check, Source: "Look."})
	}
	var spec playwright.Spec
	spec.AddTask(run, []journal.Step{{Action: page.Action{Kind: page.Navigate, Text: "/"}}}, playwright.Device{})
	return spec.String()
}

func TestEachCheckIsAnAssertionOrElseThrows(t *testing.T) {
	for _, check := range []string{
		`expect "$3" in "sum"`, `expect no "A" in row "B"`, `expect "A" before "B"`, `expect at least 2 items`, `expect "Sum" falls by 2`,
		`expect url "/a"`, `expect title "A"`, `expect no button "A"`, `expect button "A" is disabled`, `expect field "A" holds "B"`,
		`expect column "A" in ascending order`, `expect column "A" adds up to "B"`, `expect no dialog`, `expect error`, `expect success message`, `expect download ".csv"`, `expect request POST "/a" answered 201`,
	} {
		if spec := verified(check); !strings.Contains(spec, ", "+strconv.Quote(check)+").") || strings.Contains(spec, "write an assertion") {
			t.Errorf("%s is not asserted", check)
		}
	}
	for _, check := range []string{"expect it to look nice", `expect "` + redact.Mark + `1"`} {
		if !strings.Contains(verified(check), `throw new Error("write an assertion for: expect `) {
			t.Errorf("a test passes without %s", check)
		}
	}
}

func TestHelpersAreImportedFromFilesThatAllTestsShare(t *testing.T) {
	finding := journal.Finding{ID: "id", Title: "enter(", Symptom: &journal.Symptom{Kind: journal.Throws}}
	finding.SetActions([]page.Action{{Kind: page.Navigate, Text: "/"}, {Kind: page.Wait}})
	spec := playwright.Spec{FileName: "a.spec.js"}
	spec.AddFinding(finding, playwright.Device{}, nil)
	files := spec.Files()
	if len(files) != 2 || !strings.Contains(files[0].Text, `import { like, watch } from "./`+files[1].Name) || strings.Contains(files[0].Text, "function") {
		t.Fatalf("%d files, the first:\n%s", len(files), files[0].Text)
	}
	for _, file := range files {
		if strings.Contains(file.Text, "waitForTimeout") || !playwright.IsUnedited(file.Text) {
			t.Errorf("%s waits for a time, or has no checksum", file.Name)
		}
	}
}

func TestAnyEditOfASpecIsNoticed(t *testing.T) {
	spec := verified(`expect "A"`)
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(spec)).Draw(t, "at")
		if !playwright.IsUnedited(spec) || playwright.IsUnedited(spec[:at]+"x"+spec[at:]) {
			t.Fatal("the edit is not told from the original")
		}
	})
}
