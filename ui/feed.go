package ui

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

// feed reads the records as fast as they come, so that a slow or stopped
// terminal never holds up the run. The view collects what is new once a frame.
// Totals are exact; of the rows, only the latest maxRows are kept.
type feed struct {
	done chan struct{}

	mu              sync.Mutex
	run             journal.Run
	steps, coverage []row
	crew            crew
	news            findingNews
	site            siteMap
	album           album
	logs            pageLogs
	findingLogs     map[string]*pageLog
	// titles holds the title of each finding by its id.
	titles              map[string]string
	steering            steering
	proving, wasWatched bool
	caveat              string
	// found is as last taken, and nil once a record may have changed it.
	found *found
}

// snapshot is the run at one moment.
type snapshot struct {
	start   journal.Start
	last    journal.Step
	end     *journal.End
	resumed *journal.Resumption
	// shot is the picture of the current page, and aim the one with the target of the step that led there.
	shot, aim shot
	// aimedMS is when that step ended.
	aimedMS int64
	// pages is nil if the map is as it was.
	pages []row
	found
	// hasNews is set if found may differ from the last snapshot's.
	hasNews bool

	steering
	modelCalls, tokens int
	// sent and unjudged count the writes let through and the errors not judged.
	sent, unjudged int
	// caveat is why a run that has ended is no pass.
	caveat string
	// proving is set while only replays are left.
	proving bool
	// wasWatched is set if the steps have their words, requests and console.
	wasWatched bool
	// closed is set once no more records will come.
	closed bool
}

// found is the part of a snapshot that grows with the run. Most steps leave it
// as it is, so snapshots share it.
type found struct {
	findings []journal.Finding
	// findingLogs holds, by a finding's id, the log of the step that raised it.
	findingLogs map[string]*pageLog
	// urls and writes are the pages found and the writes held.
	urls, writes []string
	// questions are those without an answer.
	questions []journal.Question
	changes   []journal.Change
}

func newFeed() *feed {
	return &feed{done: make(chan struct{}), news: findingNews{},
		findingLogs: map[string]*pageLog{}, titles: map[string]string{}, album: album{}}
}

func (f *feed) drain(records <-chan journal.Record) {
	defer close(f.done)
	for record := range records {
		f.add(record)
	}
}

func (f *feed) closed() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}

func (f *feed) add(record journal.Record) {
	f.mu.Lock()
	defer f.mu.Unlock()
	pages, held, blocked := f.run.URLs.Len(), f.run.HeldWrites.Len(), f.run.Blocked.Len()
	sent, unjudged := f.run.SentWrites.Len(), f.run.Unjudged.Len()
	f.run.Add(record)
	if record.Step == nil || f.run.URLs.Len() > pages || f.run.HeldWrites.Len() > held {
		f.found = nil
	}
	at, start := f.crew.inView().shot, f.run.Start.URL
	finding, isNews := f.news.add(record, &f.run)

	switch {
	case isNews && record.Trial != nil:
		f.steps = append(f.steps, proofRow{alertRow{newFindingRow(finding, f.findingLogs[finding.ID], start)}})
	case record.Start != nil:
		for _, note := range record.Start.Notes {
			f.steps = append(f.steps, remarkRow{text: Clean(note)})
		}
	case isNews:
		f.findingLogs[finding.ID], f.titles[finding.ID] = f.logs.byStep[finding.Step], finding.Title
		f.steps = append(f.steps, alertRow{newFindingRow(finding, f.findingLogs[finding.ID], start)})
	case record.Steering != nil:
		f.steering.add(*record.Steering)
		if text := f.describe(*record.Steering); text != "" {
			f.steps = append(f.steps, remarkRow{shot: at, text: Clean(text)})
		}
	case record.Question != nil:
		f.titles[record.Question.ID] = record.Question.Text
		at = shot{step: at.step, url: record.Question.URL, path: cmp.Or(record.Question.Screenshot, at.path)}
		f.steps = append(f.steps, remarkRow{shot: at, text: Clean("Question: " + record.Question.Text)})
	case record.Change != nil:
		at = shot{step: at.step, url: record.Change.URL, path: record.Change.Screenshot}
		f.steps = append(f.steps, remarkRow{shot: at, text: Clean("Change: " + record.Change.Title)})
	case record.Check != nil:
		f.steps = append(f.steps, remarkRow{shot: at, text: Clean(checkNews(record.Check))})
	case record.Requirement != nil && record.Requirement.State != journal.Undecided:
		f.steps = append(f.steps, remarkRow{shot: at, text: Clean("Requirement " + record.Requirement.Label() + ": " + record.Requirement.Text)})
	case record.Resumption != nil:
		f.steering, f.proving, f.caveat = steering{}, false, ""
		for _, text := range append([]string{"Resumed " + resumedAfter(&f.run) + "."}, record.Resumption.Start.Notes...) {
			f.steps = append(f.steps, remarkRow{shot: at, text: Clean(text)})
		}
	case record.NextTask != nil:
		f.steps = append(f.steps, remarkRow{shot: at, text: "Next task: " + Clean(record.NextTask.Task)})
	case record.Cell != nil:
		f.steps = append(f.steps, newCellRow(*record.Cell, at))
	case record.CellEnd != nil:
		f.steps = append(f.steps, newCellEndRow(*record.CellEnd, at))
	case record.Note != nil:
		f.proving = f.proving || record.Note.Proving
		f.steps = append(f.steps, remarkRow{shot: at, text: Clean(record.Note.Text)})
	case record.End != nil:
		f.caveat = f.run.Caveat()
		if text := journal.Sentences(f.caveat, record.End.Message); text != "" {
			f.steps = append(f.steps, remarkRow{shot: at, text: Clean(text)})
		}
	case record.Step != nil:
		step := record.Step
		f.proving, f.wasWatched = false, f.wasWatched || step.Words != ""
		f.album.add(step)
		log := f.logs.add(step)
		w := f.crew.add(step, f.album.pictureOf(step.URL), log)
		f.site.add(step, f.album.pageOf(step), &f.run)
		if at = f.album.pageOf(step); w.aim.before && w.aim.url == step.URL && at.step != step.N {
			at = w.aim // of two earlier pictures of the page, this one has the target
		}
		row := newStepRow(*step, at, start, f.crew.lane(step))
		row.aim = w.aim
		row.log, row.aim.log, at.log = log, log, log
		f.steps = append(f.steps, row)
		cover := func(kind coverageKind, text, detail string) {
			f.coverage = append(f.coverage, coverageRow{shot: at, kind: kind, text: Clean(text), detail: Clean(detail)})
		}
		for _, skip := range step.Skipped {
			cover(controlSkipped, skip.Control, skip.Reason)
		}
		if start := f.run.Start; held == 0 && f.run.HeldWrites.Len() > 0 && start.Command == "scan" && !start.OwnWrites && !start.AllowWrites {
			f.steps = append(f.steps, remarkRow{shot: at, text: "A write was held. " + digest.OwnOffer})
		}
		for _, write := range since(&f.run.HeldWrites, held) {
			f.coverage = append(f.coverage, coverageRow{shot: at, kind: writeHeld, text: Clean(write), write: write})
		}
		for _, address := range since(&f.run.Blocked, blocked) {
			cover(navigationBlocked, address, "")
		}
	}
	for _, route := range since(&f.run.SentWrites, sent) {
		f.coverage = append(f.coverage, coverageRow{shot: at, kind: writeSent, text: Clean(route)})
	}
	for _, message := range since(&f.run.Unjudged, unjudged) {
		f.coverage = append(f.coverage, coverageRow{shot: at, kind: errorUnjudged, text: Clean(message)})
	}
	f.steps, f.coverage = latest(f.steps), latest(f.coverage)
}

