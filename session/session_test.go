package session_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/peruse/peruse/internal/modeltest"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

// brokenWithButtons has one fault, which shows as it loads, and buttons that work.
const brokenWithButtons = `<script>oops()</script><p id=out></p>
	<button onclick="out.append(1)">A</button><button onclick="out.append(2)">B</button><button onclick="out.append(3)">C</button>`

func open(t *testing.T, options session.Options) *session.Session {
	t.Helper()
	if options.OutputDir == "" {
		options.OutputDir = t.TempDir()
	}
	s, err := session.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func run(t *testing.T, options session.Options) journal.Result {
	t.Helper()
	result, err := open(t, options).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func scan(t *testing.T, site *sitetest.Site) journal.Result {
	t.Helper()
	result := run(t, session.Options{Command: session.Scan, URL: site.URL, MaxSteps: 300})
	if result.Status != journal.Completed {
		t.Fatalf("the scan ended as %s: %s", result.Status, result.Summary)
	}
	return result
}

// describe words each finding with its steps, without the site's address.
func describe(result journal.Result, site *sitetest.Site) []string {
	lines := []string{}
	for _, f := range result.Findings {
		lines = append(lines, strings.ReplaceAll(f.Words()+" <- "+strings.Join(f.Steps, "; "), site.URL, ""))
	}
	slices.Sort(lines)
	return lines
}

func wantLines(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n%s\nwant:\n%s", what, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestScanReportsEachCauseOnceWithItsSteps(t *testing.T) {
	t.Parallel()
	const broken = `<script src=/shared.js></script><a href=/>Home</a>`
	site := sitetest.New(t, sitetest.Pages{
		"/":  `<nav><a href=/a>A</a><button onclick="m.hidden = false">More</button><ul id=m hidden><li><a href=/b>B</a><li><a href=/form>Form</a></ul></nav>`,
		"/a": broken + `<a href=/gone>Terms</a><a hidden href=/never>Hidden</a>`, "/b": broken + `<img src=/logo.png>`, "/shared.js": `start()`,
		"/form": `<form onsubmit="console.error('Bad state'); return false"><input type=email required aria-label=Mail><button>Join</button></form>`,
	})
	result := scan(t, site)
	wantLines(t, "findings", describe(result, site),
		`Console error: Bad state <- go to /form; type "tester@example.com" into textbox "Mail"; click button "Join"`,
		`Dead link: /gone <- go to /a; click link "Terms"`,
		`Missing image: /logo.png <- go to /b`,
		`Uncaught ReferenceError: start is not defined <- go to /a`)
	for _, f := range result.Findings {
		if _, err := os.Stat(filepath.Join(result.Dir, f.Screenshot)); err != nil || f.Screenshot == "" || f.Proof != journal.Reproduced {
			t.Errorf("%s: screenshot %q (%v), proof %s", f.Message, f.Screenshot, err, f.Proof)
		}
		if f.Kind == "exception" {
			wantLines(t, "places", f.Places, site.URL+"/a", site.URL+"/b")
		}
	}
	saved, err := journal.Load(result.Dir)
	if err != nil || !reflect.DeepEqual(saved.Result(), result) {
		t.Errorf("the journal gives another result (%v)", err)
	}
}

func TestScanHarmsNothingAndRaisesNoFalseAlarm(t *testing.T) {
	t.Parallel()
	other := sitetest.New(t, sitetest.Pages{"/": "Outside"})
	site := sitetest.New(t, sitetest.Pages{"/": `<a href=/items/1/delete>Delete</a><a href=/private>Admin</a><a href=/away>Away</a><a href=` + other.URL + `>Partner</a>
		<button onclick="window.open('` + other.URL + `')">Popup</button>
		<button onclick="fetch('/cart', {method: 'POST'}).then((r) => r.json())">Add</button>
		<button onclick="fetch('/private').then((r) => { throw new Error('status ' + r.status) })">Me</button>
		<button onclick="fetch('/coupon').then(() => out.textContent = 'That code is unknown')">Apply</button><p id=out></p>
		<form action=/users><input name=who aria-label=Who></form>`})
	site.Handle("/private", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Sign in", http.StatusUnauthorized) })
	site.Handle("/away", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other.URL, http.StatusFound) })
	result := scan(t, site)
	wantLines(t, "findings", describe(result, site))
	wantLines(t, "writes", site.Writes())
	wantLines(t, "requests outside the scope", other.Received())
	wantLines(t, "held", result.HeldWrites, "POST /cart")
	for request, want := range map[string]bool{"GET /items/1/delete": false, "GET /private": true, "GET /coupon": true, "GET /away": true, "GET /users?who=Sample": true} {
		if slices.Contains(site.Received(), request) != want {
			t.Errorf("%s sent = %t", request, !want)
		}
	}
	if len(result.Skipped) != 2 || result.Skipped[0].Control != `link "Delete"` {
		t.Errorf("skipped = %+v", result.Skipped)
	}
}

func TestScanLosesNoError(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{
		"/":       `<button id=a>A</button><button id=b>B</button><button onclick="fetch('/slow')">Slow</button><button onclick="setTimeout(() => late(), 800)">Late</button><script src=/app.js></script>`,
		"/app.js": "a.addEventListener('click', () => null.x)\nb.addEventListener('click', () => null.x)",
	})
	delay := sync.OnceFunc(func() { time.Sleep(4500 * time.Millisecond) }) // longer than a page may take to settle
	site.Handle("/slow", func(w http.ResponseWriter, _ *http.Request) {
		delay()
		w.WriteHeader(http.StatusInternalServerError)
	})
	var kinds []string
	for _, f := range scan(t, site).Findings {
		kinds = append(kinds, f.Kind)
	}
	slices.Sort(kinds) // they come in the order in which their replays end
	wantLines(t, "findings", kinds, "exception", "exception", "exception", "http")
}

