package session

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/peruse/peruse/internal/verify"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/login"
)

// attempt is one run of a suite's file.
type attempt struct {
	file int
	// run has no Verdict if the file could not be run.
	run journal.Run
	// mayWrite is set if its words say so, or the guard held a write or refused a step.
	mayWrite  bool
	neighbour verify.Neighbour
}

func (a attempt) passed() bool {
	return a.run.Verdict != nil && a.run.Verdict.Outcome == journal.OutcomePassed
}

// verifyAll takes no file's word that it only reads. It tries those together with their writes held, so that none can
// disturb another, and believes only a pass for which nothing was held. The others are then run alone.
func (s *suite) verifyAll(ctx context.Context) error {
	if err := s.reset(ctx); err != nil {
		return err
	}
	trials := make([]attempt, len(s.files))
	together, sharing := errgroup.WithContext(ctx)
	together.SetLimit(s.workers())
	for i := range s.files {
		if trials[i] = (attempt{file: i, mayWrite: s.saysItWrites[i]}); trials[i].mayWrite {
			continue
		}
		together.Go(func() error {
			trials[i], _ = s.attempt(sharing, i, holding, nil) // an error that lasts comes again when it runs alone
			if trials[i].passed() && !trials[i].mayWrite {
				return s.decide(trials[i], "")
			}
			return nil
		})
	}
	if err := together.Wait(); err != nil {
		return err
	}
	// Those that may only read come first, while the data is as it was.
	readers := slices.DeleteFunc(slices.Clone(trials), func(a attempt) bool { return a.mayWrite || a.passed() })
	return s.verifyAlone(ctx, append(readers, slices.DeleteFunc(trials, func(a attempt) bool { return !a.mayWrite })...))
}

func holding(o *Options) {
	o.Confined, o.AllowWrites, o.OwnWrites, o.AllowRequests = true, false, false, nil
}

func (s *suite) verifyAlone(ctx context.Context, trials []attempt) error {
	// A GET that nothing marks as a write may yet have been one.
	if len(trials) > 0 && slices.Contains(s.saysItWrites, false) {
		if err := s.reset(ctx); err != nil {
			return err
		}
	}
	var neighbours []verify.Neighbour
	for _, trial := range trials {
		alone, err := s.attempt(ctx, trial.file, func(*Options) {}, neighbours)
		remark := ""
		if first := trial.run.Verdict; alone.passed() && !trial.mayWrite && first != nil {
			remark = "It passed only at the second attempt, alone. The first gave: " + first.Reason
		}
		if err == nil {
			err = s.decide(alone, remark)
		}
		isNew := func(route string) bool { return !slices.Contains(trial.run.SentWrites.Items(), route) }
		if trial.mayWrite || slices.ContainsFunc(alone.run.SentWrites.Items(), isNew) {
			if err = cmp.Or(err, s.reset(ctx)); s.options.Reset == nil {
				neighbours = append(neighbours, alone.neighbour)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *suite) reset(ctx context.Context) error {
	if s.options.Reset == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return s.options.Reset(ctx)
}

// attempt runs a file, in place of any earlier attempt. It signs in under the user's own policy, which restrict then narrows.
func (s *suite) attempt(ctx context.Context, file int, restrict func(*Options), neighbours []verify.Neighbour) (attempt, error) {
	a, own := attempt{file: file}, s.options
	own.Instructions, own.Script, own.Notes, own.Workers, own.Reset = s.files[file].Instructions, s.files[file].Script, nil, 0, nil
	own.membership = &membership{browser: s.browser, pace: s.pace, dir: s.dirOf(file)}
	own.OnRecord = func(record journal.Record) {
		a.run.Add(record)
		a.mayWrite = a.run.HeldWrites.Len() > 0 || a.mayWrite || record.Step != nil && record.Step.Failed && !record.Step.Action.IsTour()
	}
	if err := cmp.Or(ctx.Err(), os.RemoveAll(s.dirOf(file))); err != nil {
		return a, err
	}
	leave, err := s.door.enter(&own, func() error { return own.signIn(ctx, s.browser, s.address) })
	if err != nil {
		return a, err
	}
	defer leave()
	restrict(&own)
	opened, err := Open(ctx, own)
	if err != nil {
		return a, err
	}
	defer func() { _ = opened.Close() }() // each record is on disk
	opened.planners.verifier.Follow(neighbours)
	if _, err = opened.Run(ctx); a.run.Verdict != nil {
		err = ctx.Err() // any other is that one file's, and its verdict says so
	}
	a.neighbour = opened.planners.verifier.AsNeighbour(s.files[file].Name)
	return a, err
}

// door signs in one file at a time, and none after a failure, so that a wrong password is sent only once.
type door struct {
	turn    sync.Mutex
	failure error
	// shared keeps a saved login, whose tokens may be good for only one renewal.
	shared *login.Keeper
}

// enter gives a file that fills in a form a login of its own, since a server keeps state with each and a reset may end it.
func (d *door) enter(o *Options, signIn func() error) (leave func(), err error) {
	d.turn.Lock()
	defer d.turn.Unlock()
	if o.keeper = d.shared; d.failure == nil {
		d.failure = signIn()
	}
	keeper := o.keeper
	if d.failure != nil || keeper == nil || o.Login.StorageState != "" {
		d.shared = keeper
		return func() {}, d.failure
	}
	return func() { _ = keeper.Close() }, nil // it has no file to write back to
}

func (d *door) close() {
	if d.shared != nil {
		_ = d.shared.Close() // the login then has to be saved again, as the next run will say
	}
}