func since(list *journal.List, n int) []string {
	if list.Len() <= n {
		return nil
	}
	return list.Items()[n:]
}

// take returns the run so far, and the rows added since the last call.
func (f *feed) take() (now snapshot, steps, coverage []row) {
	closed := f.closed() // read first, so that a closed snapshot has every record
	f.mu.Lock()
	defer f.mu.Unlock()
	steps, coverage, f.steps, f.coverage = f.steps, f.coverage, nil, nil
	watched, hasNews := f.crew.inView(), f.found == nil
	if hasNews {
		open := slices.DeleteFunc(f.run.Questions(), func(q journal.Question) bool {
			_, isAnswered := f.run.Answer(q.ID)
			return isAnswered
		})
		f.found = &found{f.run.Findings(), maps.Clone(f.findingLogs), f.run.URLs.Items(), f.run.HeldWrites.Items(), open, f.run.Changes()}
	}
	f.site.reroute(&f.run)
	watched.shot.log, watched.aim.log = watched.log, watched.log
	return snapshot{
		start: f.run.Start, last: f.run.Last, end: f.run.End, resumed: f.run.Resumed, shot: watched.shot, aim: watched.aim, aimedMS: watched.atMS,
		pages:    f.site.take(f.crew.places(&f.run.Last), watched.url),
		steering: f.steering, found: *f.found, hasNews: hasNews,
		modelCalls: f.run.ModelCalls, tokens: f.run.PromptTokens + f.run.CompletionTokens,
		proving: f.proving, wasWatched: f.wasWatched, closed: closed, sent: f.run.SentWrites.Len(), unjudged: f.run.Unjudged.Len(), caveat: f.caveat,
	}, steps, coverage
}

func (s snapshot) elapsed(now time.Time) time.Duration {
	switch {
	case s.end != nil:
		return time.Duration(s.end.AtMS) * time.Millisecond
	case s.closed || s.start.Began.IsZero():
		return time.Duration(s.last.AtMS) * time.Millisecond
	case s.resumed != nil:
		return time.Duration(s.resumed.AtMS)*time.Millisecond + now.Sub(s.resumed.Start.Began)
	}
	return now.Sub(s.start.Began)
}

// spent is the part of elapsed that counts against the time limit.
func (s snapshot) spent(now time.Time) time.Duration {
	until := s.elapsed(now)
	if s.paused {
		until = min(until, time.Duration(s.pausedAtMS)*time.Millisecond)
	}
	return max(0, until-time.Duration(s.restedMS)*time.Millisecond)
}

// progress is the share used up of whichever will end the run first: its time,
// its steps or the actions known so far.
func (s snapshot) progress(now time.Time) float64 {
	if s.end != nil && s.end.Status == journal.Completed {
		return 1
	}
	var share float64
	if s.start.TimeoutMS > 0 {
		share = float64(s.spent(now).Milliseconds()) / float64(s.start.TimeoutMS)
	}
	if s.start.MaxSteps > 0 {
		share = max(share, float64(s.last.N)/float64(s.start.MaxSteps))
	}
	if s.last.Untried > 0 {
		share = max(share, float64(s.last.N)/float64(s.last.N+s.last.Untried))
	}
	return min(max(share, 0), 1)
}
