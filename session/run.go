package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/session/explore"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// Run works until the planner is done, a limit is reached or ctx ends, and
// replays what it finds. The result holds what was found in every case; the
// error is set when its status is journal.Failed. Call it once, and
// [Session.Do] for any further task.
func (s *Session) Run(ctx context.Context) (journal.Result, error) {
	if s.recorder.journal == nil || s.recorder.run.Start.Version != 0 {
		return s.recorder.run.Result(), errors.New("the session has been run or closed; open another")
	}
	if o := s.options; (o.Schema != nil || o.Code) && o.Task == "" && o.Planner == nil {
		return s.recorder.run.Result(), errors.New("a schema and code mode need a task; set Options.Task")
	}
	return s.runTask(ctx)
}

func (s *Session) runTask(ctx context.Context) (journal.Result, error) {
	limited, cancel := s.limits.limit(llm.WithFilter(s.recorder.noteRetries(ctx), s.options.redactor.Known))
	defer cancel()

	end, err := s.work(limited)
	err = cmp.Or(err, s.resetLast(ctx))
	switch {
	case ctx.Err() != nil:
		end.Status, end.Message, err = journal.Cancelled, "The run was cancelled.", nil
	case err != nil:
		end.Status, end.Message = journal.Failed, err.Error()
	case !s.isFollowUp():
		if err = s.critic().Comment(limited, &s.recorder.run, s.recorder.record); err != nil {
			end.Status, end.Message = journal.Failed, err.Error()
		} else if ctx.Err() != nil {
			end.Status = journal.Cancelled
		}
	}
	s.conclude(limited, &end)
	_ = s.steering.obeyAll() // a mark or mute made just before quitting still counts; End reports a full disk
	end.AtMS = s.recorder.elapsedMS()
	if unsaved := errors.Join(s.recorder.recordSent(), s.giveVerdict(end), s.recorder.record(journal.Record{End: &end})); unsaved != nil &&
		err == nil {
		err = unsaved
		s.recorder.run.End = &journal.End{Status: journal.Failed, Message: err.Error()}
	}
	s.saveMap()
	return s.recorder.run.Result(), s.options.redactor.Error(err)
}

// work takes the steps and, beside and after them, proves what they raise.
func (s *Session) work(ctx context.Context) (journal.End, error) {
	ctx, cancel := s.limits.limitWork(ctx)
	defer cancel()
	s.steering.onlyProof.Store(false)
	s.outage.begin(time.Time{}) // a follow-up finds out for itself
	provers, proving := errgroup.WithContext(ctx)
	prove := func() error { return s.prover.Work(proving) }
	beside := min(s.workers(), 2)
	for range beside {
		provers.Go(prove)
	}
	defer func() { // also after a panic, which a focus group survives
		cancel()
		_ = provers.Wait()
	}()

	stepping, stopStepping := s.limits.limitSteps(proving)
	defer stopStepping()
	end, err := s.takeStepsAndCheck(stepping)
	if err != nil && errors.Is(context.Cause(stepping), errTimeUp) {
		end, err = journal.End{Status: journal.Timeout, Message: s.limits.timeUp()}, nil
	}
	if err != nil {
		err = cmp.Or(context.Cause(proving), err)
		cancel()
	}
	if unclean := s.cleanUp(ctx); err == nil {
		err = unclean
	}
	s.steering.onlyProof.Store(true)
	s.prover.Explored()
	if s.options.Watched && ctx.Err() == nil && s.prover.HasWork() {
		note := journal.Note{AtMS: s.recorder.elapsedMS(), Text: "The steps have ended, and the last findings are being replayed.", Proving: true}
		_ = s.recorder.record(journal.Record{Note: &note}) // End reports a full disk
	}
	for range s.lastProvers() - beside {
		provers.Go(prove)
	}
	if unproved := provers.Wait(); ctx.Err() == nil {
		err = cmp.Or(err, unproved)
	}
	untested, unsaved := s.prover.Finish()
	end.Unjudged, end.Upheld = s.prover.Unjudged(), s.inspector.Upheld()
	if s.planners.graph != nil { // it is not, if the journal could not be begun
		end.Unreached, unsaved = s.planners.graph.Unreached(), cmp.Or(unsaved, s.noteUnmet(), s.noteTraced())
	}
	if end.Status != journal.Completed || s.comparer != nil || len(s.options.Only) > 0 {
		end.AuditedOnly = s.inspector.Audited()
	}
	if s.mode.sharesGraph() && s.recorder.fallsShort(end) {
		end.Message = strings.Replace(end.Message, explore.Exhausted, "Nothing more could be tried", 1)
	}
	end.Unreached = slices.Concat(end.Unreached, s.inspector.Unaudited(), untested)
	return end, cmp.Or(err, unsaved, s.outage.unendedOutage())
}

