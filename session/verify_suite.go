package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/internal/verify"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/persona"
)

// SuiteFile is one verification of a suite. Its Instructions and Script are as in Options.
type SuiteFile struct{ Name, Instructions, Script string }

// suite is a run whose members are verifications. Its own journal has a check for each.
type suite struct {
	options Options
	files   []SuiteFile
	// saysItWrites is as in verify.Planner, for each file.
	saysItWrites []bool
	start        journal.Start
	address      *url.URL
	dir          string
	browser      *browser.Browser
	pace         *guard.Guard
	door         door

	recording sync.Mutex
	journal   *journal.Writer
	run       journal.Run
}

// RunSuite verifies each file, and gives the folder of the run, which holds one for each file. Files that only
// read the app run Workers at a time, and then each that writes runs alone, after a Reset. The limits hold for
// each file, and OnRecord gets the suite's own records. The folder is "" if no file could be run.
func RunSuite(ctx context.Context, options Options, files []SuiteFile) (dir string, err error) {
	options.Command = Verify
	options.hideSecrets()
	defer func() { err = options.redactor.Error(err) }()
	s := &suite{options: options, files: files}
	if err := s.prepare(); err != nil {
		return "", err
	}
	if s.dir, err = newRunFolder(cmp.Or(options.OutputDir, defaultOutputDir), Verify, s.start.Began); err != nil {
		return "", err
	}
	defer func() {
		if dir == "" {
			_ = os.RemoveAll(s.dir)
		}
	}()
	if s.browser, err = browser.Launch(ctx, options.Browser); err != nil {
		return "", err
	}
	defer func() { _ = s.browser.Close() }() // each record is on disk
	defer s.door.close()
	if s.journal, err = journal.Create(s.dir); err != nil {
		return "", err
	}
	defer func() { _ = s.journal.Close() }()
	if err := s.announce(); err != nil {
		return "", err
	}
	err = s.verifyAll(ctx)
	if err != nil && ctx.Err() == nil && !slices.ContainsFunc(s.run.Checks, isDecided) {
		return "", err
	}
	_ = pointLatestAt(s.dir) // a run can do without the link
	return s.dir, s.conclude(ctx, err)
}

func isDecided(check journal.Check) bool { return check.Outcome != journal.OutcomePending }

// prepare reads all the files, so that one refusal names all that is unclear in them.
func (s *suite) prepare() (err error) {
	o := s.options
	if s.address, err = ParseURL(o.URL); err != nil {
		return err
	}
	s.address.User = nil
	switch {
	case len(s.files) == 0:
		return errors.New("the suite has no files; give it at least one")
	case o.Workers < 0 || o.Workers > MaxWorkers:
		return fmt.Errorf("%d workers cannot be run; give --workers a number from 1 to %d", o.Workers, MaxWorkers)
	}
	if err := o.refuseOtherHost(s.address); err != nil {
		return err
	}
	var unclear verify.UnclearError
	var names []string
	for _, file := range s.files {
		read, err := verify.New(verify.Options{Instructions: o.redactor.Known(file.Instructions), Script: file.Script,
			Secrets: slices.Collect(maps.Keys(o.Secrets)), Model: o.Model}, nil)
		unclear.Include(file.Name, err)
		names, s.saysItWrites = append(names, file.Name), append(s.saysItWrites, err == nil && read.SaysItWrites())
	}
	if len(unclear.Problems) > 0 {
		return &unclear
	}
	s.start = journal.Start{
		Version: journal.Version, Began: time.Now(), Command: string(Verify), URL: s.address.String(),
		AllowWrites: o.AllowWrites, Reports: o.Reports, Notes: o.Notes, Ignore: o.Ignore, Baseline: o.Baseline.Record(),
	}
	for i, slug := range persona.Slugs(names) {
		s.start.Members = append(s.start.Members, journal.Member{Name: names[i], Slug: slug})
	}
	s.pace, err = guard.New(guard.Policy{Start: s.address, Rate: o.Rate})
	return err
}

func (s *suite) record(record journal.Record) error {
	s.recording.Lock()
	defer s.recording.Unlock()
	record = redact.Value(s.options.redactor, record)
	if err := s.journal.Append(record); err != nil {
		return err
	}
	s.run.Add(record)
	if s.options.OnRecord != nil {
		s.options.OnRecord(record)
	}
	return nil
}

func (s *suite) announce() error {
	err := s.record(journal.Record{Start: &s.start})
	for i, file := range s.files {
		err = cmp.Or(err, s.record(journal.Record{Check: &journal.Check{N: i + 1, Text: file.Name, Outcome: journal.OutcomePending}}))
	}
	return err
}

func (s *suite) dirOf(file int) string { return filepath.Join(s.dir, s.start.Members[file].Slug) }

// decide records a file's verdict, with the picture of the check that has settled it.
func (s *suite) decide(a attempt, remark string) error {
	verdict := a.run.Verdict
	check := journal.Check{N: a.file + 1, Text: s.files[a.file].Name, Outcome: verdict.Outcome, Evidence: journal.Sentences(verdict.Reason, remark)}
	check.Evidence = strings.ReplaceAll(check.Evidence, "`", "") // evidence is shown as plain text
	if verdict.Saved {
		check.Evidence = journal.Sentences(check.Evidence, verdict.ScriptNote())
	}
	if i := slices.IndexFunc(a.run.Checks, func(c journal.Check) bool { return c.Outcome == verdict.Outcome && c.Screenshot != "" }); i >= 0 {
		check.URL, check.Screenshot = a.run.Checks[i].URL, path.Join(s.start.Members[a.file].Slug, a.run.Checks[i].Screenshot)
	}
	return s.record(journal.Record{Check: &check})
}

// conclude gives the verdict of the whole. stopped is why some files were not run.
func (s *suite) conclude(ctx context.Context, stopped error) error {
	end := journal.End{Status: journal.Completed, AtMS: time.Since(s.start.Began).Milliseconds()}
	if ctx.Err() != nil {
		end.Status, end.Message, stopped = journal.Cancelled, "The run was cancelled.", nil
	} else if stopped != nil {
		end.Status, end.Message = journal.Failed, stopped.Error()
	}
	for i, check := range s.run.Checks {
		if !isDecided(check) {
			_ = os.RemoveAll(s.dirOf(i)) // a first attempt does not count
			member := Member{Name: check.Text, Dir: s.dirOf(i), err: errors.New("it was not run")}
			member.recordUnopened(s.run.Start)
		}
	}
	verdict := journal.SuiteVerdict(s.run.Checks)
	if end.Status != journal.Completed && verdict.Outcome == journal.OutcomePassed {
		verdict.Outcome, verdict.Reason = journal.OutcomeUndecided, journal.Sentences(verdict.Reason, end.Message)
	}
	return errors.Join(stopped, s.record(journal.Record{Verdict: &verdict}), s.record(journal.Record{End: &end}))
}

func (s *suite) workers() int {
	const mostByDefault = 4
	if s.options.Browser.Visible {
		return cmp.Or(s.options.Workers, 1)
	}
	return cmp.Or(s.options.Workers, min(runtime.GOMAXPROCS(0), mostByDefault))
}
