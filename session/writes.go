package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/peruse/peruse/internal/flow"
	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// uncleanFile is in the folder of a run that may have left records in its app, so that the next need not read every journal.
const uncleanFile = "left-records"

// cleaningTime is how long cleaning up may go on past the time limit, or after the run was stopped.
const cleaningTime = 45 * time.Second

// openFlows makes the tester of a run that may write, and takes over what earlier runs have left.
func (s *Session) openFlows() {
	leftovers, dirs := s.findLeftovers()
	if s.options.OwnWrites && !s.mode.testsWrites {
		s.options.Notes = append(s.options.Notes, "Only a scan makes records of its own, so the writes of this run are held.")
	}
	if !s.mode.testsWrites {
		if len(leftovers) > 0 && s.mode.explores {
			s.options.Notes = append(s.options.Notes, fmt.Sprintf("An earlier run has left %s of peruse's own in this app, such as %s. "+
				"A scan with --writes own removes them.", journal.Count(len(leftovers), "record"), leftovers[0]))
		}
		return
	}
	s.leftovers, s.uncleanDirs = leftovers, dirs
	s.flows = flow.New(flow.Options{
		Guard: s.guard, Start: s.start.String(),
		Record: s.recordWrite, Adopt: s.adopt, Knows: s.prover.Knows, Answer: s.answer, Claim: s.claim, Leftovers: leftovers,
		Route: func(r guard.Request) string { return r.Method + " " + s.recorder.sent.routeOf(r.URL) },
	})
}

func (s *Session) findLeftovers() (left []journal.Made, dirs []string) {
	if s.options.membership != nil && s.options.membership.skipsLeftovers {
		return nil, nil
	}
	output, _ := filepath.Abs(s.options.OutputDir) // the run's own folder is there
	for _, pattern := range []string{"*/" + uncleanFile, "*/*/" + uncleanFile} {
		names, _ := fs.Glob(os.DirFS(output), pattern) // the patterns are sound
		for _, name := range names {
			dir := filepath.Join(output, filepath.Dir(name))
			if strings.HasPrefix(name, "latest/") || dir != s.dir && journal.IsGoing(dir) {
				continue
			}
			run, err := journal.Load(dir)
			if err != nil {
				continue
			}
			if start, err := url.Parse(run.Start.URL); err == nil && start.Host == s.start.Host {
				left, dirs = append(left, run.LeftBehind()...), append(dirs, dir)
			}
		}
	}
	return left, dirs
}

// takeOverLeftovers makes them this run's to list, once it has a journal.
func (s *Session) takeOverLeftovers() error {
	for _, left := range s.leftovers {
		if err := s.recordWrite(journal.Record{Made: &left}); err != nil {
			return err
		}
	}
	for _, dir := range slices.DeleteFunc(s.uncleanDirs, func(dir string) bool { return dir == s.dir }) {
		_ = os.Remove(filepath.Join(dir, uncleanFile)) // else they are listed twice
	}
	return nil
}

func (s *Session) recordWrite(record journal.Record) error {
	if record.Made != nil && !record.Made.Gone {
		if err := os.WriteFile(filepath.Join(s.dir, uncleanFile), nil, 0o600); err != nil {
			return fmt.Errorf("cannot write to the run's folder (%w); free some space or choose another with --output", err)
		}
	}
	return s.recorder.record(record)
}

func (s *Session) adopt(finding journal.Finding) error {
	finding.Conditions = s.recorder.run.Start.Conditions()
	var err error
	finding.Animation, err = s.animate(finding, nil)
	return cmp.Or(s.prover.Adopt(finding), err)
}

func (s *Session) answer(id string) (isMeant, isAnswered bool) {
	s.recorder.recording.Lock()
	defer s.recorder.recording.Unlock()
	if isMeant, isAnswered = s.recorder.run.Answer(id); !isAnswered {
		isMeant, isAnswered = s.options.Answers[id]
	}
	return isMeant, isAnswered
}

