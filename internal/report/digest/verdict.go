// Package digest says what a run amounts to, so that every format says the
// same. Its sentences quote pages and models, and are plain text unless they
// are called Markdown.
package digest

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/session/journal"
)

// Checked reports whether the run got as far as seeing a page of the app.
func Checked(run *journal.Run) bool {
	return run.Opened() && (run.Last.N > 0 || !run.Last.Failed)
}

// Shortfall says why the run cannot count as a pass, whatever it found. It is
// empty for one that did its work or explored up to its limits.
func Shortfall(run *journal.Run) string { return journal.Sentences(run.Caveat(), Unfinished(run)) }

// Unfinished is the part of Shortfall that comes from how the run ended.
func Unfinished(run *journal.Run) string {
	status := run.Status()
	switch {
	case !Checked(run) || run.Last.N == 0 && run.End != nil && status != journal.Completed:
		return nothingChecked + " " + Ending(run)
	case run.End == nil || status == journal.Stuck || status == journal.Cancelled || status == journal.Failed:
		return Ending(run)
	case run.Start.Command == "run" && run.Start.Task != "" && status != journal.Completed:
		return "The task was not finished. " + Ending(run)
	case IsVerification(run) && (run.Verdict == nil || run.Verdict.Outcome == journal.OutcomeUndecided):
		return ownVerdict(run)
	case IsRecheck(run) && unreached(run) > 0:
		return journal.Count(unreached(run), "finding") + " could not be reached."
	case IsRecheck(run): // each persona replays only some of them
		return ""
	}
	for _, member := range run.Members {
		if why := Unfinished(member); why != "" {
			return member.Start.Persona + ": " + why
		}
	}
	return ""
}

// Halt is what Unfinished says and the Verdict does not, for a first screen.
func Halt(run *journal.Run) string {
	why := strings.TrimPrefix(Unfinished(run), nothingChecked+" ")
	if strings.Contains(Verdict(run), why) {
		return ""
	}
	return why
}

const nothingChecked = "Nothing was checked."

// IsVerification reports whether the run was asked to pass or fail something.
func IsVerification(run *journal.Run) bool { return run.Start.Command == "verify" }

// Verdict is the first line of a report.
func Verdict(run *journal.Run) string {
	if IsRecheck(run) {
		return journal.Sentences(run.Caveat(), run.Comparison(), run.Doubts())
	}
	verdict := journal.Sentences(run.Caveat(), run.ChangeTally(), run.Spec.Tally(), ownVerdict(run), run.Doubts())
	if Checked(run) {
		verdict += " " + run.Comparison()
	}
	if n := len(run.Ignored()); n > 0 {
		verdict = fmt.Sprintf("%s Ignored: %d.", strings.TrimSpace(verdict), n)
	}
	return strings.TrimSpace(verdict)
}

func ownVerdict(run *journal.Run) string {
	bugs, notes := Findings(run)
	found := ""
	if len(bugs) > 0 {
		found = fmt.Sprintf("%s (%s)%s.", journal.Count(len(bugs), "finding"), journal.Tally(bugs), proven(bugs))
		found += barriersAmong(bugs)
		if len(notes) > 0 {
			found += fmt.Sprintf(" Also %s.", journal.Count(len(notes), "note"))
		}
	}
	switch {
	case run.Verdict != nil:
		return strings.TrimSpace(fmt.Sprintf("%s. %s %s", run.Verdict.Headline(), run.Verdict.Reason, found))
	case IsVerification(run):
		return strings.TrimSpace("No verdict. The run stopped before it had decided its checks. " + found)
	case found != "" || run.Caveat() != "" || len(run.Spec.In(journal.Broken)) > 0:
		return found
	case !Checked(run):
		return "None. " + nothingChecked
	case Shortfall(run) != "":
		return "None. No bug was found, but the run is incomplete."
	}
	if run.Compared != nil {
		return "No new bugs found."
	}
	return "No bugs found in what was covered."
}

// barriersAmong keeps dozens of accessibility findings from passing for as many broken features.
func barriersAmong(bugs []journal.Finding) string {
	switch others := len(slices.DeleteFunc(slices.Clone(bugs), IsAccessibility)); {
	case others == len(bugs) || len(bugs) == 1:
		return ""
	case others == 0:
		return " All concern accessibility."
	case others == len(bugs)-1:
		return " One concerns accessibility."
	default:
		return fmt.Sprintf(" Of the %d, %d concern accessibility.", len(bugs), len(bugs)-others)
	}
}

func proven(bugs []journal.Finding) string {
	n := 0
	for _, bug := range bugs {
		if bug.Proof == journal.Reproduced {
			n++
		}
	}
	switch {
	case n == 0:
		return ""
	case len(bugs) == 1:
		return ", reproduced"
	case n == len(bugs):
		return ", all reproduced"
	}
	return fmt.Sprintf(", of which %d reproduced", n)
}

