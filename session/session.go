// Package session is peruse's Go API. A session opens an app in a guarded
// browser and runs the one loop (observe, plan, guard, act, settle, check,
// record), writing each step to a journal from which package report makes the
// reports.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/compare"
	"github.com/peruse/peruse/internal/flow"
	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/prove"
	"github.com/peruse/peruse/internal/review"
	"github.com/peruse/peruse/internal/since"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/internal/workspace"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
)

// Session is one run against one app. It is not safe for concurrent use, but
// separate sessions can run at once.
type Session struct {
	options Options
	mode    mode
	// start has no user name or password.
	start *url.URL
	began time.Time
	dir   string
	// earlier is nil unless a scan is resumed.
	earlier *earlierPart

	workspace *workspace.Workspace

	browser *browser.Browser
	guard   *guard.Guard
	visits  visits

	// warm is closed once the model has loaded.
	warm       <-chan struct{}
	stopWarmUp func()

	// opening is the load of the start page, which Run records as step 0.
	opening page.Step
	// walled is as in journal.Start.
	walled    bool
	first     *worker
	templates *urlshape.Templates

	inspector *check.Inspector
	prover    *prove.Prover
	// flows is nil unless the run tests writes. It takes over the leftovers of the runs in uncleanDirs.
	flows       *flow.Tester
	leftovers   []journal.Made
	uncleanDirs []string
	// ownWrites counts the beginnings and ends of the steps that may change such a record.
	ownWrites atomic.Int64

	// walk is nil unless the mode keeps one, comparer unless the run follows another's, and tracer without Options.Since.
	walk     *compare.Writer
	comparer *comparer
	tracer   *since.Tracer

	reader   *review.Reader
	recorder recorder
	limits   limits
	planners planners
	replayer replayer
	steering steering
	outage   outage
	spec     specWork
}

// Open checks the options, starts the browser, loads the start page and makes
// the run's folder. Its errors name the cause and the next step, and leave no
// new folder behind. The caller must Close the session.
func Open(ctx context.Context, options Options) (_ *Session, err error) {
	options.hideSecrets()
	defer func() { err = options.redactor.Error(err) }()
	typed, err := ParseURL(options.URL)
	if err != nil {
		return nil, err
	}
	if err := options.fillDefaults(); err != nil {
		return nil, err
	}
	start := *typed
	start.User = nil
	if options.Baseline != nil {
		options.Baseline = options.Baseline.MovedTo(&start, options.Command == Recheck)
	}
	s := newSession(options, &start)
	if err := cmp.Or(s.prepareVerification(), s.prepareSpec()); err != nil {
		return nil, err
	}
	s.mode = modeOf(&s.options)
	if err := s.openTracer(ctx); err != nil {
		return nil, err
	}
	options.redactor.Spare(s.options.Task) // which is now also a verification's instructions
	s.guard, err = guard.New(s.options.policy(s.start, s.recorder.sent))
	if err != nil {
		return nil, err
	}
	switch seat := options.membership; {
	case seat != nil:
		s.guard.KeepPaceWith(seat.pace)
		s.dir, err = seat.dir, os.Mkdir(seat.dir, 0o750)
	case options.Resume != "":
		err = s.reopen()
	case options.folder != "":
		s.dir, err = options.folder, os.Mkdir(options.folder, 0o750)
	default:
		s.dir, err = newRunFolder(options.OutputDir, Command(s.command()), s.began)
	}
	if err != nil {
		return nil, err
	}
	s.options.Log.Debug("run opened", "command", string(s.options.Command), "url", start.String(), "dir", s.dir)
	s.startWarmUp(ctx)
	defer func() {
		if err != nil {
			_ = s.Close()
		}
		if err != nil && s.earlier == nil {
			_ = os.RemoveAll(s.dir)
		}
	}()

	if err = s.openWorkspace(); err != nil {
		return nil, err
	}
	ctx, cancel := s.limits.limit(ctx)
	defer cancel()
	if err = s.openBrowser(ctx); err == nil {
		err = s.openStartPage(ctx)
	}
	if err == nil {
		err = s.inspector.Vet(ctx, s.first.context)
	}
	if err != nil && errors.Is(context.Cause(ctx), errTimeUp) {
		return nil, fmt.Errorf("%s had not loaded when the time limit of %s ran out; check the app, or raise --timeout", s.start, options.Timeout)
	}
	if err != nil {
		return nil, err
	}
	if err := s.openJournal(); err != nil {
		return nil, err
	}
	return s, nil
}

