package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/session/journal"
)

// timed is a part's record, at the time of the step that it came with.
type timed struct {
	journal.Record
	part int
	atMS int64
}

// records interleaves the parts as if they had been workers of one run.
func (p *Plan) records() []journal.Record {
	var all []timed
	for i, one := range p.parts {
		var atMS int64
		for _, record := range one.Records {
			if record.Step != nil {
				atMS = max(atMS, record.Step.AtMS)
			}
			all = append(all, timed{record, i, atMS})
		}
	}
	slices.SortStableFunc(all, func(a, b timed) int { return cmp.Compare(a.atMS, b.atMS) })

	w := weaver{
		numbers: map[[2]int]int{}, workers: map[[2]int]int{}, untried: make([]int, len(p.parts)),
		skipped: map[[2]string]bool{}, readers: map[string]int{}, findings: p.findings(),
	}
	records := []journal.Record{{Start: p.start()}}
	for _, record := range all {
		if w.adapt(&record.Record, record.part) {
			records = append(records, record.Record)
		}
	}
	return append(append(records, p.rechecks()...), journal.Record{End: p.end()})
}

// joint is a finding of all parts, as the part with the best proof has it.
type joint struct {
	journal.Finding
	part int
}

func (p *Plan) findings() map[string]joint {
	findings := map[string]joint{}
	for i, one := range p.parts {
		for _, finding := range slices.Concat(one.run.Findings(), one.run.Ignored()) {
			known, seen := findings[finding.ID]
			if !seen {
				known = joint{finding, i}
			} else if known.Join(finding) {
				known.part = i
			}
			findings[finding.ID] = known
		}
	}
	return findings
}

// rechecks gives each finding of the baseline the fate of the part that got furthest with it.
func (p *Plan) rechecks() []journal.Record {
	var records []journal.Record
	// Of several records for one finding, the last counts.
	for _, fate := range []journal.Fate{journal.Unreachable, journal.Fixed, journal.StillThere} {
		for _, one := range p.parts {
			for _, record := range one.Records {
				if record.Recheck != nil && record.Recheck.Fate == fate {
					records = append(records, record)
				}
			}
		}
	}
	return records
}

// weaver renumbers records. Its keys of two numbers begin with the part's.
type weaver struct {
	numbers, workers map[[2]int]int
	steps            int
	untried          []int
	skipped          map[[2]string]bool
	// readers holds the part whose data stands for each page.
	readers  map[string]int
	findings map[string]joint
}

// adapt changes a record for the merged journal, and reports whether it belongs there.
func (w *weaver) adapt(record *journal.Record, part int) bool {
	renumber := func(step *int) { *step = w.numbers[[2]int{part, *step}] }
	switch {
	case record.Step != nil:
		w.adaptStep(record.Step, part)
	case record.Finding != nil:
		// Its trials and sightings are folded in, and so left out below.
		finding, open := w.findings[record.Finding.ID]
		if !open || finding.part != part {
			return false
		}
		delete(w.findings, finding.ID)
		renumber(&finding.Step)
		record.Finding = &finding.Finding
	case record.Reading != nil:
		if reader, read := w.readers[record.Reading.Screen.URL]; read && reader != part {
			return false
		}
		w.readers[record.Reading.Screen.URL] = part
		renumber(&record.Reading.Screen.Step)
	case record.Measurement != nil:
		renumber(&record.Measurement.Screen.Step)
	case record.Comment != nil:
		renumber(&record.Comment.Screen.Step)
	default:
		return record.Note != nil || record.Sent != nil || record.Caveat != nil ||
			record.Made != nil || record.Question != nil || record.Tested != nil || record.Requirement != nil ||
			record.Steering != nil && record.Steering.Kind == journal.Mute
	}
	return true
}

func (w *weaver) adaptStep(step *journal.Step, part int) {
	// Each part's step 0 opens the start URL. It does not count, so it shares the number before it.
	if step.N > 0 {
		w.steps++
	}
	w.numbers[[2]int{part, step.N}], step.N = w.steps, w.steps

	worker := [2]int{part, step.Worker}
	if _, known := w.workers[worker]; !known {
		w.workers[worker] = len(w.workers)
	}
	step.Worker, w.untried[part], step.Untried = w.workers[worker], step.Untried, 0
	for _, n := range w.untried {
		step.Untried += n
	}
	step.Skipped = slices.DeleteFunc(step.Skipped, func(skip journal.Skip) (known bool) {
		key := [2]string{skip.Control, skip.Reason}
		known, w.skipped[key] = w.skipped[key], true
		return known
	})
}

func (p *Plan) start() *journal.Start {
	start := p.parts[0].run.Start
	start.Version, start.Shard, start.Merged, start.Notes, start.MaxSteps = journal.Version, journal.Shard{}, len(p.parts), nil, 0
	for _, one := range p.parts {
		if began := one.run.Start.Began; began.Before(start.Began) {
			start.Began = began
		}
		start.Notes = append(start.Notes, one.run.Start.Notes...)
	}
	said := map[string]bool{}
	start.Notes = slices.DeleteFunc(append(start.Notes, p.notes...), func(note string) (known bool) {
		known, said[note] = said[note], true
		return known
	})
	return &start
}

func (p *Plan) end() *journal.End {
	end := &journal.End{Status: journal.Completed, Message: "Merged " + journal.Count(len(p.parts), "run")}
	if count := p.parts[0].run.Start.Shard.Count; count > 0 {
		end.Message = fmt.Sprintf("Merged %d of %s", len(p.parts), journal.Count(count, "shard"))
	}
	limited, known := 0, map[[3]string]int{}
	for _, one := range p.parts {
		end.AtMS = max(end.AtMS, one.run.Elapsed().Milliseconds())
		if status := one.run.Status(); status == journal.Timeout || status == journal.MaxSteps {
			end.Status = status
			limited++
		}
		for _, unreached := range cmp.Or(one.run.End, &journal.End{}).Unreached {
			key := [3]string{unreached.What, unreached.URL, unreached.Reason}
			if i, seen := known[key]; seen {
				end.Unreached[i].Count += unreached.Count
			} else {
				known[key], end.Unreached = len(end.Unreached), append(end.Unreached, unreached)
			}
		}
	}
	if limited > 0 {
		end.Message += fmt.Sprintf(", of which %d stopped at a time or step limit", limited)
	}
	end.Message = strings.Join(append([]string{end.Message + "."}, p.gaps...), " ")
	if len(p.gaps) > 0 {
		end.Status = journal.Failed
	}
	return end
}
