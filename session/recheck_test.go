package session_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/recheck"
)

func baselineOf(t *testing.T, site *sitetest.Site, steps ...string) *recheck.Baseline {
	t.Helper()
	planner := clicks(steps)
	result := run(t, session.Options{URL: site.URL, Planner: &planner})
	return &recheck.Baseline{Source: result.Dir, URL: result.URLs[0], Findings: ofKind(result, "exception").Findings}
}

func fates(result journal.Result) []string {
	var lines []string
	for _, r := range result.Rechecks {
		lines = append(lines, r.Message[len("Uncaught ReferenceError: "):]+": "+r.Fate.String())
	}
	slices.Sort(lines)
	return lines
}

func TestRecheckCallsOnlyWhatItReachedFixed(t *testing.T) {
	t.Parallel()
	const text = `<p>A page with enough on it that nobody would take it for one that is still loading.</p>`
	before := sitetest.New(t, sitetest.Pages{
		"/": `<button onclick="moved()">Sort rows</button><button onclick="mended()">Mend</button><button onclick="removed()">Print</button>
			<button onclick="masked()">Mask</button>`,
		"/admin": text + `<script>walled()</script>`, "/old": text + `<script>missing()</script>`,
	})
	baseline := baselineOf(t, before, "Sort rows", "Mend", "Print", "Mask", before.URL+"/admin", before.URL+"/old")
	after := sitetest.New(t, sitetest.Pages{
		"/":      `<nav><a href=# onclick="moved()">SORT ROWS →</a></nav><button onclick="this.append('ed')">Mend</button><button onclick="null.first; masked()">Mask</button>`,
		"/login": `<form><input type=password aria-label=Password></form>`,
	})
	after.Handle("/admin", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) })
	result := run(t, session.Options{Command: session.Recheck, URL: after.URL, Baseline: baseline})
	wantLines(t, "fates", fates(result),
		"masked is not defined: could not be reached", "mended is not defined: fixed", "missing is not defined: could not be reached",
		"moved is not defined: still there", "removed is not defined: could not be reached", "walled is not defined: could not be reached")
}

func TestScanSortsFindingsByItsBaseline(t *testing.T) {
	t.Parallel()
	const unlinked = `<button onclick="unlinked()">Far</button>`
	before := sitetest.New(t, sitetest.Pages{"/": `<button onclick="stays()">A</button><button onclick="goes()">B</button>`, "/far": unlinked})
	baseline := baselineOf(t, before, "A", "B", before.URL+"/far", "Far")
	after := sitetest.New(t, sitetest.Pages{
		"/":    "\n\n" + `<button onclick="stays()">A</button><button onclick="this.append('!')">B</button><button onclick="fresh()">C</button><button onclick="noisy()">D</button>`,
		"/far": unlinked,
	})
	result := run(t, session.Options{Command: session.Scan, URL: after.URL, Baseline: baseline, Ignore: []journal.IgnoreRule{{Text: "NOISY", Reason: "a widget"}}})
	var got []string
	for _, finding := range ofKind(result, "exception").Findings {
		got = append(got, string(finding.Baseline)+" "+finding.Message[len("Uncaught ReferenceError: "):])
	}
	slices.Sort(got)
	wantLines(t, "findings", got, "known stays is not defined", "known unlinked is not defined", "new fresh is not defined")
	wantLines(t, "fates", fates(result), "goes is not defined: fixed", "stays is not defined: still there", "unlinked is not defined: still there")
	if len(result.Ignored) != 1 || result.Ignored[0].Ignored != "a widget" {
		t.Errorf("ignored = %+v", result.Ignored)
	}
}

func TestRecheckUnderOtherConditionsCallsNothingFixed(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<input aria-label=Key><button onclick="fetch('/report'); this.append('!')">Load</button>`, "/calm": `<input aria-label=Key>`})
	site.Handle("/report", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	goTo := func(path string) page.Action { return page.Action{Kind: page.Navigate, Text: site.URL + path} }
	on := func(role, name string) page.Target {
		return page.Target{Locator: &page.Locator{Role: role, Name: name}}
	}
	desktop := page.Size{Width: 1280, Height: 800}
	known := map[string]journal.Finding{
		"":               {Conditions: journal.Conditions{Screen: desktop}},
		"signed in":      {Conditions: journal.Conditions{Screen: desktop, SignedIn: true}},
		"another device": {Conditions: journal.Conditions{Screen: page.Size{Width: 390, Height: 844}}},
		"--secret KEY":   {Actions: []page.Action{goTo("/calm"), {Kind: page.Type, On: on("textbox", "Key"), Text: "{{KEY}}"}}},
		"with a token":   {Actions: []page.Action{goTo("/calm?token=REDACTED-1")}},
		"now answers 401": {
			Actions: []page.Action{goTo("/"), {Kind: page.Click, On: on("button", "Load")}},
			Symptom: &journal.Symptom{Kind: journal.Answers, URL: site.URL + "/report", Status: http.StatusInternalServerError},
		},
	}
	baseline := &recheck.Baseline{URL: site.URL + "/"}
	for reason, finding := range sitetest.InOrder(known) {
		if finding.Actions == nil {
			finding.Actions = []page.Action{goTo("/calm")}
		}
		finding.ID, finding.Kind, finding.Title, finding.URL, finding.Replays = "id "+reason, "exception", reason, finding.Actions[0].Text, journal.Replays{Hits: 3, Tries: 3}
		baseline.Findings = append(baseline.Findings, finding)
	}
	for _, r := range run(t, session.Options{Command: session.Recheck, URL: site.URL, Baseline: baseline}).Rechecks {
		if (r.Fate == journal.Fixed) != (r.Title == "") || !strings.Contains(r.Reason, r.Title) {
			t.Errorf("%q is %s: %s", r.Title, r.Fate, r.Reason)
		}
	}
}
