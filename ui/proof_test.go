//go:build unix

package ui_test

import (
	"strings"
	"testing"

	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/ui"
)

func trial(id string, proof journal.Proof, hits, tries int) journal.Record {
	return journal.Record{Trial: &journal.Trial{Finding: id, Proof: proof, Replays: journal.Replays{Hits: hits, Tries: tries}}}
}

func TestAFindingsBadgeFollowsItsTrials(t *testing.T) {
	s := open(t, setup{})
	s.send(start(), click(1, ""), finding(journal.Major, "Total is NaN"))
	s.see("/cart ?")
	s.send(trial("Total is NaN", journal.Reproduced, 1, 1))
	s.see("/cart !", "! reproduced: Total is NaN")
	s.miss("✓")
	s.send(trial("Total is NaN", journal.Flaky, 2, 5))
	s.see("/cart ≈", "≈ flaky 2/5: Total is NaN")
	s.press("3j")
	s.see("flaky, in 2 of 5 replays")
}

func TestPlainLinesSayWhenAProofChangesAndLeaveOutTheIgnored(t *testing.T) {
	records := make(chan journal.Record, 6)
	first := start()
	first.Start.Ignore = []journal.IgnoreRule{{ID: "B", Reason: "noise"}}
	for _, record := range []journal.Record{first, finding(journal.Major, "A"), finding(journal.Major, "B"), trial("A", journal.Reproduced, 1, 1), trial("A", journal.Reproduced, 3, 3), trial("B", journal.Flaky, 1, 2)} {
		records <- record
	}
	close(records)
	var out strings.Builder
	if ui.Plain(&out, records, false); !strings.HasSuffix(out.String(), "A (on /cart)\nproof     A (reproduced, in 1 of 1 replay)\n") {
		t.Errorf("got:\n%s", &out)
	}
}

func TestThePreviewStaysWithOneWorkerWhileItIsBusy(t *testing.T) {
	by := func(worker, n int, atMS int64, path, screenshot string) journal.Record {
		record := visit(n, path)
		record.Step.Worker, record.Step.AtMS, record.Step.Screenshot = worker, atMS, screenshot
		return record
	}
	s := open(t, setup{})
	s.send(start(), by(0, 1, 100, "/shop", "red.png"), by(1, 2, 200, "/cart", "blue.png"), by(0, 3, 300, "/shop", ""), by(1, 4, 400, "/cart", ""))
	s.see("Item 4", "/shop w1", "/cart w2", "/shop ◂", "/cart ◂", "Page /shop")
	s.seeColour(red)
	s.send(by(1, 5, 5000, "/cart", ""))
	s.seeColour(blue)
	s.miss("/shop ◂")
}

func TestTheHeaderSaysWhenOnlyProofIsLeft(t *testing.T) {
	s := open(t, setup{})
	s.send(start(), click(1, ""))
	s.see("running")
	s.send(journal.Record{Note: &journal.Note{Text: "Only replays are left.", Proving: true}})
	s.see("proving")
}
