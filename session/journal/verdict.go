package journal

import (
	"fmt"
	"slices"
)

// Outcome is what became of a check, or of a whole verification.
type Outcome string

// The outcomes. A Verdict is never OutcomePending.
const (
	OutcomePassed    Outcome = "passed"
	OutcomeFailed    Outcome = "failed"
	OutcomeUndecided Outcome = "undecided" // the page gave no ground for either
	OutcomePending   Outcome = "pending"   // planned, and not reached so far
)

// Check is one thing that `peruse verify` requires of the app. Each is recorded
// as pending before the first action, and again once it has been evaluated.
type Check struct {
	// N counts from 1.
	N int `json:"n"`
	// Text is the check as a script has it: `expect "Saved"`.
	Text string `json:"text"`
	// Source is the sentence of the instructions that it stands for, if any.
	Source  string  `json:"source,omitempty"`
	Outcome Outcome `json:"outcome"`
	// Evidence is what the page showed. It quotes the page, so it is not to be trusted as markup.
	Evidence string `json:"evidence,omitempty"`
	// Step, URL and Screenshot, which is relative to the run's folder, say where it was evaluated.
	Step       int    `json:"step,omitempty"`
	URL        string `json:"url,omitempty"`
	Screenshot string `json:"screenshot,omitempty"`
}

// Verdict concludes a verification. It comes just before End.
type Verdict struct {
	Outcome Outcome `json:"outcome"`
	// Reason says why in a sentence or two; for OutcomeUndecided, also what to do next.
	Reason string `json:"reason"`
	// Script is the path of the script that the run followed or saved, if any.
	Script string `json:"script,omitempty"`
	// Replayed is set when the run followed that script, and Saved when it wrote it.
	Replayed bool `json:"replayed,omitempty"`
	Saved    bool `json:"saved,omitempty"`
}

// Headline is "Passed", "Failed" or "No verdict".
func (v Verdict) Headline() string {
	switch v.Outcome {
	case OutcomePassed:
		return "Passed"
	case OutcomeFailed:
		return "Failed"
	default:
		return "No verdict"
	}
}

// ScriptNote says in a sentence what became of the script, or is empty.
func (v Verdict) ScriptNote() string {
	switch {
	case v.Saved && v.Replayed:
		return fmt.Sprintf("The script %s was mended; review and commit the change.", v.Script)
	case v.Saved:
		return fmt.Sprintf("The script is saved as %s; commit it, and later runs need no model.", v.Script)
	case v.Replayed:
		return fmt.Sprintf("The script %s was replayed.", v.Script)
	}
	return ""
}

// IsSuite reports whether the run is of a folder of checks. It then has a member, and a check, for each file.
func (r *Run) IsSuite() bool { return r.Start.Command == "verify" && len(r.Start.Members) > 0 }

// SuiteVerdict is a pass only if each file has passed.
func SuiteVerdict(files []Check) Verdict {
	verdict := Verdict{Outcome: OutcomePassed, Reason: "Of " + Count(len(files), "file")}
	for _, kind := range []struct {
		outcome, makes Outcome
		words          string
	}{
		{OutcomePassed, OutcomePassed, "passed"}, {OutcomePending, OutcomeUndecided, "did not run"},
		{OutcomeUndecided, OutcomeUndecided, "got no verdict"}, {OutcomeFailed, OutcomeFailed, "failed"},
	} {
		if n := len(slices.DeleteFunc(slices.Clone(files), func(c Check) bool { return c.Outcome != kind.outcome })); n > 0 {
			verdict.Outcome, verdict.Reason = kind.makes, fmt.Sprintf("%s, %d %s", verdict.Reason, n, kind.words)
		}
	}
	verdict.Reason += "."
	return verdict
}

func (r *Run) addVerification(record Record) {
	if record.Verdict != nil {
		r.Verdict = record.Verdict
	}
	if record.Check == nil {
		return
	}
	if i := slices.IndexFunc(r.Checks, func(c Check) bool { return c.N == record.Check.N }); i >= 0 {
		r.Checks[i] = *record.Check
	} else {
		r.Checks = append(r.Checks, *record.Check)
	}
}

func (r *Run) giveVerdict(result *Result) {
	result.Checks = slices.Clone(r.Checks)
	if r.IsSuite() {
		result.Suite, result.Personas = result.Personas, []Result{}
		for i, file := range result.Suite {
			result.Suite[i].File, result.Suite[i].Persona = file.Persona, ""
		}
	}
	if r.Verdict == nil {
		return
	}
	result.Reason, result.Script, result.Output = r.Verdict.Reason, r.Verdict.Script, nil
	if outcome := r.Verdict.Outcome; outcome == OutcomePassed || outcome == OutcomeFailed {
		result.Verdict = new(string(outcome))
	}
}
