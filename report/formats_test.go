package report_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image"
	"image/color"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/inert/inerttest"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
)

// written holds the reports of a run by their file names.
type written map[string]string

func writeAll(t *testing.T, dir string, failOn journal.Severity) written {
	t.Helper()
	documents, err := report.Write(dir, report.Options{Kinds: report.Kinds(), Formats: report.Formats(), FailOn: failOn})
	if err != nil {
		t.Fatal(err)
	}
	files := written{}
	for _, document := range documents {
		content, err := os.ReadFile(document.Path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(document.Path)] = string(content)
	}
	return files
}

type suite struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
	Cases    []struct {
		Name     string `xml:"name,attr"`
		Outcomes []struct {
			XMLName xml.Name
		} `xml:",any"`
	} `xml:"testcase"`
}

// junit gives each case as "failure: name", once it has seen that the totals agree with them.
func (w written) junit(t *testing.T) []string {
	t.Helper()
	var root struct {
		Suite suite `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(w[report.JUnitFile]), &root); err != nil {
		t.Fatalf("%v in %q", err, w[report.JUnitFile])
	}
	var cases []string
	counts := map[string]int{}
	for _, c := range root.Suite.Cases {
		outcome := "passed"
		for _, o := range c.Outcomes {
			outcome = o.XMLName.Local
		}
		counts[outcome]++
		cases = append(cases, outcome+": "+c.Name)
	}
	if s := root.Suite; s.Tests != len(cases) || s.Failures != counts["failure"] || s.Errors != counts["error"] || s.Skipped != counts["skipped"] {
		t.Errorf("the totals disagree with the cases in:\n%s", w[report.JUnitFile])
	}
	return cases
}

type sarifRun struct {
	Invocations []struct{ ExecutionSuccessful bool }
	Results     []struct {
		RuleID, Level, BaselineState string
		Message                      struct{ Text string }
		PartialFingerprints          map[string]string
		Locations                    []struct {
			PhysicalLocation struct{ ArtifactLocation struct{ URI string } }
		}
	}
}

func (w written) sarif(t *testing.T) sarifRun {
	t.Helper()
	var log struct{ Runs []sarifRun }
	if err := json.Unmarshal([]byte(w[report.SARIFFile]), &log); err != nil || len(log.Runs) != 1 || log.Runs[0].Results == nil {
		t.Fatalf("want one run with results, got %v in:\n%s", err, w[report.SARIFFile])
	}
	return log.Runs[0]
}

func wantList(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func (w written) want(t *testing.T, file string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(w[file], text) {
			t.Errorf("%s lacks %q", file, text)
		}
	}
}

func TestJUnitFailsWhatFailOnWould(t *testing.T) {
	post := step(0, "/blog/hello?page=2")
	post.Step.Template = "/blog/:slug?page="
	dir := saveRun(t, slices.Insert(scan(), 1, post, step(0, "/orders/7")))
	wantList(t, writeAll(t, dir, "").junit(t),
		"passed: the run checked the app", "failure: TypeError: items[0] is undefined [b2]", "failure: Image /logo.png is missing (404) [a1]",
		"skipped: The total is hard to find [d4]", "skipped: <Menu> has no key [c3]", "passed: no bug found on /blog/:slug", "passed: no bug found on /orders/:id")
	wantList(t, writeAll(t, dir, journal.Major).junit(t)[1:3],
		"failure: TypeError: items[0] is undefined [b2]", "skipped: Image /logo.png is missing (404) [a1]")
}

func TestARunThatFellShortIsGreenInNoFormat(t *testing.T) {
	scanning := start("scan", "", "")
	walled, signIn := start("scan", "", ""), step(1, "/login")
	walled.Start.Walled, signIn.Step.Outside = true, true
	for name, records := range map[string][]journal.Record{
		"only a sign-in":  {walled, signIn, end(journal.Completed, "")},
		"nothing checked": {scanning, end(journal.Completed, "")},
		"no time":         {scanning, step(0, "/"), end(journal.Timeout, "")},
		"killed":          {scanning, step(1, "/")},
		"failed":          {scanning, step(1, "/"), end(journal.Failed, "The browser died.")},
		"cancelled":       {scanning, step(1, "/"), end(journal.Cancelled, "")},
		"task left":       {start("run", "Buy tea", "m"), step(1, "/"), end(journal.MaxSteps, "")},
		"no verdict":      {start("verify", "It works", "m"), step(1, "/"), end(journal.Completed, "")},
	} {
		t.Run(name, func(t *testing.T) {
			files := writeAll(t, saveRun(t, records), "")
			if cases := files.junit(t); len(cases) != 1 || !strings.HasPrefix(cases[0], "error: ") {
				t.Errorf("want only an error, got %q", cases)
			}
			if files.sarif(t).Invocations[0].ExecutionSuccessful || strings.Contains(files["bugs.md"], "No bugs found") {
				t.Errorf("SARIF or Markdown reads as a pass:\n%s", files["bugs.md"])
			}
			files.want(t, report.HTMLFile, "This is not a pass")
			if strings.Count(files["bugs.md"], "sign-in page") > 1 {
				t.Errorf("the caveat is repeated in:\n%s", files["bugs.md"])
			}
		})
	}
}

func TestSARIFKeepsAnAlertsIdentityAcrossPortsAndOrders(t *testing.T) {
	alerts := func(places ...string) (all []string) {
		finding := journal.Finding{ID: "x1", Kind: "http", Severity: journal.Major, Title: "See [this](1) {0}", URL: places[0], Places: places}
		run := writeAll(t, saveRun(t, append(scan(), journal.Record{Finding: &finding})), "").sarif(t)
		for _, r := range run.Results {
			all = append(all, fmt.Sprint(r.RuleID, " ", r.Level, " ", r.Locations[0].PhysicalLocation.ArtifactLocation.URI, " ", len(r.PartialFingerprints["primaryLocationLineHash"])))
		}
		if text := run.Results[1].Message.Text; !run.Invocations[0].ExecutionSuccessful || !strings.HasPrefix(text, `See \[this\](1) {{0}}. Unproven`) {
			t.Errorf("want a successful run and a message without a link or placeholder, got %q", text)
		}
		return all
	}
	want := []string{"b2 error cart 18", "x1 error a%20b/_id 18", "a1 warning index 18", "d4 note cart 18", "c3 note index 18"}
	wantList(t, alerts("http://localhost:1/a%20b/7?x=1", "http://localhost:1/settings"), want...)
	wantList(t, alerts("http://localhost:2/settings", "http://localhost:2/a%20b/9"), want...)
}

func TestAVerificationShowsEachCheck(t *testing.T) {
	records := []journal.Record{start("verify", "Saving works.", "m"), step(1, "/")}
	for i, outcome := range []journal.Outcome{journal.OutcomePassed, journal.OutcomeFailed, journal.OutcomeUndecided, journal.OutcomePending} {
		records = append(records, journal.Record{Check: &journal.Check{N: i + 1, Text: "expect " + string(rune('A'+i)), Outcome: outcome, Evidence: "It said Oops"}})
	}
	records = append(records, journal.Record{Verdict: &journal.Verdict{Outcome: journal.OutcomeFailed, Reason: "Check 2 failed."}}, end(journal.Completed, ""))
	files := writeAll(t, saveRun(t, records), "")
	wantList(t, files.junit(t), "failure: the verification passed", "passed: 1. expect A", "failure: 2. expect B", "error: 3. expect C", "skipped: 4. expect D")
	files.want(t, "bugs.md", "**Verdict:** Failed. Check 2 failed.", "| 2 | **failed** | `expect B` | It said Oops |", "**not reached**")
	files.want(t, report.HTMLFile, "Failed. Check 2 failed.", "expect D", "It said Oops")
	if results := files.sarif(t).Results; len(results) != 1 || results[0].Level != "error" {
		t.Errorf("want the failed check as the one result, got %+v", results)
	}
}

func TestManyBarriersDoNotBuryABug(t *testing.T) {
	records := []journal.Record{start("scan", "", ""), step(1, "/")}
	for n := range 500 {
		records = append(records, journal.Record{Finding: &journal.Finding{ID: fmt.Sprint(n), Kind: "a11y", Severity: journal.Severities()[1+min(n, 1)], Title: "No label"}})
	}
	files := writeAll(t, saveRun(t, append(records,
		journal.Record{Finding: &journal.Finding{ID: "image", Kind: "http", Severity: journal.Minor, Title: "Missing image", Doubt: "time ran out"}},
		journal.Record{Finding: &journal.Finding{ID: "throw", Kind: "exception", Severity: journal.Major, Title: "It throws"}},
		journal.Record{Trial: &journal.Trial{Finding: "throw", Proof: journal.Flaky, Replays: journal.Replays{Hits: 2, Tries: 5}}},
		journal.Record{End: &journal.End{Status: journal.Completed, Unreached: []journal.Unreached{{What: "The rule totals", Reason: "its page was never open", Count: 1}}}},
	)), "")
	wantList(t, regexp.MustCompile(`(?m)^##+ .*`).FindAllString(files["bugs.md"], 5),
		"## Findings", "### 1. It throws", "### 2. Missing image", "## Accessibility", "### No label")
	files.want(t, "bugs.md", "and 450 more", "**Flaky:** only 2 of 5 replays", "**Unproven:** time ran out.", "- The rule totals: its page was never open")
	files.want(t, report.HTMLFile, `id="throw" data-pages="" open`, "flaky 2/5", "The 102 mildest of 502", "The rule totals")
}

