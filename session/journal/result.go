package journal

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// ResultVersion is the format of Result that this release writes.
const ResultVersion = 1

// Result is a run's outcome, as result.json and --json give it.
type Result struct {
	// Persona is whom the run acted as, if anyone.
	Persona string `json:"persona,omitempty"`
	Version int    `json:"version"`
	Status  Status `json:"status"`
	// Verdict is null unless the run was asked to pass or fail something.
	Verdict *string  `json:"verdict"`
	Dir     string   `json:"dir"`
	Steps   int      `json:"steps"`
	States  int      `json:"states"`
	URLs    []string `json:"urls"`
	Summary string   `json:"summary"`
	// Output is the validated value of a completed task or, with no schema, the model's answer. Else it is null.
	Output     json.RawMessage `json:"output"`
	HeldWrites []string        `json:"held_writes"`
	Skipped    []Skip          `json:"skipped"`
	Findings   []Finding       `json:"findings"`
	Personas   []Result        `json:"personas"`

	// Caveats say why the run is no pass, whatever it found.
	Caveats []Caveat `json:"caveats"`
	// SentWrites are the routes of the requests other than GET that were let through.
	SentWrites []string `json:"sent_writes"`
	// UnjudgedErrors counts the errors that may follow from a held request, or may be faults.
	UnjudgedErrors int `json:"unjudged_errors"`

	// LeftBehind are the records of peruse's own that the app still has, each with its page.
	LeftBehind []string   `json:"left_behind"`
	Questions  []Question `json:"questions"`
	// Tested is as in Run.Tested.
	Tested []Tested `json:"tested,omitempty"`

	Requirements []Requirement `json:"requirements"`

	Changes []Change `json:"changes"`
	Traced  *Traced  `json:"traced,omitempty"`

	// Partial is what an unfinished task had got. It is not validated.
	Partial *Partial `json:"partial,omitempty"`
	// Files were saved or downloaded into the folder Workspace.
	Workspace string   `json:"workspace,omitempty"`
	Files     []string `json:"files,omitempty"`
	// Earlier are the tasks before the one that Status and Output are about.
	Earlier []Task `json:"earlier,omitempty"`

	// Ignored are the findings that a rule keeps out of Findings.
	Ignored []Finding `json:"ignored,omitempty"`
	// AuditedOnly is as in End, for a run that takes this one as its baseline.
	AuditedOnly []string `json:"audited_only,omitzero"`
	// Rechecks has the fate of each finding of the run's baseline.
	Rechecks []Recheck `json:"rechecks,omitempty"`

	// OnlySignIn is set when the run met nothing but a sign-in page, which is never a pass.
	OnlySignIn bool `json:"only_sign_in,omitempty"`

	// Reason, Checks and Script are set by `peruse verify`, even with no Verdict.
	Reason string  `json:"reason,omitempty"`
	Checks []Check `json:"checks,omitempty"`
	Script string  `json:"script,omitempty"`
	// Suite has the result of each File of a folder of checks.
	Suite []Result `json:"suite,omitempty"`
	File  string   `json:"file,omitempty"`
}

// Result gives the outcome so far.
func (r *Run) Result() Result {
	result := Result{
		Version:    ResultVersion,
		Persona:    r.Start.Persona,
		Status:     r.Status(),
		Dir:        r.Dir,
		Steps:      r.Last.N,
		States:     r.States.Len(),
		URLs:       r.URLs.Items(),
		Summary:    r.Summary(),
		HeldWrites: r.HeldWrites.Items(),
		Skipped:    append([]Skip{}, r.Skipped...),
		Findings:   r.Findings(),
		Personas:   []Result{},
		Ignored:    r.Ignored(),
		Rechecks:   r.Rechecks(),
		OnlySignIn: r.OnlySignIn(),

		Caveats: r.Caveats(), SentWrites: r.SentWrites.Items(), UnjudgedErrors: r.Unjudged.Len(),
		LeftBehind: []string{}, Questions: r.Questions(), Tested: r.Tested(), Changes: r.Changes(), Traced: r.Traced,
		Requirements: append([]Requirement{}, r.Spec.Requirements...),
	}
	for _, made := range r.LeftBehind() {
		result.LeftBehind = append(result.LeftBehind, made.String())
	}
	result.Earlier = slices.Clone(r.Earlier)
	if r.End != nil {
		result.Output, result.Partial, result.Workspace, result.Files = r.End.output(), r.End.Partial, r.End.Workspace, r.End.Files
	}
	if r.End != nil {
		result.AuditedOnly = r.End.AuditedOnly
	}
	for _, member := range r.Members {
		result.Personas = append(result.Personas, member.Result())
	}
	r.giveVerdict(&result)
	return result
}

// Status is how the run ended, and Cancelled if it has no End.
func (r *Run) Status() Status {
	if r.End == nil {
		return Cancelled
	}
	return r.End.Status
}

// Elapsed is the time from the start to the End, or else to the latest step.
func (r *Run) Elapsed() time.Duration {
	if r.End == nil {
		return time.Duration(r.Last.AtMS) * time.Millisecond
	}
	return time.Duration(r.End.AtMS) * time.Millisecond
}

// Summary says in a few sentences why the run is no pass, if so, and what it did and found.
func (r *Run) Summary() string {
	steps, took := Count(r.Last.N, "step"), r.Elapsed().Round(100*time.Millisecond)
	switch v := r.Verdict; {
	case !r.opened:
		return Sentences("Nothing was checked.", r.ending())
	case r.Start.Command == RecheckCommand:
		return Sentences(r.Caveat(), r.Comparison(), r.Doubts(), r.ending())
	case v != nil:
		return Sentences(r.Caveat(), v.Headline()+".", v.Reason, fmt.Sprintf("%s in %s (%s).", r.tally(), steps, took), r.Doubts())
	}
	done := fmt.Sprintf("%s in %s on %s (%s).", r.tally(), steps, Count(r.URLs.Len(), "page"), took)
	return Sentences(r.Caveat(), r.ChangeTally(), r.Spec.Tally(), done, r.Doubts(), r.Comparison(), r.ending(), r.Traced.String())
}

// Doubts counts in a sentence the errors that could not be judged, or is empty.
func (r *Run) Doubts() string {
	if r.Unjudged.Len() == 0 {
		return ""
	}
	return Count(r.Unjudged.Len(), "error") + " could not be judged."
}

// Sentences joins those that are not empty.
func Sentences(parts ...string) string {
	return strings.TrimSpace(strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), " "))
}

func (r *Run) tally() string {
	findings := r.Findings()
	counts := Tally(findings)
	if counts == "" {
		return "No findings"
	}
	return fmt.Sprintf("%s (%s)", Count(len(findings), "finding"), counts)
}

func (r *Run) ending() string {
	if r.End == nil {
		return "The run did not finish."
	}
	return r.End.Message + r.Leavings()
}

// Count words a number of things whose plural ends in s: "1 page", "2 pages".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