// claim gives each kind of record to one member of a group, and to one shard.
func (s *Session) claim(key string) bool {
	if shard := s.options.Shard; shard.Count > 1 {
		return int(crc32.ChecksumIEEE([]byte(key))%uint32(shard.Count)) == shard.Index-1
	}
	if seat := s.options.membership; seat != nil {
		_, isTaken := seat.claims.LoadOrStore(key, true)
		return !isTaken
	}
	return true
}

// flowProbes proposes the flows of a step's page.
func (w *worker) flowProbes(step check.Step) []plan.Probe {
	if w.session.flows == nil || step.Shown() == nil || step.Page.Status >= http.StatusBadRequest {
		return nil
	}
	sight := flow.Sight{Page: step.Page, Content: step.Shown(), Opener: step.Operated,
		Ways: func() [][]page.Action { return w.trail.Ways(step) }}
	if n := len(step.Earlier); n > 0 && step.Operated.ID != 0 {
		sight.Before, sight.Earlier = step.Before, step.Earlier[n-1].Shown()
	}
	return w.session.flows.Probes(sight)
}

// forFlow keeps the suspicions that a flow can prove by doing its experiment again.
func forFlow(suspicions []check.Suspicion, step check.Step) (raised []journal.Finding) {
	for _, s := range suspicions {
		isServers := s.Kind == "http" && s.Symptom != nil && s.Symptom.Status >= http.StatusInternalServerError
		isPages := slices.Contains([]string{"exception", "crash", "blank", "content", "number"}, s.Kind) && step.Page.Status/100 != 4
		if !s.Doubted && (isServers || isPages) {
			raised = append(raised, s.Finding)
		}
	}
	return raised
}

// cleanUp deletes the records that flows have left, whatever has ended the steps.
func (s *Session) cleanUp(ctx context.Context) error {
	if s.flows == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleaningTime)
	defer cancel()
	rounds := s.flows.CleanUps()
	if len(rounds) > 0 && s.options.Reset == nil {
		if err := s.recorder.note("The records of peruse's own are being removed."); err != nil {
			return err
		}
		for _, probes := range rounds {
			var workers errgroup.Group
			workers.SetLimit(s.workers())
			for number, probe := range probes {
				workers.Go(func() error { return s.runProbe(ctx, number%s.workers(), probe) })
			}
			_ = workers.Wait() // what is not removed is listed
		}
	}
	return s.flows.Finish()
}

// runProbe is the loop for one probe, in a context of its own and with no limit but ctx.
func (s *Session) runProbe(ctx context.Context, number int, probe plan.Probe) error {
	fresh, err := s.newContext(ctx, s.guard)
	if err != nil {
		return err
	}
	w, probing := s.newWorker(number, fresh), probe.Begin()
	defer func() { _ = w.context.Close() }() // the guard stays on a context that cannot be closed
	defer probing.Stop()
	for {
		choice, more, err := probing.Next(ctx, w.turn())
		if !more {
			return err
		}
		if err := w.step(ctx, string(plan.ByExplorer), choice, time.Now()); err != nil {
			return err
		}
	}
}

// resetLast leaves the app as the reset command makes it, after a run that has explored with writes.
func (s *Session) resetLast(ctx context.Context) (err error) {
	if s.options.Reset != nil && s.mode.testsWrites && len(s.recorder.sent.list()) > 0 {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleaningTime)
		defer cancel()
		if err := s.options.Reset(ctx); err != nil {
			return err
		}
		for _, left := range s.recorder.run.LeftBehind() {
			left.Gone = true
			err = errors.Join(err, s.recorder.record(journal.Record{Made: &left}))
		}
	}
	if s.flows != nil && len(s.recorder.run.LeftBehind()) == 0 {
		_ = os.Remove(filepath.Join(s.dir, uncleanFile)) // one that stays names no record
	}
	return err
}
