package cli

import (
	"fmt"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/session/journal"
)

// outcome gives the exit code of a run that did not fail, and the reason for a
// code that the summary does not explain.
func outcome(result journal.Result, hadTask bool, failOn string) (code exitCode, reason string) {
	switch {
	case result.Status == journal.Cancelled:
		return exitCancelled, ""
	case result.Status == journal.Stuck && hadTask && len(result.HeldWrites) > 0:
		return exitNoResult, "the task was not finished; if it needs one of the held writes, allow it as shown above"
	case result.Status == journal.Stuck:
		return exitNoResult, "the model got stuck; give it a narrower task, --extra-instructions or a larger model"
	case hadTask && result.Status == journal.MaxSteps:
		return exitNoResult, "the task was not finished within the step limit; raise --max-steps or narrow the task"
	case hadTask && result.Status == journal.Timeout:
		return exitNoResult, "the task was not finished in time; raise --timeout or narrow the task"
	case result.Steps == 0 && (result.Status != journal.Completed || len(result.URLs) == 0):
		return exitNoResult, "the run ended before its first step, so nothing was checked; raise --timeout"
	}
	return judge(result, failOn)
}

func judge(result journal.Result, failOn string) (code exitCode, reason string) {
	if n := countFailing(result.Findings, failOn); n > 0 {
		return exitFailOn, fmt.Sprintf("%s met --fail-on %s", journal.Count(n, "finding"), failOn)
	}
	spec := journal.Spec{Requirements: result.Requirements}
	if n := len(spec.In(journal.Broken)); n > 0 && failOn != config.NeverFail && journal.Major.Rank() <= journal.Severity(failOn).Rank() {
		return exitFailOn, fmt.Sprintf("%s failed the run, by --fail-on %s", journal.Count(n, "broken requirement"), failOn)
	}
	if n := len(spec.Requirements); n > 0 && len(spec.In(journal.Undecided)) == n && failOn != config.NeverFail {
		return exitNoResult, "--fail-on cannot pass a spec of which no requirement was decided; each says why"
	}
	if len(result.Caveats) > 0 && failOn != config.NeverFail {
		return exitNoResult, "--fail-on cannot pass what was not tested. " + result.Caveats[0].Text
	}
	return exitResult, ""
}

func countFailing(findings []journal.Finding, failOn string) int {
	if failOn == config.NeverFail {
		return 0
	}
	n := 0
	for _, finding := range findings {
		if finding.Fails(journal.Severity(failOn)) {
			n++
		}
	}
	return n
}
