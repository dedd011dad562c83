// Package verify is the planner of `peruse verify`. It turns instructions into
// checks before it acts, and gives a verdict that rests only on what package
// fact has confirmed on the page. A model may word a check or find a way, but
// what it says of the result is never heard.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

const usualPatience = 5 * time.Second

// Options say what to verify.
type Options struct {
	// Instructions may be empty if the file at Script exists.
	Instructions string
	// Script is the file that is replayed if it is for these instructions, and
	// written after a pass. Empty is none.
	Script string
	// Patience is how long a check may take to come true, or a control to appear; 0 is 5 seconds.
	Patience time.Duration
	// Secrets are the names that may be typed as {{NAME}}.
	Secrets []string
	// Model may be nil. MaxModelSteps bounds the actions that it chooses.
	Model         *llm.Client
	MaxModelSteps int
}

// Host is the session, as far as a verification needs it beyond its turns.
type Host interface {
	// Outline, Content and Answers are those of browser.Context.
	Outline(context.Context) (*page.Part, error)
	Content(context.Context) (*page.Content, error)
	Answers() []page.Answer
	// Record writes a check to the journal, with a picture of the page unless it is pending.
	Record(context.Context, journal.Check) error
	// Agent returns a planner that has the model do a task.
	Agent(task string) plan.Planner
}

// Planner carries out one verification.
type Planner struct {
	options Options
	host    Host
	// given is the script to follow, and made the one that the run has followed so far.
	given, made      script.Script
	replayed, mended bool
	// position is that of the step under way, among all of given.
	position int
	notes    []string
	// neighbours have changed the app's data, with no reset since.
	neighbours []Neighbour

	// The run is written as one function, which resume continues up to its next action.
	resume func() (plan.Choice, bool)
	stop   func()
	yield  func(plan.Choice) bool
	turn   plan.Turn
	err    error

	// chooser is the planner's name for the action under way.
	chooser plan.Chooser
	// acted is set once an action other than a wait has been done.
	acted bool
	// spent is what the model has cost since the last step.
	spent      *journal.ModelCall
	modelSteps int

	start   string
	scene   *fact.Scene
	stage   stage
	trouble trouble
	// checks are numbered in the order of the script; judged counts those behind us.
	checks  []journal.Check
	judged  int
	verdict *journal.Verdict
}

// New reads the instructions and any script for them. Its errors name the cause and the next step.
func New(options Options, host Host) (*Planner, error) {
	options.Patience = cmp.Or(options.Patience, usualPatience)
	p := &Planner{options: options, host: host, scene: &fact.Scene{}}
	if len(options.Instructions) > maxInstructions {
		return nil, fmt.Errorf("the instructions are longer than %d characters; split them into several verifications", maxInstructions)
	}
	saved, err := loadScript(options.Script)
	switch none := strings.TrimSpace(options.Instructions) == ""; {
	case err != nil:
		return nil, err
	case saved == nil && none:
		return nil, errors.New(`there is nothing to verify; give --instructions 'Click "Save". ` +
			`Expect "Saved".', --instructions-file, --profile or an existing --script`)
	case saved != nil && (none || saved.IsFor(options.Instructions)):
		p.given, p.replayed = saved, true
	default:
		p.given = script.Read(options.Instructions)
		if saved != nil {
			p.notes = []string{fmt.Sprintf("The instructions have changed, so %s is not replayed; a pass will replace it.", options.Script)}
		}
	}
	return p, vet(p.given, options)
}

// Instructions are those given, or else the script's own.
func (p *Planner) Instructions() string {
	return cmp.Or(strings.TrimSpace(p.options.Instructions), p.given.Instructions())
}

// Notes are what the user should know before the run.
func (p *Planner) Notes() []string { return p.notes }

// Name implements [plan.Planner]. It says who chose the latest action.
func (p *Planner) Name() string { return string(cmp.Or(p.chooser, plan.ByScript)) }