// takeSteps runs the loop in the first worker and in any others. The first says how the run ended.
func (s *Session) takeSteps(ctx context.Context) (end journal.End, err error) {
	if s.isFollowUp() {
		return s.followUp(ctx)
	}
	if err := cmp.Or(s.begin(), s.takeOverLeftovers()); err != nil {
		return end, err
	}
	planner := &steered{s.planners.planner(), s}
	if s.mode.sharesGraph() {
		s.planners.explorer.Watch(s.first.turn()) // so that the others can start while the first page is checked
	}
	if s.comparer != nil {
		if err := s.recordOpening(ctx); err != nil {
			return end, err
		}
		if err := s.comparer.run(ctx); err != nil || s.comparer.isReversed {
			return journal.End{Status: journal.Completed}, err
		}
	}
	stepping, stop := context.WithCancel(ctx)
	defer stop()
	assistants, ctx := errgroup.WithContext(stepping)
	starting, stopStarting := context.WithCancel(ctx)
	defer stopStarting()
	for number := 1; s.mode.sharesGraph() && number < s.workers(); number++ {
		assistants.Go(func() error { return s.exploreBeside(ctx, starting, number) })
	}
	if s.mode.sharesGraph() && s.options.Baseline != nil {
		assistants.Go(func() error { return s.recheckBaseline(ctx, starting) })
	}
	if own := s.options.role; own != nil && s.mode.explores {
		assistants.Go(func() error { return s.tryOthersPages(ctx, own) })
	}
	if end, err = s.openAndLoop(ctx, planner); err != nil {
		err = cmp.Or(context.Cause(ctx), err)
		stop()
	}
	stopStarting()
	if s.options.role != nil {
		s.options.role.finish()
	}
	if s.mode.sharesGraph() {
		s.planners.explorer.Leave()
	}
	if err = cmp.Or(err, assistants.Wait()); err == nil && end.Status == journal.Completed &&
		s.mode.sharesGraph() && s.limits.stepsAreSpent() && s.planners.graph.Untried() > 0 {
		end = s.limits.atStepLimit()
	}
	if err == nil && end.Status == journal.Completed && s.mode.sharesGraph() {
		_, err = s.first.loop(stepping, &auditTour{s.inspector.OwedPages()})
	}
	return end, err
}

// recordOpening records the load of the start page as a step, unless that has been done.
func (s *Session) recordOpening(ctx context.Context) error {
	if s.first.last.Action.Kind != "" {
		return nil
	}
	return s.first.recordStep(ctx, string(plan.ByScript),
		plan.Choice{By: plan.ByScript, Passing: s.mode.leader == recheckerLeads || s.comparer != nil}, s.opening, s.began)
}

func (s *Session) openAndLoop(ctx context.Context, planner plan.Planner) (journal.End, error) {
	if err := s.recordOpening(ctx); err != nil {
		return journal.End{}, err
	}
	if err := s.retrace(ctx); err != nil {
		return journal.End{}, err
	}
	if err := s.awaitWarmUp(ctx); err != nil {
		return journal.End{}, err
	}
	return s.first.loop(ctx, planner)
}

func (s *Session) startRecord() *journal.Start {
	o := s.options
	start := &journal.Start{
		Version: journal.Version, Began: s.began, Command: s.command(), Only: o.only(), URL: s.start.String(), Task: o.Task, Persona: o.who.Name,
		Viewport: s.first.context.Viewport(), Emulation: o.who.Emulation,
		TimeoutMS: o.Timeout.Milliseconds(), MaxSteps: o.MaxSteps, AllowWrites: o.AllowWrites, OwnWrites: o.OwnWrites, Notes: o.Notes,
		Reports: o.Reports, Shard: o.Shard, Baseline: o.Baseline.Record(), Ignore: o.Ignore,
	}
	s.describeLogin(start)
	if o.Model != nil {
		start.Model = o.Model.Name()
		if s.mode.isModelLed() && !o.Code {
			start.MaxSteps = o.MaxModelSteps
		}
	}
	return start
}

// longAction is how long an action must have taken to be named when time runs out.
const longAction = 5 * time.Second

// timeUp says why the steps ended when they did.
func (l *limits) timeUp() string {
	limit := l.session.options.Timeout
	message := fmt.Sprintf("The time limit of %s was reached.", limit)
	if reserve := l.session.critic().Reserve(limit); reserve > 0 {
		message = fmt.Sprintf("The time limit of %s was reached, of which %s was kept for the model's comments.", limit, reserve)
	}
	if w := l.session.first; w.acting.Kind != "" && time.Since(w.actingSince) > longAction {
		message += fmt.Sprintf(" The app had not answered to: %s.", w.acting)
	}
	return message
}