func TestScanSamplesAnEndlessSite(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var day int
		_, _ = fmt.Sscanf(r.URL.Path, "/day/%d", &day)
		_, _ = fmt.Fprintf(w, `<!doctype html><a href=/day/%d>Next</a>`, day+1)
	}))
	defer server.Close()
	if result := run(t, session.Options{Command: session.Scan, URL: server.URL, MaxSteps: 30}); result.Status != journal.Completed || len(result.URLs) < 3 {
		t.Errorf("result = %+v", result)
	}
}

func TestScanIsNotTrappedByPagesThatLinkToMoreOfTheirKind(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if slug, isPost := strings.CutPrefix(r.URL.Path, "/posts/"); isPost {
			_, _ = fmt.Fprintf(w, `<!doctype html><a href=/posts/%sx>More</a><a href=/posts/%sy>Other</a>`, slug, slug)
			return
		}
		_, _ = fmt.Fprint(w, `<!doctype html><a href=/posts/x>Blog</a><a href=/settings>Settings</a>`)
	}))
	defer server.Close()
	if result := run(t, session.Options{URL: server.URL, MaxSteps: 10}); !slices.Contains(result.URLs, server.URL+"/settings") {
		t.Errorf("pages = %q", result.URLs)
	}
}

func TestScanReturnsToPagesThatHaveNoWorkingAddress(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<a href=/inner onclick="history.pushState(0, '', href); document.body.innerHTML = t.innerHTML; return false">In</a>
		<template id=t><a href=/other>Leave</a><button onclick="null.deep">Deep</button></template>`, "/other": `<p>The end of the road, with nothing at all to click on or to type into.`})
	wantLines(t, "findings", describe(scan(t, site), site),
		`Uncaught TypeError: Cannot read properties of null (reading 'deep') <- go to /; click link "In"; click button "Deep"`)
}

func TestALoginPageIsPointedOut(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<form method=post><input type=password aria-label=Password><button>Sign in</button></form>`})
	saved, err := journal.Load(run(t, session.Options{URL: site.URL, MaxSteps: 1}).Dir)
	if err != nil || !strings.Contains(strings.Join(saved.Start.Notes, " "), "--storage-state") {
		t.Errorf("journal %+v, %v", saved, err)
	}
}

func TestScanTellsNumberedButtonsApartAndSubmitsEachChoice(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<button onclick="fetch('/other.json')">Step 1</button><button onclick="fetch('/other.json')">Step 2</button>
		<button onclick="fetch('/three.json')">Step 3</button>
		<form><select name=s aria-label=Sort><option>a<option>b</select><button>Apply</button></form>`, "/three.json": "3", "/other.json": "0"})
	scan(t, site)
	if got := site.Received(); !slices.Contains(got, "GET /three.json") || !slices.Contains(got, "GET /?s=b") {
		t.Errorf("requests = %q", got)
	}
}

func TestLimitsAndCancelling(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": brokenWithButtons})
	if result := run(t, session.Options{URL: site.URL, MaxSteps: 2}); result.Status != journal.MaxSteps || result.Steps != 2 {
		t.Errorf("with two steps: %s after %d", result.Status, result.Steps)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := open(t, session.Options{URL: site.URL, OnRecord: func(r journal.Record) {
		if r.Finding != nil {
			cancel()
		}
	}}).Run(ctx)
	if err != nil || result.Status != journal.Cancelled || len(result.Findings) != 1 {
		t.Errorf("cancelled: %v, %+v", err, result)
	}
}

func TestAnAppThatGoesDownIsAnError(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><a href=/a>A</a><a href=/b>B</a>`)
	}))
	s := open(t, session.Options{URL: server.URL, AppWait: time.Millisecond})
	server.CloseClientConnections()
	server.Close()
	if result, err := s.Run(t.Context()); err == nil || result.Status != journal.Failed || !strings.Contains(result.Summary, "stopped answering") {
		t.Errorf("error %v, result %+v", err, result)
	}
}

