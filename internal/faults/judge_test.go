//go:build linux

package faults

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/session/journal"
)

var (
	shownStep = regexp.MustCompile(`(?m)^(?:\[(\S+)\] +)?step (\d+) `)
	// A clear message names the cause and, after a semicolon or a full stop, the next step.
	clearMessage = regexp.MustCompile(`(?m)^peruse: .+[;.] \S.+`)
	rawError     = regexp.MustCompile(`panic|goroutine |context canceled|context deadline|broken pipe|file already closed|\{-32\d+|\x1b`)
)

// judge holds the run against all that is promised, and says in a few words how it ended.
func (t *trial) judge() string {
	if twin := t.twin.Load(); twin != nil {
		dir := t.folderOf(twin.finish(t.t), func(url string) bool { return url != t.app.url() })
		if twin.code() != 0 || dir == "" {
			t.t.Errorf("the run that shared the output folder failed:\n%s", twin)
		}
		t.load(dir, twin)
	}
	dir := t.folderOf(t.run, func(url string) bool { return url == t.app.url() })
	saved := t.load(dir, t.run)
	t.judgeExit(saved)
	ending := fmt.Sprintf("exit code %d", t.run.code())
	if dir != "" {
		t.judgeFindings(saved, t.run.code() == 0)
		t.judgeReports(dir)
	}
	if t.command == "scan" && saved.Opened() && saved.Status() != journal.Completed {
		ending += ", then resumed"
		t.resume(dir)
	}
	// A request may leave between the loss of the cookies and the news of it. Its step is dropped.
	lostCookies := strings.Contains(t.run.stdout.String()+t.run.stderr.String(), "network process crashed")
	if writes, guests := t.app.writes.Load(), t.app.guests.Load(); writes > 0 || t.signedIn && guests > 0 && !lostCookies {
		t.t.Errorf("%d writes passed the guard, and %d pages were asked for without the login", writes, guests)
	}
	return ending
}

// folderOf gives "" for a run that did not get as far as its first record.
func (t *trial) folderOf(r *run, isIts func(url string) bool) string {
	dirs, _ := filepath.Glob(filepath.Join(t.dir, "peruse_output", "2*")) // the pattern is well formed
	for _, dir := range dirs {
		if saved, err := journal.Load(dir); err == nil && isIts(saved.Start.URL) {
			return dir
		}
	}
	if shownStep.MatchString(r.stdout.String()) {
		t.t.Errorf("steps were shown, but no journal among %v opens", dirs)
	}
	return ""
}

// load checks that the steps are numbered without a gap, and include each that was shown.
func (t *trial) load(dir string, r *run) *journal.Run {
	saved, err := journal.Load(dir)
	if dir == "" || err != nil {
		return &journal.Run{}
	}
	counts := map[string]int{}
	for _, part := range append([]*journal.Run{saved}, saved.Members...) {
		member, _ := filepath.Rel(dir, part.Dir)
		_ = journal.Each(part.Dir, func(record journal.Record) error { // a member may not have begun
			if step := record.Step; step != nil {
				if step.N != counts[member] {
					t.t.Errorf("step %d stands where step %d should", step.N, counts[member])
				}
				counts[member]++
			}
			return nil
		})
	}
	for _, shown := range shownStep.FindAllStringSubmatch(r.stdout.String(), -1) {
		if n, _ := strconv.Atoi(shown[2]); n >= counts[filepath.Clean(shown[1])] {
			t.t.Errorf("%q was shown, but is not in the journal", shown[0])
		}
	}
	return saved
}

func (t *trial) judgeExit(saved *journal.Run) {
	code, said := t.run.code(), t.run.stderr.String()
	if raw := rawError.FindString(said + t.run.stdout.String()); raw != "" {
		t.t.Errorf("the output has %q", raw)
	}
	isIts := func(f fault) bool {
		return f.code == code && regexp.MustCompile(f.says).MatchString(said+t.run.stdout.String())
	}
	isSignal := func(f fault) bool { return f.code == 130 }
	switch {
	case code == 2 && !clearMessage.MatchString(said) && saved.Verdict == nil:
		t.t.Error("it failed without a clear message")
	case code == 0 && saved.Status() != journal.Completed:
		t.t.Errorf("exit code 0 for the status %s", saved.Status())
	case code == 0 && t.command == "verify" && (saved.Verdict == nil || saved.Verdict.Outcome != journal.OutcomePassed):
		t.t.Error("exit code 0 without a pass")
	case code == 0, t.any(isIts):
	case code == 2 && !saved.Opened(): // what cannot start says so
	case code == bySignal && !saved.Opened() && t.any(isSignal): // it came before the program could listen
	case code == 2 && t.command == "verify": // steps that lost their page give no verdict
	case code == 2 && t.command == "replay" && t.any(func(f fault) bool { return f.lossy }):
	case code == 1 && t.command == "verify" && t.any(func(f fault) bool { return f.lossy }): // it cannot be told from a page that froze
	default:
		t.t.Errorf("exit code %d does not fit the faults", code)
	}
}

// judgeFindings allows the app's own two and no other, and wants both proved of a scan that is whole.
func (t *trial) judgeFindings(saved *journal.Run, isWhole bool) {
	var proved []string
	for _, finding := range saved.Findings() {
		// Personas find the plain pages wanting in ways that no fault causes.
		if finding.Message != onLoad && finding.Message != onClick && (t.command != "focus-group" || finding.Kind != "a11y") {
			t.t.Errorf("false finding: %s (%s)", finding.Message, finding.Standing())
		}
		if finding.Proof == journal.Reproduced {
			proved = append(proved, finding.Message)
		}
	}
	if slices.Sort(proved); t.command == "scan" && isWhole && !t.any(func(f fault) bool { return f.lossy }) && !slices.Equal(proved, []string{onClick, onLoad}) {
		t.t.Errorf("proved: %q", proved)
	}
	for _, recheck := range saved.Rechecks() {
		if recheck.Fate == journal.Fixed {
			t.t.Errorf("called fixed: %s", recheck.Title)
		}
	}
}

func (t *trial) judgeReports(dir string) {
	if result, err := os.ReadFile(filepath.Join(dir, "result.json")); err == nil && !json.Valid(result) {
		t.t.Error("result.json is torn")
	}
	if report := t.suite.prepare(t.t, t.dir, "report", dir).start(t.t).finish(t.t); report.code() != 0 && !checkedNothing(report) {
		t.t.Errorf("the folder does not open:\n%s", report)
	}
}

// checkedNothing reports whether the report was written, of a run that failed before its first step and so is no pass.
func checkedNothing(report *run) bool {
	return strings.Contains(report.stderr.String(), "Nothing was checked") && strings.Contains(report.stdout.String(), "Bug report: ")
}

func (t *trial) resume(dir string) {
	t.app.listen()
	resumed := t.suite.prepare(t.t, t.dir, append([]string{"scan", "--resume", dir, "--no-model"}, t.common()...)...).start(t.t).finish(t.t)
	saved := t.load(dir, resumed)
	if t.judgeFindings(saved, true); resumed.code() != 0 || saved.Status() != journal.Completed || t.t.Failed() {
		t.t.Errorf("resumed:\n%s", resumed)
	}
}
