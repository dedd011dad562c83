// Package agent is the planner that asks a model. It is made for small models:
// they only choose, while ranking the page, repairing the choice, noticing
// loops and doubting a claim of success are done here.
package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/peruse/peruse/internal/reply"
	"github.com/peruse/peruse/internal/workspace"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/explore"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
	"github.com/peruse/peruse/session/schema"
)

// Options say what the model is to do, and within what limits.
type Options struct {
	// Task is in the user's words. Empty means explore and evaluate.
	Task string
	// Persona goes before the rules of the prompt, ExtraInstructions after them.
	Persona, ExtraInstructions string
	// Secrets are the names that the model may type as {{NAME}}.
	Secrets []string
	// MaxSteps limits the steps that this planner chooses; 0 is no limit.
	MaxSteps int
	// MaxElements limits the controls in a prompt; 0 is all.
	MaxElements int
	// MaxNudges is how often a looping model is warned before the run is stuck.
	MaxNudges int
	// TextOnly sends no picture, even to a model that could see it.
	TextOnly bool
	// Schema, if set, is what the task's result must fit.
	Schema *schema.Schema
	// Workspace, if set, has the files that the model may upload.
	Workspace *workspace.Workspace
	// Map is what scans have learned of the app. The zero value offers no screens.
	Map explore.Map
	// Stepwise leaves the model to choose each action, and fills in no form for it.
	Stepwise bool
}

const (
	// maxAsks bounds the calls for one step when choices have to be sent back.
	maxAsks = 3
	// maxMisses is the number of steps in a row without a usable reply that ends a run.
	maxMisses = 4
)

// Planner chooses actions by asking a model. It serves one run.
type Planner struct {
	model   *llm.Client
	options Options

	history history
	loops   loopGuard
	ending  ending
	budget  budget
	atlas   atlas

	// before is the page on which chosen was chosen.
	before *page.Page
	chosen choice
	// queue is the rest of a batch, and filling of a form.
	queue   []page.Action
	filling *filling
	// deadEnds are controls that the schema leaves out for the rest of this
	// step, since a small model that is told no often says the same again.
	deadEnds []int
	// notes are told to the model in its next prompt only.
	notes         []string
	steps, misses int
	// hints stay in every prompt; a new one ends a batch.
	hints []string

	misfits int
	// draft is the latest result that did not fit, and thoughts are the rest of the partial work.
	draft    json.RawMessage
	thoughts []string
	// answer is how this task ended, and earlier tells of those before it.
	answer  string
	earlier []string
	// reviewed is the latest step taken in. resumed is set until a follow-up has seen its first page.
	reviewed int
	resumed  bool
}

// choice is what the planner remembers of the action that it returned last.
type choice struct {
	thought string
	// filler marks a scroll that stood in for an unusable reply.
	filler bool
}

// New returns a planner that asks model.
func New(model *llm.Client, options Options) *Planner {
	options.Task = strings.TrimSpace(options.Task)
	p := &Planner{
		model: model, options: options,
		loops:  newLoopGuard(),
		ending: newEnding(options.Task),
		budget: fullBudget(options.MaxElements),
		atlas:  newAtlas(options.Map.Screens, options.Task),
	}
	if options.Schema != nil {
		p.budget.text, p.budget.replyTokens = valueText, longReply
	}
	return p
}

// Name implements [plan.Planner].
func (p *Planner) Name() string { return string(plan.ByModel) }

// Next implements [plan.Planner].
func (p *Planner) Next(ctx context.Context, turn plan.Turn) (plan.Choice, error) {
	p.review(turn)
	for _, hint := range turn.Hints[len(p.hints):] {
		p.hints, p.queue, p.filling = append(p.hints, "The user says: "+hint), nil, nil
	}
	next, err := p.choose(ctx, turn)
	if err != nil {
		return plan.Choice{}, err
	}
	if next.Stop != "" {
		next.Stop, next.Thought = p.ending.conclude(next.Stop, next.Thought)
		p.answer = cmp.Or(string(next.Output), next.Thought)
		return next, nil
	}
	next.By, next.Pictured = plan.ByModel, p.sees() && len(p.queue) == 0 && p.filling == nil
	p.remember(next, turn)
	p.steps++
	p.before, p.chosen.thought = turn.Page, next.Thought
	return next, nil
}

// review takes in what the last step did.
func (p *Planner) review(turn plan.Turn) {
	p.reviewed = turn.Last.N
	if p.resumed {
		turn.Last.Events = nil // they were the earlier task's
	}
	step := outcome{Step: turn.Last, page: turn.Page, opening: p.before == nil}
	ours := p.before != nil && turn.Last.Planner == p.Name()
	if ours {
		step.Changed = step.Changed || controlState(p.before) != controlState(turn.Page)
		step.left = p.before.URL != turn.Page.URL
		step.thought = p.chosen.thought
	}
	if len(p.queue) > 0 && (!ours || disturbs(step, p.before)) {
		step.dropped, p.queue = len(p.queue), nil
	}
	if p.filling != nil && (!ours || interrupts(step, p.before)) {
		p.holdBack("The rest of the form was not filled in.")
		p.filling = nil
	}
	if p.atlas.observe(step, p.before) {
		p.notes = append(p.notes, "That screen did not open. Find another way.")
		if step.left {
			p.queue = []page.Action{{Kind: page.Back}}
		}
	}
	asked := ours && !p.chosen.filler
	p.loops.observe(step, asked)
	p.ending.observe(step, asked)
	if asked || !ours && !p.resumed {
		p.history.add(step)
	}
	p.chosen.filler, p.resumed = false, false
}

