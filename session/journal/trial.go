package journal

import (
	"cmp"
	"fmt"

	"github.com/peruse/peruse/page"
)

// Replays counts the replays of a finding's steps, and those that raised it.
type Replays struct {
	Hits  int `json:"hits"`
	Tries int `json:"tries"`
}

// Trial is what replaying has shown of a finding that was recorded earlier. A
// finding may have several, and the latest counts.
type Trial struct {
	Finding string  `json:"finding"`
	Proof   Proof   `json:"proof"`
	Replays Replays `json:"replays,omitzero"`
	Doubt   string  `json:"doubt,omitempty"`
	// Actions, if any, replace the finding's steps.
	Actions []page.Action `json:"actions,omitempty"`
	Writes  bool          `json:"writes,omitempty"`
	Film    []string      `json:"film,omitempty"`
	// Title, if set, replaces the finding's, and Account goes with the Film.
	Title   string   `json:"title,omitempty"`
	Account *Account `json:"account,omitempty"`
}

// Apply brings the finding up to date with a trial of it.
func (f *Finding) Apply(trial Trial) {
	f.Proof, f.Replays, f.Doubt = trial.Proof, trial.Replays, trial.Doubt
	if len(trial.Actions) > 0 {
		f.SetActions(trial.Actions)
		f.Film, f.Writes, f.Animation = trial.Film, trial.Writes, ""
	}
	f.Title = cmp.Or(trial.Title, f.Title)
	if a := trial.Account; a != nil {
		f.Message, f.Evidence, f.Subject, f.Cause, f.Stakes = a.Message, a.Evidence, a.Subject, a.Cause, a.Stakes
		f.Element, f.Screenshot, f.Box, f.Animation = a.Element, a.Screenshot, a.Box, a.Animation
	}
}

// SetActions sets the finding's steps, both for machines and in words.
func (f *Finding) SetActions(actions []page.Action) {
	f.Actions, f.Steps = actions, make([]string, len(actions))
	for i, action := range actions {
		f.Steps[i] = action.String()
	}
}

// Standing words the finding's proof: "flaky, in 2 of 5 replays".
func (f *Finding) Standing() string {
	switch {
	case f.Replays.Hits > 0:
		return fmt.Sprintf("%s, in %d of %s", f.Proof, f.Replays.Hits, Count(f.Replays.Tries, "replay"))
	case f.Doubt != "":
		return fmt.Sprintf("%s: %s", f.Proof, f.Doubt)
	}
	return string(f.Proof)
}