// Covered says in a line how much was tested.
func Covered(run *journal.Run) string {
	if !Checked(run) {
		return "Nothing."
	}
	text := fmt.Sprintf("%s in %s.", journal.Count(run.URLs.Len(), "page"), journal.Count(run.Last.N, "step"))
	if len(run.Start.Only) > 0 {
		text = "Only " + strings.Join(run.Start.Only, ", ") + ": " + text
	}
	if shard := run.Start.Shard; shard.Count > 1 {
		text = fmt.Sprintf("Only shard %d of %d: %s", shard.Index, shard.Count, text)
	}
	var gaps []string
	gap := func(n int, noun, state string) {
		if n > 0 {
			gaps = append(gaps, journal.Count(n, noun)+" "+state)
		}
	}
	gap(run.Last.Untried, "action", "untried")
	gap(len(run.Skipped), "control", "skipped")
	gap(run.HeldWrites.Len(), "write", "held")
	gap(run.Blocked.Len(), "navigation", "blocked")
	if len(gaps) > 0 {
		text += " Left out: " + strings.Join(gaps, ", ") + "."
	}
	return text + upheld(run)
}

// upheld words what the app got right, which is what a clean run has to tell.
func upheld(run *journal.Run) string {
	var parts []string
	for _, kind := range [][2]string{
		{"sort", "sorted list"}, {"filter", "filter"}, {"paging", "pager"}, {"number", "number"}, {"link", "row link"},
		{"state", "reload"}, {"write", "form"}, {"failure", "handled failure"}, {"locale", "time-zone test"},
	} {
		if n := cmp.Or(run.End, &journal.End{}).Upheld[kind[0]]; n > 0 {
			parts = append(parts, journal.Count(n, kind[1]))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " Found sound: " + strings.Join(parts, ", ") + "."
}

// Ending says how and when the run ended.
func Ending(run *journal.Run) string {
	if run.End == nil {
		return "The run did not finish. This report holds what it had recorded."
	}
	how := cmp.Or(map[journal.Status]string{
		journal.Completed: "Completed",
		journal.MaxSteps:  "Reached the step limit",
		journal.Timeout:   "Reached the time limit",
		journal.Stuck:     "Got stuck",
		journal.Cancelled: "Cancelled",
	}[run.End.Status], "Failed")
	if run.End.Message != "" && slices.Contains([]journal.Status{journal.MaxSteps, journal.Timeout, journal.Cancelled}, run.End.Status) {
		how = "Stopped" // the message says why
	}
	text := fmt.Sprintf("%s after %s.", how, run.Elapsed().Round(100*time.Millisecond))
	if run.End.Message != "" && lastAnswer(run) == "" && (run.Verdict == nil || !strings.Contains(run.End.Message, run.Verdict.Reason)) {
		text += " " + run.End.Message
	}
	return journal.Sentences(text+run.Leavings(), run.Traced.String())
}

// Answer is what the model said on completing the task, if it did, and on each follow-up.
func Answer(run *journal.Run) string {
	var parts []string
	for i, task := range run.Earlier {
		if i > 0 {
			parts = append(parts, "Follow-up: "+task.Task)
		}
		parts = append(parts, task.Message)
		if task.Output != nil && task.Output[0] != '"' {
			parts = append(parts, excerptOf(task.Output))
		}
	}
	if len(parts) > 0 {
		parts = append(parts, "Follow-up: "+run.Task())
		if lastAnswer(run) == "" {
			parts = append(parts, "It ended without an answer.")
		}
	}
	return strings.TrimSpace(strings.Join(append(parts, lastAnswer(run)), "\n\n"))
}

// Output is the task's value as JSON, cut if it is long, or "".
func Output(run *journal.Run) string {
	if run.End == nil {
		return ""
	}
	return excerptOf(run.End.Output)
}

func excerptOf(value []byte) string {
	const longest = 2000
	if len(value) > longest {
		return strings.ToValidUTF8(string(value[:longest]), "") + "… (the whole is in result.json)"
	}
	return string(value)
}

func lastAnswer(run *journal.Run) string {
	if run.Start.Task == "" || IsVerification(run) || run.End == nil || run.End.Status != journal.Completed || run.End.Model == nil {
		return ""
	}
	return strings.TrimSpace(run.End.Message + "\n\n" + Output(run))
}

// Outcome words what became of a check.
func Outcome(check journal.Check) string {
	if check.Outcome == journal.OutcomePending {
		return "not reached"
	}
	return string(check.Outcome)
}

// Template names the kind of page at an address: "/orders/:id".
func Template(run *journal.Run, address string) string {
	return urlshape.WithoutQuery(cmp.Or(run.Templates[address], urlshape.Of(address)))
}

// ShortURL leaves out the origin of an address that shares it with start.
func ShortURL(start, address string) string {
	if base, err := url.Parse(start); err == nil {
		if path, found := strings.CutPrefix(address, base.Scheme+"://"+base.Host+"/"); found {
			return "/" + path
		}
	}
	return address
}