// Next implements [plan.Planner]. The context of the first call serves the whole run.
func (p *Planner) Next(ctx context.Context, turn plan.Turn) (plan.Choice, error) {
	p.turn = turn
	if p.resume == nil {
		p.resume, p.stop = iter.Pull(func(yield func(plan.Choice) bool) {
			p.yield = yield
			p.err = p.conclude(ctx, p.run(ctx))
		})
	}
	choice, more := p.resume()
	choice.By, choice.Model, p.spent = cmp.Or(p.chooser, plan.ByScript), p.spent, nil
	if more || p.err != nil {
		return choice, p.err
	}
	choice.Stop, choice.Thought = journal.Completed, p.verdict.Reason
	if p.verdict.Outcome == journal.OutcomeUndecided {
		choice.Stop = journal.Stuck
	}
	return choice, nil
}

// Verdict ends the verification, given how the session ended, and saves the script of a pass.
func (p *Planner) Verdict(end journal.End) journal.Verdict {
	if p.stop != nil {
		p.stop()
	}
	verdict := journal.Verdict{Outcome: journal.OutcomeUndecided, Reason: end.Message}
	if p.verdict != nil && (end.Status == journal.Completed || end.Status == journal.Stuck) {
		verdict = *p.verdict
	}
	verdict.Replayed = p.replayed
	if p.replayed {
		verdict.Script = p.options.Script
	}
	if verdict.Outcome != journal.OutcomePassed || p.options.Script == "" || p.replayed && !p.mended {
		return verdict
	}
	if err := saveScript(p.options.Script, p.made); err != nil {
		verdict.Reason += fmt.Sprintf(" The script was not saved (%v); name another file with --script.", err)
	} else {
		verdict.Script, verdict.Saved = p.options.Script, true
	}
	return verdict
}

// halt ends a run before its last check has passed.
type halt struct {
	outcome journal.Outcome
	reason  string
}

func (h halt) Error() string { return h.reason }

func undecided(format string, args ...any) error {
	return halt{journal.OutcomeUndecided, fmt.Sprintf(format, args...)}
}

var errStopped = errors.New("the verification was stopped")

func (p *Planner) run(ctx context.Context) error {
	p.start = p.turn.Page.URL
	if err := p.compile(ctx); err != nil {
		return err
	}
	if err := p.announce(ctx); err != nil {
		return err
	}
	if err := p.look(ctx, false); err != nil {
		return err
	}
	p.trouble.excuse(p.turn.Last.Events, p.given)
	p.beginStage()
	var due []script.Step
	p.position = -1
	for _, sentence := range p.given {
		p.made = append(p.made, script.Sentence{Text: sentence.Text})
		for _, step := range sentence.Steps {
			p.position++
			if step.Check != nil {
				due = append(due, step)
				p.keep(step)
				continue
			}
			if err := p.judge(ctx, due); err != nil {
				return err
			}
			due = nil
			if p.trouble.fault != "" {
				return nil
			}
			if err := p.perform(ctx, step, sentence.Text); err != nil {
				return err
			}
		}
	}
	return p.judge(ctx, due)
}

// keep adds a step to the script that a pass saves.
func (p *Planner) keep(step script.Step) {
	sentence := &p.made[len(p.made)-1]
	sentence.Steps = append(sentence.Steps, step)
}

// flowCheck is the check that every verification ends with.
const flowCheck = "every step can be done, with no exception, server error or crash"

// announce records the checks before anything is done.
func (p *Planner) announce(ctx context.Context) error {
	for _, sentence := range p.given {
		for _, step := range (script.Script{sentence}).Checks() {
			p.checks = append(p.checks, journal.Check{Text: step.String(), Source: sentence.Text})
		}
	}
	p.checks = append(p.checks, journal.Check{Text: flowCheck})
	for i := range p.checks {
		if err := p.record(ctx, i, journal.OutcomePending, ""); err != nil {
			return err
		}
	}
	return nil
}

func (p *Planner) record(ctx context.Context, i int, outcome journal.Outcome, evidence string) error {
	check := &p.checks[i]
	check.N, check.Outcome, check.Evidence = i+1, outcome, sentence(evidence)
	if outcome != journal.OutcomePending {
		check.Step, check.URL = p.turn.Last.N, p.turn.Page.URL
	}
	return p.host.Record(ctx, *check)
}

