package ui_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/inert/inerttest"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/ui"
)

func plain(records []journal.Record, verbose bool) string {
	channel := make(chan journal.Record, len(records))
	for _, record := range records {
		channel <- record
	}
	close(channel)
	var out strings.Builder
	ui.Plain(&out, channel, verbose)
	return out.String()
}

func summary(records []journal.Record) string {
	run := &journal.Run{Dir: "out/1"}
	for _, record := range records {
		run.Add(record)
	}
	var out strings.Builder
	ui.Summary(&out, run, []report.Document{{Title: "Bug report", Path: "out/1/bugs.md"}})
	return out.String()
}

func TestPlainPrintsWhatIsNew(t *testing.T) {
	const want = `run       http://localhost:3000/
model     qwen3-vl
task      Buy tea
note      The model is slow.
page      http://localhost:3000/
step 2    click link "Item 2" (42ms)
  nudge   Try another way
  thought Tea is in the cart
  result  opened the cart
  held    POST /cart
page      http://localhost:3000/cart
major     Total is NaN (on /cart)
`
	records := append(task(), click(3, ""))
	if got := plain(records, false); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if got := plain(records, true); strings.Count(got, "\nstep ") != 3 {
		t.Errorf("want all three steps when verbose, got:\n%s", got)
	}
}

func TestSummarySaysWhatWasFoundAndLeftAlone(t *testing.T) {
	const want = `
1 finding (1 major) in 2 steps on 2 pages (1.5s).
  ▲ major    Total is NaN (unproven, on /cart)

Skipped controls
  button "Delete" on /cart: says "delete"

Held writes never reached the server.
With --writes own, peruse makes records of its own, reads them back, and changes and deletes only those. If any data may change, add --allow-writes for the hosts in scope, or allow each:
  --allow-request 'POST /cart'

Stopped navigations lead outside the scope; --allow-host widens it.
  https://pay.example.test/

Bug report: out/1/bugs.md
Saved in out/1
`
	if got := summary(append(task(), end(journal.Completed))); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestSummaryCountsWhatItLeavesOut(t *testing.T) {
	records := task()
	for n := range 29 {
		records = append(records, finding(journal.Minor, fmt.Sprint("Slip ", n)))
	}
	if got := summary(records); !strings.Contains(got, "Total is NaN") || !strings.Contains(got, "and 7 more in result.json") {
		t.Errorf("got:\n%s", got)
	}
}

func TestPlainOutputHoldsNoControlCharacters(t *testing.T) {
	inerttest.Check(t, func(t *rapid.T) {
		records := runSaying(inerttest.Text().Draw(t, "text"))
		got := plain(records, true) + summary(records)
		if strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Fatalf("got %q", got)
		}
	})
}
