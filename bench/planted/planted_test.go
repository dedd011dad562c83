//go:build unix

package main

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

func smallApp(t *testing.T, data *string, faults ...fault) app {
	site := sitetest.New(t, sitetest.Pages{
		"/":         `<body><p>Total: 5</p><a href="/orders/7">Order</a><button onclick="window.own.bug">Show</button></body>`,
		"/orders/7": `<p>One lamp</p>`,
		"/unlinked": `<body><p>Nothing leads here</p></body>`,
	})
	return app{"small", "/", faults, func(context.Context, string) (running, error) {
		return running{client{url: site.URL}, func(context.Context) (string, error) { return *data, nil }}, nil
	}}
}

func TestAScanIsScoredByTheFaultsThatItFinds(t *testing.T) {
	data := "one order"
	a := smallApp(t, &data,
		fault{what: "total", path: "/", old: "Total: 5", new: "Total: NaN", kind: "content", sign: "NaN"},
		fault{what: "order", path: "/orders/*", status: http.StatusInternalServerError, kind: "http", sign: "/orders/"},
		scripted("unlinked", "/unlinked", "window.far.away", "away"),
	)
	b := bench{out: t.TempDir()}
	got, err := b.measure(t.Context(), a, func(ctx context.Context, address, dir string) (journal.Result, error) {
		run, err := session.Open(ctx, session.Options{Command: session.Scan, URL: address, OutputDir: dir, Seed: 1})
		if err != nil {
			return journal.Result{}, err
		}
		defer func() { _ = run.Close() }()
		return run.Run(ctx)
	})
	if err != nil {
		t.Fatal(err)
	}
	printed := tables([]score{got})
	for _, want := range []string{"| small | 3 | 2 | 2 | 1 | 1 |", "| unchanged |", "| All | 3 | 2 | 2 | 1 | 1 |", "unlinked: **missed**", "reading 'bug'"} {
		if !strings.Contains(printed, want) {
			t.Errorf("%q is not in\n%s", want, printed)
		}
	}
}

func TestChangedDataAndWeakFindingsAreToldApart(t *testing.T) {
	data := "one order"
	a := smallApp(t, &data, scripted("flaky", "/", "", "sometimes"), scripted("only noted", "/", "", "perhaps"))
	b := bench{out: t.TempDir()}
	got, err := b.measure(t.Context(), a, func(_ context.Context, _, dir string) (journal.Result, error) {
		data = "two orders"
		const lines = `{"start": {}} {"step": {"n": 1, "at_ms": 2500}} {"step": {"n": 2, "at_ms": 4000}}`
		return journal.Result{Dir: dir, Findings: []journal.Finding{
			{Title: "sometimes again", Severity: journal.Major, Proof: journal.Flaky, Step: 2},
			{Title: "sometimes", Severity: journal.Major, Proof: journal.Flaky, Step: 1},
			{Title: "perhaps", Severity: journal.Info, Proof: journal.Reproduced},
		}}, os.WriteFile(filepath.Join(dir, journal.FileName), []byte(lines), 0o600)
	})
	if err != nil || got.data != changed || got.found != 1 || got.reproduced != 0 || got.met[0].seconds != 2.5 {
		t.Errorf("got %+v, %v; want changed data, and one fault met after 2.5 s but not reproduced", got, err)
	}
}

func TestBuildsAreComparedOnTheFaultsThatBothMeet(t *testing.T) {
	old := score{met: []meeting{{"a", 10}, {"b", 30}, {"c", 5}, {"d", never}, {"e", never}}}
	now := score{app: "shop", met: []meeting{{"a", 4}, {"b", 6}, {"c", never}, {"d", 7}, {"e", never}}}
	got := timeTables([]score{old, old}, []score{now})
	for _, want := range []string{
		"| shop | 2 | 1 | 1 | 40.0 s, 10.0 s | 0.25 | 20.0 s, 5.0 s | 0.25 |", "| All | 2 | 1 | 1 |",
		"| both | shop | b | 30.0 s | 6.0 s |", "| only old | shop | c | 5.0 s | never |",
		"| only new | shop | d | never | 7.0 s |", "| neither | shop | e |",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}

func TestAFaultThatDoesNotFitStopsTheRun(t *testing.T) {
	b := bench{out: t.TempDir()}
	_, err := b.measure(t.Context(), smallApp(t, nil, fault{what: "sum", path: "/", old: "Sum: 5", new: "Sum: NaN"}), nil)
	if err == nil || !strings.Contains(err.Error(), `/ lacks "Sum: 5"`) {
		t.Errorf("got %v, want the text that the page lacks", err)
	}
}

func TestNoFindingCountsForTwoFaults(t *testing.T) {
	for _, a := range loudFaults().assign(new(bench).apps()) {
		for i, f := range a.faults {
			if first := slices.IndexFunc(a.faults, func(g fault) bool { return g.matches(journal.Finding{Kind: f.kind, Title: f.sign}) }); first != i {
				t.Errorf("%s: the sign of %q also fits %q", a.name, f.what, a.faults[first].what)
			}
		}
	}
}
