package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/play"
	"github.com/peruse/peruse/internal/prove"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// replayer makes the replays that the prover asks for.
type replayer struct {
	session *Session
	// acting is shared by those who act, and held by a replay that times the server alone.
	acting sync.RWMutex
}

// replay is the prove.Stage of a session: the loop's acting and checking, in a
// fresh context, with a player in place of a planner and nothing recorded.
func (r *replayer) replay(ctx context.Context, script prove.Script) (prove.Result, error) {
	const mostSignIns, mostTries = 2, 4
	alone := false
	for tries := 1; ; tries++ {
		take, err := r.replayOnce(ctx, script, alone)
		switch cut, wasCut := errors.AsType[setbackError](err); {
		case errors.Is(err, errQueued):
			alone = true
		case errors.Is(err, errDisturbed):
			if tries > 1 { // then it is the app's own way
				return take, nil
			}
		case !wasCut:
			return take, err
		case plan.Setback(cut) == plan.LoginLost && tries >= mostSignIns:
			return prove.Result{Missed: "the app asked to sign in"}, nil
		case costsThePage(plan.Setback(cut)) && tries > 1:
			return prove.Result{Broken: cut.Error()}, nil
		case tries >= mostTries:
			return prove.Result{Missed: cut.Error() + " each time"}, nil
		}
	}
}

// errQueued ends a replay whose slow answer may only have waited behind those to other workers.
var errQueued = errors.New("the replay shared the server")

func (r *replayer) replayOnce(ctx context.Context, script prove.Script, alone bool) (prove.Result, error) {
	if err := r.session.steering.awaitReplayTurn(ctx); err != nil {
		return prove.Result{}, err
	}
	if interactive, is := r.session.options.Planner.(plan.Interactive); is {
		if err := interactive.AwaitPause(ctx); err != nil {
			return prove.Result{}, err
		}
	}
	if script.Clean {
		if err := r.session.options.Reset(ctx); err != nil {
			return prove.Result{}, err
		}
	}
	fresh, err := r.session.newContext(ctx, r.replayGuard(script))
	if err != nil {
		return prove.Result{}, err
	}
	fresh.KeepRealTime() // a proof shows what a person would meet
	if script.StandIn {
		fresh.StandInForAll()
	}
	run := replayRun{
		worker: r.session.newWorker(0, fresh), script: script, player: play.New(script.Actions, play.Options{SkipFailed: true}), alone: alone,
		take: prove.Result{Raised: map[string]int{}, Doubted: map[string]bool{}}, sent: r.session.ownWrites.Load(),
	}
	defer func() { _ = fresh.Close() }() // the guard stays on a context that cannot be closed
	if err = run.play(ctx); err == nil {
		err = run.unlessExpected(setbackOf(fresh.Lost())) // checks keep quiet about a page that they cannot read
	}
	switch {
	case err != nil || ctx.Err() != nil || run.isComplete():
	case run.wasQueued && !alone:
		err = errQueued
	case run.isDisturbed:
		err = errDisturbed
	case alone && run.take.Missed == "":
		r.session.inspector.ServerQueues()
	}
	// A replay that was cut off says nothing either way.
	return run.take, cmp.Or(err, context.Cause(ctx))
}

// replayGuard lets a replay write only where the user has given the app over to
// exploring, or after a reset. What a task writes is meant to be written once,
// and a replay beside it must not change the data that it works on.
func (r *replayer) replayGuard(script prove.Script) *guard.Guard {
	if script.Clean || r.session.mode.replaysWrite {
		return r.session.guard
	}
	return r.session.guard.WithoutWrites()
}

// replayRun is one replay.
type replayRun struct {
	*worker
	script prove.Script
	player *play.Player
	take   prove.Result
	// alone keeps the other workers waiting while it acts. wasQueued is set once it has needed that.
	alone, wasQueued bool
	// hasMetOwn is set once a page has shown a record of peruse's own, and sent is Session.ownWrites as it began.
	hasMetOwn bool
	sent      int64
	// aims holds where the control of each pictured move was.
	aims []*page.Box
}

