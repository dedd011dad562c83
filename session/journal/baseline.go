package journal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
)

// Baseline is what an earlier run found, for this one to be compared with.
type Baseline struct {
	// Source is the folder or file that it came from.
	Source   string  `json:"source"`
	Findings []Known `json:"findings"`
	// AuditedOnly is as in the End of that run.
	AuditedOnly []string `json:"audited_only,omitzero"`
}

// Known is a finding of a baseline.
type Known struct {
	ID       string   `json:"id"`
	Kind     string   `json:"kind"`
	Severity Severity `json:"severity"`
	Title    string   `json:"title"`
	Message  string   `json:"message,omitempty"`
	URL      string   `json:"url"`
	// Aside is set for one that the run was not asked to replay.
	Aside bool `json:"aside,omitempty"`
}

// Known is the finding as a baseline holds it.
func (f *Finding) Known() Known {
	return Known{ID: f.ID, Kind: f.Kind, Severity: f.Severity, Title: f.Title, Message: f.Message, URL: f.URL}
}

// Novelty says how a finding stands to the baseline. It is empty without one.
type Novelty string

// A finding is new unless the baseline has it.
const (
	IsNew   Novelty = "new"
	IsKnown Novelty = "known"
	// IsUncompared is for a small accessibility fault where the baseline's audit did not look.
	IsUncompared Novelty = "uncompared"
)

// Fate is what has become of a known finding.
type Fate string

// The fates. What could not be reached is never called fixed.
const (
	StillThere  Fate = "still_there"
	Fixed       Fate = "fixed"
	Unreachable Fate = "unreachable"
)

// String words the fate for people.
func (f Fate) String() string {
	if f == Unreachable {
		return "could not be reached"
	}
	return strings.ReplaceAll(string(f), "_", " ")
}

// Recheck is what came of doing a known finding's steps again.
type Recheck struct {
	Known
	Fate Fate `json:"fate"`
	// Reason says why it was Unreachable.
	Reason string `json:"reason,omitempty"`
}

// Rechecks gives the fate of each finding of the baseline. A scan leaves out those that a rule ignores.
func (r *Run) Rechecks() []Recheck {
	baseline := r.Start.Baseline
	if baseline == nil {
		return nil
	}
	var rechecks []Recheck
	for _, known := range baseline.Findings {
		if known.Aside || r.Start.Command != RecheckCommand &&
			r.reasonToIgnore(Finding{ID: known.ID, Kind: known.Kind, Title: known.Title, Message: known.Message, Places: []string{known.URL}}) != "" {
			continue
		}
		recheck, made := r.rechecks[known.ID]
		if _, seen := r.byID[known.ID]; seen || r.novelties.hasHeir(known) {
			recheck = Recheck{Fate: StillThere}
		} else if !made {
			recheck = Recheck{Fate: Unreachable, Reason: "this run did not get to replay it"}
		}
		recheck.Known = known
		rechecks = append(rechecks, recheck)
	}
	return rechecks
}

// couldHaveMissed reports whether the finding may be older than the baseline. Two
// runs that are cut short audit different pages, and most pages break some rule.
func (b *Baseline) couldHaveMissed(finding Finding) bool {
	if b.AuditedOnly == nil || finding.Kind != "a11y" || finding.Severity.Rank() < Minor.Rank() {
		return false
	}
	return len(finding.Actions) > 1 ||
		!slices.ContainsFunc(finding.Places, func(place string) bool { return slices.Contains(b.AuditedOnly, urlshape.Of(place)) })
}

// Comparison says in a sentence how the run stands to its baseline, or gives "".
func (r *Run) Comparison() string {
	if r.Start.Baseline == nil {
		return ""
	}
	fates, novelties := map[Fate]int{}, map[Novelty]int{}
	for _, recheck := range r.Rechecks() {
		fates[recheck.Fate]++
	}
	for _, finding := range r.Findings() {
		novelties[finding.Baseline]++
	}
	if r.Start.Command == RecheckCommand {
		return fmt.Sprintf("%d still there, %d fixed, %d could not be reached.", fates[StillThere], fates[Fixed], fates[Unreachable])
	}
	sentence := fmt.Sprintf("Against the baseline: %d new, %d known, %d gone", novelties[IsNew], novelties[IsKnown], fates[Fixed])
	if r.Compared != nil { // it lists no known finding
		sentence = fmt.Sprintf("Findings: %d new, %d gone", novelties[IsNew], fates[Fixed])
	}
	if n := novelties[IsUncompared]; n > 0 {
		sentence += fmt.Sprintf(", %d where the baseline's accessibility audit did not look", n)
	}
	if n := fates[Unreachable]; n > 0 {
		sentence += fmt.Sprintf(", %d not reached", n)
	}
	return sentence + "."
}

// RecheckCommand is the Start.Command of a run that only replays its baseline.
const RecheckCommand = "recheck"