func (p *Planner) choose(ctx context.Context, turn plan.Turn) (plan.Choice, error) {
	if limit := p.options.MaxSteps; limit > 0 && p.steps >= limit {
		return plan.Choice{Stop: journal.MaxSteps, Thought: fmt.Sprintf("The model reached its limit of %s.", journal.Count(limit, "step"))}, nil
	}
	call := &journal.ModelCall{}
	if looping := p.loops.detect(); looping != "" {
		if !p.nudge(looping, turn.Page, call) {
			return stuckInLoop(looping, nil), nil
		}
		p.queue, p.filling = nil, nil
	}
	if p.filling != nil {
		if action, more := p.continueFilling(turn.Page); more {
			return plan.Choice{Action: action, Thought: p.chosen.thought}, nil
		}
	}
	if len(p.queue) > 0 {
		return plan.Choice{Action: p.dequeue(), Thought: p.chosen.thought}, nil
	}
	return p.consult(ctx, turn, call)
}

// consult asks until the model makes a choice that can be carried out.
func (p *Planner) consult(ctx context.Context, turn plan.Turn, call *journal.ModelCall) (plan.Choice, error) {
	var problem string
	p.deadEnds = nil
	for attempt := range maxAsks {
		answer, err := p.ask(ctx, turn, call, question{}, attempt > 0)
		if err != nil {
			return plan.Choice{}, err
		}
		p.notes = nil
		parsed, err := reply.Parse(answer.Text, answer.Truncated)
		call.Strategy = string(parsed.Strategy)
		if err != nil {
			problem = fmt.Sprintf("Your last reply could not be used: %v.", err)
			p.notes = []string{problem + " Reply with one short JSON object."}
			break
		}
		var next plan.Choice
		asksAgain := parsed.Actions[0].Verb == reply.FillForm
		if asksAgain {
			next, err = p.fill(ctx, turn, parsed, call)
		} else {
			next, err = p.accept(parsed, turn.Page)
		}
		if next.Stop == journal.Completed && p.options.Schema != nil && p.ending.obstacle() == "" {
			next, err = p.deliver(ctx, turn, next, answer.Text, call)
			asksAgain = true
		}
		if asksAgain && err != nil && !errors.As(err, new(objection)) {
			return plan.Choice{}, err
		}
		if err == nil {
			p.misses, next.Model = 0, call
			return next, nil
		}
		var blocked blockedError
		if !errors.As(err, &blocked) {
			p.notes, p.deadEnds = []string{err.Error()}, append(p.deadEnds, deadEnd(err))
		} else if !p.nudge(blocked.looping, turn.Page, call) {
			return stuckInLoop(blocked.looping, call), nil
		}
		problem = err.Error()
	}
	return p.miss(problem, turn.Page, call), nil
}

// accept turns a reply into a choice. Its error tells the model why not.
func (p *Planner) accept(parsed reply.Reply, page *page.Page) (plan.Choice, error) {
	if first := parsed.Actions[0]; first.Verb.Ends() {
		if doubt := p.ending.doubt(first.Verb); doubt != "" {
			return plan.Choice{}, objection(doubt)
		}
		return finish(first, parsed.Thought), nil
	}
	if way, isScreen := p.atlas.choose(parsed.Actions[0]); isScreen {
		if _, blocked := p.loops.admit(way.Action); blocked != nil {
			return plan.Choice{}, blocked
		}
		way.Thought, p.atlas.sought = parsed.Thought, way.Action.Text
		return way, nil
	}
	batch, err := p.resolver(page, parsed.Thought).batch(parsed.Actions)
	var forbidden forbiddenError
	if errors.As(err, &forbidden) {
		p.ending.refuse(forbidden.control)
	}
	batch, blocked := p.loops.admit(batch...)
	if len(batch) == 0 {
		return plan.Choice{}, cmp.Or(blocked, err)
	}
	p.queue = batch
	return plan.Choice{Action: p.dequeue(), Thought: parsed.Thought}, nil
}

func (p *Planner) resolver(current *page.Page, thought string) resolver {
	return resolver{page: current, task: p.options.Task, thought: thought, secrets: p.options.Secrets, files: p.files()}
}

func (p *Planner) dequeue() page.Action {
	action := p.queue[0]
	p.queue = p.queue[1:]
	return action
}

// nudge warns the model, and reports false when the warnings are used up.
func (p *Planner) nudge(looping string, page *page.Page, call *journal.ModelCall) bool {
	if p.loops.nudges >= p.options.MaxNudges {
		return false
	}
	call.Nudge = p.loops.nudge(looping, p.rank(page))
	p.notes = append(p.notes, call.Nudge)
	return true
}

func stuckInLoop(looping string, call *journal.ModelCall) plan.Choice {
	return plan.Choice{Stop: journal.Stuck, Thought: "The model was stuck in a loop: " + looping + ".", Model: call}
}

// miss scrolls in place of an unusable reply: it is harmless, and shows the model something new.
func (p *Planner) miss(problem string, current *page.Page, call *journal.ModelCall) plan.Choice {
	p.misses++
	if p.misses >= maxMisses {
		return plan.Choice{Stop: journal.Stuck, Model: call, Thought: fmt.Sprintf(
			"The model gave no usable action for %d steps in a row; try a larger one with --model. It was last told: %s", maxMisses, problem)}
	}
	p.chosen.filler = true
	scroll := page.Action{Kind: page.Scroll, Text: "down"}
	if current.Below == 0 && current.Above > 0 {
		scroll.Text = "top"
	}
	return plan.Choice{Action: scroll, Thought: "The model gave no usable action.", Model: call}
}