func TestAFindingsElementIsMarkedInACopy(t *testing.T) {
	dir := saveRun(t, []journal.Record{start("scan", "", ""), step(1, "/"), {Finding: &journal.Finding{
		Severity: journal.Major, Screenshot: "shots/1.jpg", Box: &page.Box{X: 100, Y: 50, Width: 60, Height: 40},
	}}})
	if err := imaging.Save(imaging.New(320, 200, color.White), filepath.Join(dir, "shots/1.jpg")); err != nil {
		t.Fatal(err)
	}
	files := writeAll(t, dir, "")
	picture, err := imaging.Open(filepath.Join(dir, regexp.MustCompile(`shots/1-marked.*\.jpg`).FindString(files["bugs.md"])))
	if err != nil {
		t.Fatal(err)
	}
	for at, wantMark := range map[image.Point]bool{{94, 70}: true, {130, 95}: true, {130, 70}: false, {20, 20}: false} {
		if _, green, _, _ := picture.At(at.X, at.Y).RGBA(); green < 0x8000 != wantMark {
			t.Errorf("at %v: want marked = %v", at, wantMark)
		}
	}
	files.want(t, report.HTMLFile, `<rect class="mark" x="94" y="44" width="72" height="52"`, "data:image/jpeg;base64,")
}