func newSession(options Options, start *url.URL) *Session {
	s := &Session{options: options, start: start, began: time.Now(), templates: urlshape.NewTemplates()}
	s.recorder = recorder{session: s, sent: &sentRoutes{start: start}, ledger: newLedger()}
	s.limits = limits{session: s, clock: clock{began: s.began}}
	if options.compared != nil {
		s.comparer = &comparer{session: s}
	}
	s.planners.session, s.replayer.session = s, s
	s.steering = steering{session: s, arrived: make(chan struct{}, 1)}
	s.outage = outage{session: s, turn: make(chan struct{}, 1)}
	s.visits = visits{turn: make(chan struct{}, 1), inVain: map[string][]string{}}
	return s
}

func (s *Session) openBrowser(ctx context.Context) (err error) {
	if seat := s.options.membership; seat != nil {
		s.browser = seat.browser
	} else if s.browser, err = browser.Launch(ctx, s.options.Browser); err != nil {
		return err
	}
	if err := s.signIn(ctx); err != nil {
		return err
	}
	fresh, err := s.newContext(ctx, s.guard)
	if err != nil {
		return err
	}
	s.first = s.newWorker(0, fresh)
	checks := check.Options{Checks: s.options.Checks, LetsWrite: s.guard.LetsWrite,
		Invariants: s.options.Invariants, Needs: s.options.who.Needs(fresh.Viewport())}
	if s.options.role != nil {
		checks.Withheld = s.options.role.withheldAt
	}
	s.inspector = check.NewInspector(s.withAccess(checks))
	proving := prove.Options{Replay: s.replayer.replay, Record: s.recorder.record, IsRushed: s.isRushed,
		CanReset: s.options.Reset != nil, Resumable: s.mode.isResumable, Log: s.options.Log}
	if seat := s.options.membership; seat != nil {
		proving.Pool = seat.proofs
	}
	s.prover = prove.New(proving)
	s.reader = review.NewReader(s.options.Reports)
	s.openFlows()
	return nil
}

// newContext opens a context that is signed in and has the persona's device.
func (s *Session) newContext(ctx context.Context, guard *guard.Guard) (*browser.Context, error) {
	fresh, err := s.browser.NewContext(ctx, s.contextOptions(guard))
	if err != nil {
		return nil, err
	}
	if s.mode.realTime {
		fresh.KeepRealTime()
	}
	if s.options.Watched {
		fresh.Watch()
	}
	fresh.OfferFiles(s.workspace.Read)
	// A context that has just been lost fails at its first action, where that is seen to.
	if err := cmp.Or(s.recorder.noteLosses(), s.passGate(ctx, fresh)); err != nil && !errors.Is(err, browser.ErrClosed) {
		return nil, errors.Join(err, fresh.Close())
	}
	return fresh, nil
}

func (s *Session) openJournal() (err error) {
	s.recorder.run.Dir = s.dir
	if s.earlier != nil {
		if err := s.checkConditions(); err != nil {
			return err
		}
		return s.returnTo()
	}
	if s.recorder.journal, err = journal.Create(s.dir); err != nil {
		return err
	}
	if s.options.membership == nil && s.options.folder == "" {
		s.options.Notes = append(s.options.Notes, markLatest(s.dir)...)
	}
	if s.mode.keepsWalk {
		if s.walk, err = compare.Create(s.dir, s.options.redactor.Text(s.start.String())); err != nil {
			return err
		}
	}
	return os.Mkdir(filepath.Join(s.dir, screenshotFolder), 0o750)
}

// command is as the journal has it.
func (s *Session) command() string {
	if s.comparer != nil {
		return journal.CompareCommand
	}
	return string(s.options.Command)
}

func (s *Session) closeWalk() (err error) {
	if s.walk != nil {
		err, s.walk = s.walk.Close(), nil
	}
	return err
}

// Dir is the run's folder.
func (s *Session) Dir() string { return s.dir }

// Close ends the browser. The run's folder stays.
func (s *Session) Close() error {
	s.stopWarmUp()
	if s.planners.cells != nil {
		s.planners.cells.Close()
	}
	var err error
	switch {
	case s.options.membership == nil && s.browser != nil:
		err = s.browser.Close()
	case s.first != nil:
		err, s.first = s.first.context.Close(), nil
	}
	if (s.options.membership == nil || s.options.role != nil) && s.options.keeper != nil {
		err, s.options.keeper = errors.Join(err, s.options.keeper.Close()), nil
	}
	if s.recorder.journal != nil {
		err = errors.Join(err, s.closeWalk(), s.recorder.journal.Close())
		s.recorder.journal = nil
	}
	return err
}
