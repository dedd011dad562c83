//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func TestScreensHaveNoIDsOrValues(t *testing.T) {
	for address, want := range map[string]string{
		"http://a/orders/12/edit?tab=2&q=lamp#top":              "/orders/:id/edit?q&tab",
		"http://a/commit/0a1b2c3d4e":                            "/commit/:id",
		"http://a/index2.html":                                  "/index2.html",
		"http://a/#!/u/123e4567-e89b-12d3-a456-426614174000?x=": "/#/u/:id?x",
		"http://b/": "",
	} {
		if got := screenOf(address, "a"); got != want {
			t.Errorf("%s is %q, want %q", address, got, want)
		}
	}
}

func seconds(values ...int) (times []time.Duration) {
	for _, value := range values {
		times = append(times, time.Duration(value)*time.Second)
	}
	return times
}

func TestBuildsAreComparedByTimeAndOrder(t *testing.T) {
	opened := func(from, to string) step { return step{action: page.Action{Kind: page.Navigate}, from: from, to: to} }
	old := outcome{Tool: "old", Firsts: seconds(1, 2, 3, 80), Screens: seconds(1, 50), steps: []step{
		opened("/a", "/a"), {action: page.Action{Kind: page.Click}, from: "/a", to: "/b"}, opened("/moved", "/c"), opened("/d", "/d"),
	}}
	fresh := outcome{Tool: "new", Firsts: seconds(1, 2, 3, 20, 30), Screens: seconds(1), steps: []step{opened("/", "/"), opened("/a", "/a")}}
	for n := range 25 {
		day := &page.Locator{Role: "button", Name: string(rune('a' + n)), Container: fmt.Sprintf(`dialog "Week %d"`, n)}
		fresh.steps = append(fresh.steps, step{n: n + 2, action: page.Action{On: page.Target{Locator: day}}, from: "/a", to: "/a"})
	}
	fresh.steps = append(fresh.steps, opened("/b", "/b"))
	c := comparison{app: "shop", limit: 100 * time.Second, ways: ways{}, old: []outcome{old}, peruse: []outcome{fresh},
		bombadil: []outcome{{Firsts: seconds(1, 4)}}, remembering: []outcome{{Firsts: seconds(1, 2, 30)}}}
	c.ways.addSteps(old.steps)
	c.ways.addLinks("http://h/", []string{"http://h/a", "http://h/logout", "http://other/d"})
	c.ways.addLinks("http://h/b", []string{"http://h/moved"})
	c.ways.addLinks("http://h/c", []string{"http://h/d"})
	got := strings.ReplaceAll(buildTables([]comparison{c}), `\`, "")
	for _, want := range []string{
		"| 5 | 1 | 20.0 s; 25% of its 80.0 s; 20% of the time | never; 50.0% of the count at 50 s | 2.0 s; 50% of its 4.0 s;",
		"| 3 | 0 | never; 50.0% of the count at 20 s |",
		"| shop | step 21, 0.0 s | dialog \"Week `#`\" on /a | 2 of 4 | /b /c |",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the tables lack %s:\n%s", want, got)
		}
	}
}

func TestARunEndsAtItsGoalsByItsOwnJournal(t *testing.T) {
	dir, began := t.TempDir(), time.Now().Add(-time.Minute)
	lines := fmt.Sprintf(`{"start": {"url": "http://a/", "began": %q}} {"step": {"url": "http://a/1"}} {"step": {"url": "http://a/2"}}
		{"step": {"url": "http://a/"}}`, began.Add(time.Second).Format(time.RFC3339Nano))
	if err := os.Symlink(".", filepath.Join(dir, "latest")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, journal.FileName), []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	var w watcher
	w.ran.Store(5)
	for g, want := range map[goal]bool{
		{5, 2, 0, time.Hour}: true, {6, 2, 0, time.Hour}: false, {5, 3, 0, time.Hour}: false,
		{5, 2, time.Hour, time.Hour}: false, {6, 3, 0, time.Minute}: true,
	} {
		if got := g.isOver(&w, dir, began); got != want {
			t.Errorf("%+v is over: %t, want %t", g, got, want)
		}
	}
	if (goal{5, 2, 0, time.Hour}).isOver(&w, dir, time.Now()) {
		t.Error("the journal of an earlier run has ended a later one")
	}
}
