//go:build unix

package main

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/peruse/peruse/bench/explorer"
	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/browser/install"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

func TestFunctionsAreCountedAcrossPagesWithoutBeingNoticed(t *testing.T) {
	site := sitetest.New(t, sitetest.Pages{
		"/": `<script src="/app.js"></script><button onclick="say(this)">Say</button><a href="/next">Next</a>
			<a href="/logout">Log out</a>
			<script type="text/template">function notCode() {}</script><script>const page = 1; (() => {})()</script>`,
		"/next":   `<a href="/">Back</a><script>const page = 2; (() => {})(); new class { constructor() { throw new Error("no 42") } }</script>`,
		"/app.js": "'use strict'; function say(to) { to.append(`\n${isStrict()}`); if (!isStrict()) lost() }\nfunction isStrict() { return !this }\nfunction unused() { return 1 }",
	})
	chromium, err := install.Find(true)
	if err != nil {
		t.Fatal(err)
	}
	var held []string
	scan := explorer.Tool{Name: "peruse", Run: func(ctx context.Context, j explorer.Job) (done explorer.Account, err error) {
		s, err := session.Open(ctx, session.Options{Command: session.Scan, URL: j.URL, OutputDir: j.Dir, Browser: browser.Options{Path: j.Browser}})
		if err != nil {
			return done, err
		}
		defer func() { _ = s.Close() }()
		result, err := s.Run(ctx)
		for _, finding := range result.Findings {
			done.Faults = append(done.Faults, explorer.FaultOf(finding))
		}
		held = result.HeldWrites
		return done, err
	}}
	address, _ := url.Parse(sitetest.New(t, sitetest.Pages{"/": "The copy from before the reset"}).URL + "/")
	served := serveInstrumented(address, nil)
	defer served.Close()
	b := bench{chromium: chromium, out: t.TempDir(), limit: time.Hour, reset: "echo " + site.URL}
	got, err := b.measure(t.Context(), "site", served, entrant{Tool: scan, folder: "new"})
	if err != nil {
		t.Fatal(err)
	}
	if functions, _ := served.functions.size(); functions != 5 || len(got.Firsts) != 4 {
		t.Errorf("%d of %d functions ran, want 4 of 5", len(got.Firsts), functions)
	}
	if len(got.Screens) != 2 || served.ways[way{"/", "/logout"}] != 1 {
		t.Errorf("the screens were opened after %v, and the ways are %v", got.Screens, served.ways)
	}
	if len(got.Faults) != 1 || got.Faults[0] != (explorer.Fault{Kind: "exception", What: "no #"}) || len(held) > 0 {
		t.Errorf("the scan found %q and held %q", got.Faults, held)
	}
}

func TestBothToolsReportsAreWordedAlike(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace.jsonl")
	const lines = `{"timestamp": 1, "action": null, "snapshots": [{"name": "uncaughtExceptions", "value": ["Uncaught (in promise) TypeError: row 7 is gone\n at a"]}]}
		{"timestamp": 2, "action": "Back", "state": {"url": "http://a/orders/7?x"}, "snapshots": [{"name": "responseStatus", "value": 500}, {"name": "consoleErrors", "value": [{"args": ["lost", 3]}]}]}
		{"timestamp": 9, "action": "Back", "state": {"url": "http://a/late"}, "snapshots": [{"name": "responseStatus", "value": 404}]}`
	if err := os.WriteFile(trace, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	theirs := outcome{Tool: "Bombadil", Seconds: 1, Firsts: []time.Duration{0, 4 * time.Second}}
	if err := theirs.AddTrace(trace, time.UnixMicro(5)); err != nil {
		t.Fatal(err)
	}
	ours := outcome{Tool: "peruse", Seconds: 1, Firsts: []time.Duration{0, time.Second, 2 * time.Second}}
	for _, finding := range []journal.Finding{
		{Kind: "exception", Evidence: "Uncaught (in promise) TypeError: row 12 is gone\nat b"},
		{Kind: "http", Symptom: &journal.Symptom{Kind: journal.Answers, Status: 500, URL: "http://b/orders/8"}},
		{Kind: "dead-control", Title: "Save does nothing"},
	} {
		ours.Faults = append(ours.Faults, explorer.FaultOf(finding))
	}
	idle := outcome{Tool: "peruse", Seconds: 1}
	got := strings.ReplaceAll(tables([]comparison{{app: "shop", functions: 4, peruse: []outcome{ours, idle, ours}, bombadil: []outcome{theirs}}}), `\`, "")
	for _, want := range []string{
		"| shop | peruse | 2 (0 to 2) | 1 (0 to 1) | 0 | 75.0% (0.0% to 75.0%) of 4 | 0.0 | 1.0 s (1.0 s to never) |",
		"| shop | Bombadil | 3 | 0 | 0 | 50.0% of 4 | 1.0 | 4.0 s |",
		"| console | lost `#` | 0 | 1 |", "| exception | row `#` is gone | 2 | 1 |", "| http | 500 /orders/:id | 2 | 1 |",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the tables lack %s:\n%s", want, got)
		}
	}
}