func (r *replayRun) play(ctx context.Context) error {
	for {
		move, more := r.player.Next(r.context.Page())
		if !more {
			return nil
		}
		step, err := r.replayStep(ctx, move.Action)
		if err == nil && move.IsLast && !r.isComplete() {
			err = r.inspect(ctx, step)
		}
		if err == nil {
			err = r.film(ctx, step)
		}
		if err != nil || r.isComplete() {
			return err
		}
	}
}

func (r *replayRun) isComplete() bool { return len(r.take.Raised) == len(r.script.Sought) }

func (r *replayRun) replayStep(ctx context.Context, action page.Action) (check.Step, error) {
	// What the server prints is then about this step, and no other worker's.
	readsLog := r.session.options.ServerLog != nil && r.script.PictureName != "" && check.BlamesServer(r.script.Sought[0])
	done, err := r.performInTurn(ctx, r.context.WithHandles(ctx, action), r.alone || readsLog)
	setback, err := r.setbackIn(ctx, done, err)
	if err = cmp.Or(err, r.unlessExpected(setback)); err != nil {
		return check.Step{}, err
	}
	step, take := r.forChecks(done), &r.take
	r.hasMetOwn = r.hasMetOwn || r.session.flows != nil && guard.Marks.MatchString(done.Page.Text)
	if done.Failed && !step.Changed && len(done.Events) == 0 && len(take.Done) > 0 {
		r.player.Failed(action, done.Result)
		take.Missed = r.player.Obstacle()
		return step, nil
	}
	if n := len(take.Done); action.Kind != page.Wait || n == 0 || take.Done[n-1].Action.Kind != page.Wait {
		take.Done = append(take.Done, prove.MoveOf(step))
	}
	take.Wrote = take.Wrote || action.Kind != page.Navigate && done.Page.Traces.Sent > done.Before.Traces.Sent
	isWithheld := !r.script.Clean && !r.session.mode.replaysWrite && r.session.guard.LetsWrite() && done.Has(page.Event.IsHeld)
	take.Withheld = take.Withheld || isWithheld
	r.notice(ctx, r.session.inspector.Events(ctx, r.context, step))
	return step, nil
}

// performInTurn is perform, beside the other workers or while they wait.
func (w *worker) performInTurn(ctx context.Context, action page.Action, alone bool) (page.Step, error) {
	turn := w.session.replayer.acting.RLocker()
	if alone {
		turn = &w.session.replayer.acting
	}
	turn.Lock()
	defer turn.Unlock()
	if log := w.session.options.ServerLog; log != nil {
		since := log()
		defer func() { w.printed = since() }()
	}
	return w.perform(ctx, action)
}

// inspect makes the checks that look at the page, which cost too much to make after every action.
func (r *replayRun) inspect(ctx context.Context, step check.Step) error {
	step.Seeking = slices.DeleteFunc(slices.Clone(r.script.Sought), func(sought journal.Finding) bool { return r.take.Raised[sought.ID] != 0 })
	found, broken := r.session.inspector.Seek(ctx, r.context, step)
	r.notice(ctx, found)
	if len(broken) > 0 {
		r.take.Broken = broken[0].String()
	}
	return context.Cause(ctx)
}

func (r *replayRun) notice(ctx context.Context, suspicions []check.Suspicion) {
	for _, suspicion := range suspicions {
		id := suspicion.ID
		if suspicion.Doubted {
			r.take.Doubted[id] = true
			continue
		}
		for _, sought := range r.script.Sought {
			switch {
			case sought.ID != id || r.take.Raised[id] != 0:
			case suspicion.Compares && r.hasMetOwn && r.session.ownWrites.Load() != r.sent:
				r.take.Broken = "peruse changed the list with records of its own"
			case suspicion.Queued:
				r.wasQueued = true
			default:
				r.take.Raised[id] = len(r.take.Done)
				if r.script.PictureName != "" && id == r.script.Sought[0].ID {
					r.session.inspector.Explain(ctx, r.context, r.checked, &suspicion, r.printed)
					r.take.Account = new(suspicion.Account(sought))
				}
			}
		}
	}
}
