package session

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/peruse/peruse/internal/agent"
	"github.com/peruse/peruse/internal/code"
	"github.com/peruse/peruse/internal/verify"
	"github.com/peruse/peruse/session/explore"
	"github.com/peruse/peruse/session/plan"
)

// planners makes those who choose a run's actions, and keeps the ones that outlast a step.
type planners struct {
	session *Session
	// graph, and the first worker's explorer, are nil unless the explorer leads.
	graph    *explore.Graph
	explorer *explore.Explorer
	// shared is graph, for other goroutines.
	shared atomic.Pointer[explore.Graph]
	// forTasks is nil until the model has a task of the session's; cells is the same planner in code mode.
	forTasks taskPlanner
	cells    *code.Planner
	// verifier is nil unless the command is Verify.
	verifier *verify.Planner
}

func (p *planners) planner() plan.Planner {
	switch p.session.mode.leader {
	case explorerLeads:
		return p.startExploring()
	case explorerThenModel:
		return p.newHandover()
	case modelExplores:
		graph := explore.NewGraph(explore.Options{Templates: p.session.templates})
		return &guided{p.forTask(""), graph, graph.Explorer()}
	case modelDoesTask:
		return p.forTask(p.session.options.Task)
	case verifierLeads:
		return p.verifier
	case recheckerLeads:
		return p.rechecker()
	default:
		return p.session.options.Planner
	}
}

// startExploring makes the graph that the workers share, and returns the first one's explorer.
func (p *planners) startExploring() *explore.Explorer {
	options := explore.Options{Seed: p.session.options.Seed, Shard: p.session.options.Shard, SeeksFlows: p.session.mode.testsWrites,
		Brief: p.session.options.membership != nil, LetsWrite: p.session.guard.LetsWrite, Templates: p.session.templates}
	if keeper := p.session.options.keeper; keeper != nil && keeper.Home() != keeper.Start() {
		options.Entrances = []string{keeper.Home()}
	}
	p.session.focusOf(&options)
	if p.session.mode.isResumable {
		options.Record = p.session.recorder.record
	}
	if p.session.earlier != nil {
		options.Memory = &p.session.earlier.explored
	}
	if seat := p.session.options.membership; seat != nil {
		options.Claims = seat.tasks
	}
	options.Map = p.session.loadMap()
	p.graph = explore.NewGraph(options)
	p.shared.Store(p.graph)
	p.explorer = p.graph.Explorer()
	return p.explorer
}

// agentFor serves a verification, whose every action must be one that the script asks for.
func (p *planners) agentFor(task string) plan.Planner {
	options := p.agentOptions(p.session.options.MaxModelSteps, task)
	options.Stepwise = true
	return agent.New(p.session.options.Model, options)
}

func (p *planners) agentWithin(steps int, task string) plan.Planner {
	return agent.New(p.session.options.Model, p.agentOptions(steps, task))
}

func (p *planners) agentOptions(steps int, task string) agent.Options {
	o := p.session.options
	options := agent.Options{
		Task: task, Secrets: slices.Sorted(maps.Keys(o.Secrets)), Persona: o.Persona, ExtraInstructions: o.ExtraInstructions,
		MaxSteps: steps, MaxElements: o.MaxElements, MaxNudges: o.MaxNudges, TextOnly: o.TextOnly, Workspace: p.session.workspace,
	}
	if task != "" && task == o.Task && !p.session.mode.isScripted {
		options.Map = p.mapForTask()
	}
	return options
}

// guided is an open-ended run: the model leads, and is shown where it has not been.
type guided struct {
	plan.Planner
	graph   *explore.Graph
	watcher *explore.Explorer
}

func (g *guided) Next(ctx context.Context, turn plan.Turn) (plan.Choice, error) {
	g.watcher.Watch(turn)
	turn.Unexplored = g.graph.Unexplored()
	return g.Planner.Next(ctx, turn)
}
