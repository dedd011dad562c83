package playwright

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

var unsafeInName = regexp.MustCompile(`[^\w-]+`)

// Of makes the tests for a run: those of the findings with these ids or, with
// none, those of its task and of every finding above info that a check raised.
func Of(run *journal.Run, ids []string) (*Spec, error) {
	start, err := url.Parse(run.Start.URL)
	if err != nil {
		return nil, fmt.Errorf("the run in %s has no valid start URL: %w", run.Dir, err)
	}
	spec := &Spec{Origin: start.Scheme + "://" + start.Host, FileName: "peruse.spec.js"}
	runs := append([]*journal.Run{run}, run.Members...)
	findings, err := chosen(run, ids)
	if err != nil {
		return nil, err
	}
	for _, finding := range findings {
		// The steps are those of the first persona to meet it.
		i := slices.IndexFunc(runs, func(r *journal.Run) bool { return len(finding.Personas) > 0 && r.Start.Persona == finding.Personas[0] })
		spec.AddFinding(finding, deviceOf(runs[max(i, 0)]), run.HeldWrites.Items())
	}
	if len(ids) == 1 {
		spec.FileName = unsafeInName.ReplaceAllString(findings[0].ID, "-") + ".spec.js"
	}
	for _, r := range runs {
		if len(ids) > 0 || !hasCompletedTask(r) {
			continue
		}
		steps, err := stepsOfTask(r)
		if err != nil {
			return nil, err
		}
		spec.AddTask(r, steps, deviceOf(r))
	}
	if spec.Len() == 0 {
		return nil, fmt.Errorf("the run in %s has no completed task, "+
			"and no finding above info with steps to replay; name a finding with --finding, or scan again", run.Dir)
	}
	return spec, nil
}

func chosen(run *journal.Run, ids []string) (findings []journal.Finding, err error) {
	if len(ids) == 0 {
		return slices.DeleteFunc(run.Findings(), func(f journal.Finding) bool {
			return f.Severity == journal.Info || f.Proof == journal.Opinion || len(f.Actions) == 0
		}), nil
	}
	all := slices.Concat(run.Findings(), run.Ignored())
	for _, id := range ids {
		i := slices.IndexFunc(all, func(f journal.Finding) bool { return strings.EqualFold(f.ID, strings.TrimSpace(id)) })
		switch {
		case i < 0:
			return nil, fmt.Errorf("the run in %s has no finding %q; take an id from its bugs.md or result.json", run.Dir, id)
		case len(all[i].Actions) == 0:
			return nil, fmt.Errorf("%s was saved with its steps only in words; scan again, and export that run", id)
		}
		findings = append(findings, all[i])
	}
	return findings, nil
}

func deviceOf(run *journal.Run) Device {
	device := Device{Viewport: run.Start.Viewport, Emulation: run.Start.Emulation}
	if run.Start.Login != "" {
		device.Login = cmp.Or(run.Start.SignIn, &journal.SignIn{NeedsState: true})
	}
	return device
}

func hasCompletedTask(run *journal.Run) bool {
	if run.Verdict != nil && !run.IsSuite() {
		return run.Verdict.Outcome == journal.OutcomePassed
	}
	return run.Start.Task != "" && len(run.Members) == 0 && run.End != nil && run.End.Status == journal.Completed && run.End.Model != nil
}

// stepsOfTask leaves out what the explorer did before and beside the model.
func stepsOfTask(run *journal.Run) (steps []journal.Step, err error) {
	err = journal.Each(run.Dir, func(record journal.Record) error {
		if step := record.Step; step != nil && step.Worker == 0 {
			if step.Planner == "explorer" {
				steps = nil
				step.Action, step.Failed = page.Action{Kind: page.Navigate, Text: cmp.Or(step.URL, run.Start.URL)}, false
			}
			steps = append(steps, *step)
		}
		return nil
	})
	return redact.Value(new(redact.Redactor), steps), err // for a journal that was saved with its tokens
}
