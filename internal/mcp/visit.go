package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/peruse/peruse/internal/agent"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// A replay waits for a lull between calls, but no longer than longStep for a call
// to be answered, since a limit may have ended the steps under it.
const lull, longStep = 500 * time.Millisecond, 3 * time.Second

// visit is a session in which the assistant is the model: a planner that takes its choices from calls.
type visit struct {
	orders chan *order
	// leave is closed to end the steps, and cancel also ends the proof.
	leave  chan struct{}
	cancel func()
	// ended is closed once run and err are set.
	ended chan struct{}
	run   *journal.Run
	err   error

	done tally
	// shown is the page whose numbers the assistant has.
	shown atomic.Pointer[page.Page]
	// busyUntil is when replays may begin.
	busyUntil atomic.Pointer[time.Time]

	// The rest belongs to the loop's goroutine.
	view agent.View
	// current is the order under way, and before the page on which its latest action began.
	current *order
	before  *page.Page
	// told holds the ids of the findings that a reply has named.
	told map[string]bool
}

// order is one call. With no actions it only looks.
type order struct {
	actions []page.Action
	// seen is the page that the actions were chosen for.
	seen *page.Page

	focus                  string
	full, picture, numbers bool

	// steps and raised are the lines of the reply so far.
	steps, raised []string
	failed        bool

	abandoned <-chan struct{}
	answer    chan answer
}

type answer struct {
	result *sdk.CallToolResult
	page   *page.Page
}

func newOrder(ctx context.Context, seen *page.Page, picture bool) *order {
	return &order{seen: seen, picture: picture, abandoned: ctx.Done(), answer: make(chan answer, 1)}
}

func (o *order) isAbandoned() bool {
	select {
	case <-o.abandoned:
		return true
	default:
		return false
	}
}

// Name implements [plan.Planner].
func (v *visit) Name() string { return "assistant" }

// Next implements [plan.Planner]. It answers the call that the last step belongs to, and waits for another.
func (v *visit) Next(ctx context.Context, turn plan.Turn) (_ plan.Choice, err error) {
	if o := v.current; o != nil {
		if overtaken := v.note(o, turn); len(o.actions) > 0 && !overtaken && !o.isAbandoned() {
			return v.choose(o, turn), nil
		}
		if err := v.reply(ctx, o, turn); err != nil {
			return plan.Choice{}, err
		}
	}
	for {
		var o *order
		select {
		case o = <-v.orders:
			v.busyUntil.Store(new(time.Now().Add(longStep)))
		case <-v.leave:
			return plan.Choice{Stop: journal.Completed, Thought: "The assistant closed the page."}, nil
		case <-ctx.Done():
			return plan.Choice{}, context.Cause(ctx)
		}
		switch {
		case len(o.actions) == 0:
			if turn.Page, err = turn.Look(ctx); err != nil {
				return plan.Choice{}, err
			}
		case o.seen != turn.Page && o.aims() && agent.Moved(o.seen, turn.Page):
			o.steps, o.failed = []string{"The page had changed since you last saw it."}, true
		default:
			return v.choose(o, turn), nil
		}
		if err := v.reply(ctx, o, turn); err != nil {
			return plan.Choice{}, err
		}
	}
}

// AwaitPause implements [plan.Interactive]: findings are replayed while the assistant thinks.
func (v *visit) AwaitPause(ctx context.Context) error {
	for {
		if time.Now().After(*v.busyUntil.Load()) {
			return nil
		}
		select {
		case <-time.After(lull / 5):
		case <-v.leave:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// aims reports whether an action is at something on the page.
func (o *order) aims() bool {
	return slices.ContainsFunc(o.actions, func(action page.Action) bool { return action.On != page.Target{} })
}

func (v *visit) choose(o *order, turn plan.Turn) plan.Choice {
	action := o.actions[0]
	v.current, v.before, o.actions = o, turn.Page, o.actions[1:]
	return plan.Choice{Action: action, Pictured: o.picture && len(o.actions) == 0}
}

// note adds the last step to the reply, and reports whether the order must end with it.
func (v *visit) note(o *order, turn plan.Turn) bool {
	told, overtaken := agent.Tell(turn.Last, v.before, turn.Page)
	o.steps, o.failed = append(o.steps, told), turn.Last.Failed && v.before != nil
	for _, finding := range turn.Raised {
		if !v.told[finding.ID] && finding.Severity != journal.Info {
			v.told[finding.ID] = true
			o.raised = append(o.raised, fmt.Sprintf("%s %s %s: %s", finding.ID, finding.Severity, finding.Kind, finding.Title))
		}
	}
	return overtaken
}

func (v *visit) reply(ctx context.Context, o *order, turn plan.Turn) error {
	view := v.view
	view.Focus = o.focus
	if o.full {
		view.Controls, view.Text = mostControls, page.MaxText
	}
	view.Before = o.seen
	view.Content, _ = turn.Content(ctx) // a page whose content cannot be read still has its text
	page, listed, err := view.Describe(turn.Page)
	if err != nil {
		return err
	}
	parts := o.steps
	if len(o.actions) > 0 {
		parts = append(parts, journal.Count(len(o.actions), "action")+" not taken.")
	}
	if len(o.raised) > 0 {
		parts = append(parts, "Suspected bugs; close gives their proof:", agent.Fence(strings.Join(lines(o.raised, 2*shortLine), "\n")))
	}
	result := textResult(strings.Join(append(parts, page), "\n"))
	result.IsError = o.failed
	if o.picture {
		result.Content = append(result.Content, pictureOf(ctx, turn, listed, o.numbers))
	}
	v.current = nil
	v.busyUntil.Store(new(time.Now().Add(lull)))
	o.answer <- answer{result, turn.Page}
	return nil
}

func pictureOf(ctx context.Context, turn plan.Turn, listed []page.Control, numbered bool) sdk.Content {
	picture, err := turn.Screenshot(ctx)
	if err == nil && numbered {
		picture, err = agent.Numbered(picture, listed)
	}
	if err != nil || len(picture) == 0 {
		return &sdk.TextContent{Text: "The page cannot be pictured just now."}
	}
	return jpeg(picture)
}
