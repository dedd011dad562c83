package cli

import (
	"testing"

	"github.com/peruse/peruse/session/journal"
)

func TestOutcome(t *testing.T) {
	findings := []journal.Finding{
		{Severity: journal.Critical, Proof: journal.Opinion},
		{Severity: journal.Major, Proof: journal.Unproven},
	}
	for _, test := range []struct {
		status  journal.Status
		steps   int
		hadTask bool
		failOn  string
		want    exitCode
	}{
		{journal.Completed, 5, true, "none", exitResult},
		{journal.Completed, 5, false, "critical", exitResult},
		{journal.Completed, 5, false, "major", exitFailOn},
		{journal.Timeout, 5, false, "info", exitFailOn},
		{journal.Timeout, 5, false, "none", exitResult},
		{journal.MaxSteps, 5, false, "none", exitResult},
		{journal.Timeout, 0, false, "none", exitNoResult},
		{journal.Timeout, 5, true, "major", exitNoResult},
		{journal.MaxSteps, 5, true, "none", exitNoResult},
		{journal.Stuck, 5, false, "none", exitNoResult},
		{journal.Cancelled, 5, true, "major", exitCancelled},
	} {
		result := journal.Result{Status: test.status, Steps: test.steps, Findings: findings}
		if got, _ := outcome(result, test.hadTask, test.failOn); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}
