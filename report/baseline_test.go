package report_test

import (
	"fmt"
	"testing"

	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
)

// compared is a run whose baseline has a finding that it meets again, one that is fixed and one that it never replays.
func compared(command string, ids ...string) []journal.Record {
	findingOf := func(id string) *journal.Finding {
		return &journal.Finding{ID: id, Kind: "http", Severity: journal.Major, Title: "Bug " + id, URL: app + "/", Places: []string{app + "/"}}
	}
	first := start(command, "", "")
	first.Start.Ignore = []journal.IgnoreRule{{ID: "noise", Reason: "a vendor's script"}}
	first.Start.Baseline = &journal.Baseline{Findings: []journal.Known{findingOf("old").Known(), findingOf("mended").Known(), findingOf("far").Known()}}
	records := []journal.Record{first, step(1, "/"), {Recheck: &journal.Recheck{Known: findingOf("mended").Known(), Fate: journal.Fixed}}}
	for _, id := range ids {
		records = append(records, journal.Record{Finding: findingOf(id)})
	}
	return append(records, end(journal.Completed, ""))
}

func TestEveryFormatTellsNewFromKnownGoneAndIgnored(t *testing.T) {
	files := writeAll(t, saveRun(t, compared("scan", "old", "noise", "fresh")), "")
	wantList(t, files.junit(t), "passed: the run checked the app", "failure: Bug fresh [fresh]", "skipped: Bug old [old]", "skipped: Bug noise [noise]",
		"passed: Bug mended [mended]", "skipped: Bug far [far]")
	var results []string
	for _, result := range files.sarif(t).Results {
		results = append(results, fmt.Sprint(result.RuleID, " ", result.BaselineState))
	}
	wantList(t, results, "fresh new", "old unchanged")
	files.want(t, report.SARIFFile, `"ignored": [`, `"id": "noise"`, `"reason": "a vendor's script"`)
	files.want(t, "bugs.md", "2 findings (2 major). Against the baseline: 1 new, 1 known, 1 gone, 1 not reached. Ignored: 1.",
		"### 1. Bug fresh\n\n**new** · **major**", "- **gone** · Bug mended", "- **could not be reached** · Bug far", "Bug noise (`noise`): a vendor's script")
	files.want(t, report.HTMLFile, ">new (1)</option>", ">known (1)</option>", ">ignored (1)</option>", `<span class="pill">gone</span>`)
}

func TestARecheckPassesOnlyWhatIsFixed(t *testing.T) {
	files := writeAll(t, saveRun(t, compared(journal.RecheckCommand, "old")), "")
	wantList(t, files.junit(t), "error: the run checked the app", "failure: Bug old [old]", "passed: Bug mended [mended]", "error: Bug far [far]")
	files.want(t, "bugs.md", "**Verdict:** 1 still there, 1 fixed, 1 could not be reached.", "- **fixed** · Bug mended")
	files.want(t, report.HTMLFile, "This is not a pass", `<span class="pill">still there</span>`)
}