func TestNoReportReadsOrWritesOutsideTheRun(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "private.jpg")
	dir := saveRun(t, []journal.Record{start("scan", "", ""), step(1, "/"), {Finding: &journal.Finding{
		Severity: journal.Major, Screenshot: "link.jpg", Box: &page.Box{Width: 9, Height: 9}, Steps: []string{"a", "b"}, Film: []string{outside, journal.FileName},
	}}})
	if err := imaging.Save(imaging.New(20, 20, color.White), outside); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(dir, "link.jpg")); err != nil {
		t.Fatal(err)
	}
	if files := writeAll(t, dir, ""); strings.Contains(files[report.HTMLFile], "base64,") || strings.Contains(files["bugs.md"], "marked") {
		t.Error("a file that is not one of the run's pictures was taken into a report")
	}
	before, _ := os.ReadFile(outside)
	if err := os.Rename(filepath.Join(dir, "link.jpg"), filepath.Join(dir, report.HTMLFile)); err != nil {
		t.Fatal(err)
	}
	_, err := report.Write(dir, report.Options{Formats: []string{report.HTML}})
	if after, _ := os.ReadFile(outside); err != nil || !bytes.Equal(before, after) {
		t.Errorf("a report did not take the place of a link, or was written through it (%v)", err)
	}
}

func TestTokensOfAnOlderJournalAreRedacted(t *testing.T) {
	const token = "9f8aB7c6d5E4f3a2b1c0d9e8"
	dir := saveRun(t, withReview(runSaying(app+"/?access_token="+token+" Authorization: Bearer "+token)))
	files := writeAll(t, dir, "")
	tables, _ := filepath.Glob(filepath.Join(dir, "tables", "*.csv"))
	for _, table := range tables {
		content, _ := os.ReadFile(table)
		files[table] = string(content) + strings.ToUpper(table)
	}
	for name, content := range files {
		if strings.Contains(strings.ToLower(content), strings.ToLower(token[:8])) || !strings.Contains(content, "REDACTED") {
			t.Errorf("%s is not redacted", name)
		}
	}
	if len(tables) == 0 {
		t.Error("no table was written")
	}
}

