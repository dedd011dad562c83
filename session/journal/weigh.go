package journal

import (
	"fmt"
	"slices"
)

// Rank is 0 for the best proof and grows from there.
func (p Proof) Rank() int {
	if i := slices.Index([]Proof{Reproduced, Flaky, Unproven, Opinion}, p); i >= 0 {
		return i
	}
	return Unproven.Rank()
}

// Badge is the finding's proof in a word or two: "flaky 2/5".
func (f Finding) Badge() string {
	if f.Proof == Flaky && f.Replays.Tries > 0 {
		return fmt.Sprintf("%s %d/%d", f.Proof, f.Replays.Hits, f.Replays.Tries)
	}
	return string(f.Proof)
}

// Fails reports whether the finding counts against a run that allows nothing as bad as threshold.
func (f Finding) Fails(threshold Severity) bool {
	return f.Proof != Opinion && f.Baseline != IsKnown && f.Baseline != IsUncompared &&
		f.Ignored == "" && f.Severity.Rank() <= threshold.Rank()
}

// Join adds what another run knows of the same finding: its places, a worse
// severity and, if its proof is better, its steps and pictures. It reports
// whether that was so.
func (f *Finding) Join(other Finding) (replaced bool) {
	closer := other.Replays.Hits > 0 && len(other.Steps) < len(f.Steps)
	replaced = other.Proof.Rank() < f.Proof.Rank() || other.Proof == f.Proof && closer
	if replaced {
		*f, other = other, *f
	}
	// In a group only one member replays the steps in full, and films them.
	if other.Proof == f.Proof && other.Replays.Hits > f.Replays.Hits && slices.Equal(other.Steps, f.Steps) && f.Film == nil {
		f.Replays, f.Film, f.Animation = other.Replays, other.Film, other.Animation
	}
	if other.Severity.Rank() < f.Severity.Rank() {
		f.Severity = other.Severity
	}
	f.Places, f.Personas = union(f.Places, other.Places), union(f.Personas, other.Personas)
	return replaced
}

func union(first, second []string) []string {
	if len(second) == 0 {
		return first
	}
	var all List
	for _, item := range slices.Concat(first, second) {
		all.add(item)
	}
	return all.items
}
