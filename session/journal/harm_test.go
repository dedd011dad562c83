package journal_test

import (
	"slices"
	"testing"

	"github.com/peruse/peruse/session/journal"
)

func TestFindingsAreRankedByHarm(t *testing.T) {
	major := func(id, kind string, stakes ...journal.Stake) journal.Finding {
		return journal.Finding{ID: id, Kind: kind, Severity: journal.Major, Proof: journal.Reproduced, Stakes: stakes}
	}
	unproven, minor := major("unproven", "exception", journal.AtPayment), major("minor", "number", journal.AtPayment, journal.AtMoney)
	unproven.Proof, minor.Severity = journal.Unproven, journal.Minor
	want := []journal.Finding{
		major("checkout", "exception", journal.AtPayment, journal.AtForm), major("lost input", "write"), major("crash", "exception"),
		major("help link", "http"), major("footer link", "http", journal.AtAside), unproven, major("barrier", journal.Accessibility), minor,
	}
	var run journal.Run
	for _, finding := range slices.Backward(want) {
		run.Add(journal.Record{Finding: &finding})
	}
	for i, got := range run.Findings() {
		if got.ID != want[i].ID {
			t.Errorf("place %d has %q, want %q", i+1, got.ID, want[i].ID)
		}
	}
}

func TestRulesAndBaselinesInTheChecksOwnWordsStillFit(t *testing.T) {
	const message = "Uncaught TypeError: e.total is not a function"
	runWith := func(start journal.Start) *journal.Run {
		run := &journal.Run{}
		run.Add(journal.Record{Start: &start})
		run.Add(journal.Record{Finding: &journal.Finding{ID: "new", BundleID: "old", Kind: "exception", Title: "It crashes", Message: message, Evidence: "in row 7"}})
		run.Add(journal.Record{Trial: &journal.Trial{Finding: "new", Title: `"Pay" crashes`, Account: &journal.Account{Message: message, Evidence: "in row 1"}}})
		return run
	}
	for rule, fits := range map[journal.IgnoreRule]bool{
		{Text: "uncaught typeerror"}: true, {Text: "row 7"}: true, {Text: "row 1"}: true, {Text: `"Pay" crashes`}: true, {ID: "old"}: true,
		{ID: "other"}: false, {Text: "row 2"}: false,
	} {
		rule.Reason = "known"
		if run := runWith(journal.Start{Ignore: []journal.IgnoreRule{rule}}); (len(run.Ignored()) == 1) != fits {
			t.Errorf("%+v ignores %v", rule, run.Ignored())
		}
	}
	run := runWith(journal.Start{Baseline: &journal.Baseline{Findings: []journal.Known{{ID: "old", Kind: "exception", Title: message}}}})
	if run.Findings()[0].Baseline != journal.IsKnown || run.Rechecks()[0].Fate != journal.StillThere {
		t.Errorf("against its baseline: %s", run.Comparison())
	}
}