// withReview repeats the text of runSaying in the records that only some runs have.
func withReview(records []journal.Record) []journal.Record {
	s := records[0].Start.Task
	screen := journal.Screen{URL: s, Title: s}
	rows := [][]string{{s, "1"}, {s, "2"}, {s, "4"}}
	return append(records, journal.Record{Step: &journal.Step{N: 2, URL: s, Title: s, State: s}},
		journal.Record{Check: &journal.Check{Text: s, Source: s, Outcome: journal.OutcomeFailed, Evidence: s, URL: s}},
		journal.Record{Finding: &journal.Finding{ID: "more", Severity: journal.Minor, Title: s, Doubt: s, Element: s, Personas: []string{s}}},
		journal.Record{Reading: &journal.Reading{Screen: screen, After: s, Data: page.Data{
			Figures: []page.Figure{{Label: s, Value: s, Beside: s}},
			Datasets: []page.Dataset{
				{Title: s, Source: s, Form: "line", Columns: []string{s, s}, Rows: rows}, {Title: s, Source: s, Form: "pie", Columns: []string{s, s}, Rows: rows},
				{Title: s, Source: s, Form: "bar", Columns: []string{s, s}, Rows: rows},
			},
		}}},
		journal.Record{Measurement: &journal.Measurement{Screen: screen, Design: page.Design{Flaws: []page.Flaw{{Rule: "contrast", Element: s, Measured: s}}}}},
		journal.Record{Comment: &journal.Comment{Report: journal.UXReport, Screen: screen, Remarks: []string{s}}},
	)
}

// markup counts each element and attribute of a page.
func markup(page string) map[string]int {
	counts := map[string]int{}
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.Type != html.TextToken {
			counts[token.Type.String()+" "+token.Data]++
			for _, attribute := range token.Attr {
				counts[token.Data+" "+attribute.Key]++
			}
		}
	}
	return counts
}

func TestOutsideTextStaysTextInEveryFormat(t *testing.T) {
	t.Parallel()
	plain := writeAll(t, saveRun(t, withReview(runSaying("word"))), "")
	want := markup(plain[report.HTMLFile])
	closers := rapid.SampledFrom([]string{"", `"`, `'`, `" onclick="`, "</script>", "</title>", "</pre>", "]]>", "\uffff", "[[ATTACHMENT|/a]]", "javascript:"})
	inerttest.Check(t, func(rt *rapid.T) {
		text := "x" + closers.Draw(rt, "closer") + inerttest.Text().Draw(rt, "text")
		files := writeAll(t, saveRun(t, withReview(runSaying(text))), "")
		if got := markup(files[report.HTMLFile]); !maps.Equal(got, want) {
			maps.DeleteFunc(got, func(key string, n int) bool { return want[key] == n })
			rt.Fatalf("the HTML's markup changed: %v", got)
		}
		_, output, _ := strings.Cut(files[report.JUnitFile], "<system-out>")
		if files.junit(t); strings.Count(files[report.JUnitFile], "<failure") != 5 || strings.Contains(output, "[[ATTACHMENT|") || strings.ContainsAny(files[report.JUnitFile]+files[report.HTMLFile], "\x1b\x00\u009b\u202e") {
			rt.Fatalf("the JUnit changed, or a control character got through:\n%s", files[report.JUnitFile])
		}
		for _, result := range files.sarif(t).Results {
			if uri := result.Locations[0].PhysicalLocation.ArtifactLocation.URI; uri == "" || uri[0] == '/' || strings.ContainsAny(uri, ": <>") {
				rt.Fatalf("%q is not a relative path", uri)
			}
		}
	})
}

func TestABrokenRequirementIsOnTheFirstScreen(t *testing.T) {
	files := writeAll(t, saveRun(t, []journal.Record{
		start("scan", "", ""), step(1, "/"),
		{Requirement: &journal.Requirement{N: 1, Text: "Lists tasks", State: journal.Met}},
		{Requirement: &journal.Requirement{N: 2, Text: "Sorts <tasks>", State: journal.Broken}},
		end(journal.Completed, ""),
	}), "")
	wantInOrder(t, files[report.HTMLFile], `class="hero tone-bad"`, `class="verdict">2 requirements: 1 broken, 1 met.</p>`, "Sorts &lt;tasks&gt;", "Lists tasks")
}
