package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/report/inert"
	"github.com/peruse/peruse/session/journal"
)

func byline(run *journal.Run) string {
	model := "no model"
	if run.Start.Model != "" {
		model = "model " + inert.Code(run.Start.Model)
	}
	if run.Start.Persona != "" {
		model += " · as " + inert.Markdown(run.Start.Persona)
	}
	return fmt.Sprintf("%s · peruse %s · %s · %s", inert.Code(run.Start.URL), inert.Markdown(run.Start.Command),
		run.Start.Began.Format("2006-01-02 15:04 MST"), model)
}

// checked reports whether the run got as far as seeing a page of the app.
func checked(run *journal.Run) bool {
	return run.Opened() && (run.Last.N > 0 || !run.Last.Failed)
}

// cutShort reports whether the run stopped before its work or its limits did.
func cutShort(run *journal.Run) bool {
	return run.End == nil || run.End.Status == journal.Stuck || run.End.Status == journal.Cancelled || run.End.Status == journal.Failed ||
		slices.ContainsFunc(run.Members, cutShort)
}

func verdict(run *journal.Run, bugs []journal.Finding) string {
	switch {
	case len(bugs) > 0:
		return fmt.Sprintf("%s (%s).", journal.Count(len(bugs), "finding"), journal.Tally(bugs))
	case !checked(run):
		return "None. Nothing was checked."
	case cutShort(run):
		return "None. The run stopped early, before it had found a bug."
	}
	return "No bugs found in what was covered."
}

func covered(run *journal.Run) string {
	if !checked(run) {
		return "Nothing."
	}
	text := fmt.Sprintf("%s in %s.", journal.Count(run.URLs.Len(), "page"), journal.Count(run.Last.N, "step"))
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
	return text
}

func ending(run *journal.Run) string {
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
	text := fmt.Sprintf("%s after %s.", how, (time.Duration(run.End.AtMS) * time.Millisecond).Round(100*time.Millisecond))
	if run.End.Message != "" && answer(run) == "" {
		text += " " + inert.Markdown(run.End.Message)
	}
	return text
}

// answer is what the model said on completing the task, if it did.
func answer(run *journal.Run) string {
	if run.Start.Task == "" || run.End == nil || run.End.Status != journal.Completed || run.End.Model == nil {
		return ""
	}
	return run.End.Message
}