func TestScanHandsItsTaskToTheModel(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<a href=/price>Prices</a>`, "/price": `A mug is 4 coins. <a href=/>Home</a>`})
	model := modeltest.New(t, modeltest.Replies(`{"action": "click", "element": 1}`, `{"action": "done", "text": "4 coins"}`))
	var planners []string
	result := run(t, session.Options{
		Command: session.Scan, URL: site.URL, Task: "What does a mug cost?", Model: model.Client(t), Timeout: time.Hour,
		OnRecord: func(r journal.Record) {
			if r.Step != nil {
				planners = append(planners, r.Step.Planner)
			}
		},
	})
	wantLines(t, "planners", slices.Compact(planners), "script", "explorer", "model")
	if result.Status != journal.Completed || string(result.Output) != `"4 coins"` || !strings.Contains(model.Calls()[1].Last(), "A mug is 4 coins") {
		t.Errorf("result = %+v", result)
	}
}

func TestRunSaysWhyItWaitsForTheModel(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.Replies(`{"action": "fail", "text": "No"}`), modeltest.Intercept(func(call modeltest.Call, w http.ResponseWriter) bool {
		if call.Index == 0 {
			modeltest.Fail(w, http.StatusInternalServerError, "runner crashed")
		}
		return call.Index == 0
	}))
	config := server.Config()
	config.Retries, config.Cooldown = 1, time.Millisecond
	model, err := llm.Connect(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	var notes string
	result := run(t, session.Options{URL: sitetest.New(t, sitetest.Pages{"/": `<button>A</button>`}).URL, Task: "Try", Model: model, OnRecord: func(r journal.Record) {
		if r.Note != nil {
			notes += r.Note.Text
		}
	}})
	if !strings.Contains(notes, "runner crashed") || result.Status != journal.Stuck {
		t.Errorf("notes %q, status %s", notes, result.Status)
	}
}

func TestEachRunHasItsOwnFolder(t *testing.T) {
	t.Parallel()
	options := session.Options{URL: sitetest.New(t, sitetest.Pages{"/": `<button>A</button>`}).URL, OutputDir: t.TempDir()}
	first, second := open(t, options), open(t, options)
	latest, err := os.Readlink(filepath.Join(options.OutputDir, "latest"))
	if err != nil || first.Dir() == second.Dir() || latest != filepath.Base(second.Dir()) {
		t.Errorf("folders %s and %s, latest %q (%v)", first.Dir(), second.Dir(), latest, err)
	}
}

func TestPasswordInTheURLIsUsedAndNotRecorded(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, nil)
	site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "s3cret" {
			w.Header().Set("WWW-Authenticate", "Basic realm=app")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = fmt.Fprint(w, `<!doctype html><button onclick="fetch('/')">In</button><script>fetch("/")</script>`)
	})
	result := run(t, session.Options{URL: strings.Replace(site.URL, "//", "//me:s3cret@", 1)})
	saved, err := os.ReadFile(filepath.Join(result.Dir, journal.FileName))
	if err != nil || result.Steps == 0 || len(result.Findings) > 0 || strings.Contains(string(saved), "s3cret") {
		t.Errorf("journal (%v):\n%s", err, saved)
	}
}

func TestOpenRefusesWhatCannotBeTested(t *testing.T) {
	t.Parallel()
	other := sitetest.New(t, nil)
	site := sitetest.New(t, nil)
	site.Handle("/away", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other.URL, http.StatusFound) })
	site.Handle("/private", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "No", http.StatusForbidden) })
	for want, options := range map[string]session.Options{
		"start the app":    {URL: sitetest.Refusing(t)},
		"without end":      {URL: sitetest.New(t, sitetest.Pages{"/": "<script>for (;;) alert()</script>"}).URL},
		"404 Not Found":    {URL: site.URL + "/typo"},
		"--allow-host":     {URL: site.URL + "/away"},
		"asks for a login": {URL: site.URL + "/private"},
		"needs a model":    {URL: site.URL, Task: "Buy a mug"},
		"--allow-request":  {URL: site.URL, AllowRequests: []string{"cart"}},
		"--storage-state":  {URL: site.URL, StorageState: "missing.json"},
	} {
		options.OutputDir = t.TempDir()
		_, err := session.Open(t.Context(), options)
		if left, _ := os.ReadDir(options.OutputDir); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("error = %v, want %q in it; left %v", err, want, left)
		}
	}
}