// sentence gives words a capital and a full stop.
func sentence(words string) string {
	if words == "" {
		return ""
	}
	return strings.ToUpper(words[:1]) + strings.TrimSuffix(words[1:], ".") + "."
}

// conclude makes the verdict of how the run ended, unless that was an error.
func (p *Planner) conclude(ctx context.Context, err error) error {
	ended := halt{outcome: journal.OutcomePassed}
	if err != nil && !errors.As(err, &ended) {
		return err
	}
	flow := len(p.checks) - 1
	switch t := p.trouble; {
	case t.fault != "" && t.strayed:
		ended, err = halt{journal.OutcomeUndecided, sentence(t.fault) + " The instructions do not ask for that action, " +
			"so they have not been tested."}, p.record(ctx, flow, journal.OutcomeUndecided, t.fault)
	case t.fault != "":
		if ended.outcome != journal.OutcomeFailed {
			ended.reason = ""
		}
		ended, err = halt{journal.OutcomeFailed, strings.TrimSpace(sentence(t.fault) + " " + ended.reason)},
			p.record(ctx, flow, journal.OutcomeFailed, t.fault)
	case t.held != "":
		ended, err = halt{journal.OutcomeUndecided, t.heldAdvice()}, p.record(ctx, flow, journal.OutcomeUndecided, "peruse held "+t.held)
	case ended.outcome == journal.OutcomePassed:
		ended.reason = "Every check holds on the page."
		err = p.record(ctx, flow, journal.OutcomePassed, t.allClear())
	default:
		err = nil
	}
	p.verdict = &journal.Verdict{Outcome: ended.outcome, Reason: ended.reason}
	return err
}

// do has the loop carry out an action, and looks at what came of it.
func (p *Planner) do(ctx context.Context, choice plan.Choice, chooser plan.Chooser) error {
	p.chooser = chooser
	if !p.yield(choice) {
		return errStopped
	}
	if setback := p.turn.Setback; setback != "" && setback != plan.LoginLost {
		return undecided("On the way %s, and the page was opened anew. "+
			"Run again; if it happens each time, see whether a step causes it.", setback)
	}
	if p.turn.Restarted && p.acted {
		return undecided("The login was lost on the way, and with it what the steps had done in the browser. " +
			"Run again; if it is lost each time, see whether a step signs the user out.")
	}
	onlyWatches := choice.Action.Kind == page.Wait || choice.Action.IsTour()
	p.acted = p.acted || !onlyWatches
	if err := p.look(ctx, onlyWatches); err != nil {
		return err
	}
	if onlyWatches {
		p.stage.waited(p.scene)
		p.trouble.note(p.turn.Last.Events, p.stage.last())
	}
	return nil
}

func (p *Planner) look(ctx context.Context, waited bool) error {
	outline, err := p.host.Outline(ctx)
	if err != nil {
		return err
	}
	p.scene = p.scene.Next(p.turn.Page, outline, p.turn.Last.Events, p.host.Answers(), waited)
	if slices.ContainsFunc(p.given.Steps(), script.Step.IsAboutLists) {
		p.scene.Content, err = p.host.Content(ctx)
	}
	return err
}

// await waits until ready, or for as long as the patience lasts.
func (p *Planner) await(ctx context.Context, what string, patience time.Duration, ready func() bool) error {
	for deadline := time.Now().Add(patience); !ready() && time.Now().Before(deadline) && p.trouble.fault+p.trouble.held == ""; {
		if err := p.wait(ctx, what); err != nil {
			return err
		}
	}
	return nil
}

func (p *Planner) wait(ctx context.Context, what string) error {
	return p.do(ctx, plan.Choice{Action: page.Action{Kind: page.Wait}, Thought: "waiting for " + what}, plan.ByScript)
}

func (p *Planner) spend(call *journal.ModelCall) {
	if call == nil {
		return
	}
	sum := *call
	if p.spent != nil {
		sum.Calls += p.spent.Calls
		sum.PromptTokens += p.spent.PromptTokens
		sum.CachedTokens += p.spent.CachedTokens
		sum.CompletionTokens += p.spent.CompletionTokens
		sum.TookMS += p.spent.TookMS
	}
	p.spent = &sum
}
