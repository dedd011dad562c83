// Package plan defines what the loop asks of a planner. A planner only
// chooses: guarding, acting, checking and recording are the loop's work.
package plan

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// Planner chooses the next action.
type Planner interface {
	// Name goes into each step that the planner chose.
	Name() string
	// Next is called once after each step. An error ends the run.
	Next(ctx context.Context, turn Turn) (Choice, error)
}

// Interactive is a Planner whose steps somebody waits for. Replays give way to
// them, and only those that raise a finding are pictured.
type Interactive interface {
	// AwaitPause returns when a replay may begin. It is called from other goroutines than Next.
	AwaitPause(ctx context.Context) error
}

// Turn is what a planner knows when it chooses.
type Turn struct {
	// Page is the page now.
	Page *page.Page
	// Last is the step that led to it, which another planner may have chosen.
	Last journal.Step
	// Reads are the addresses of the calls by which that step has read from the app.
	Reads []string
	// Raised is what the checks made of that step, proven or not.
	Raised []journal.Finding
	// Restarted is set if that step met a Setback. The page was then opened again,
	// and may have nothing of what earlier steps left in the browser.
	Restarted bool
	Setback   Setback
	// Hints are what the user has said to the planner during this task. They only grow.
	Hints []string
	// Unexplored are links, on any page so far, to kinds of page that have not been opened.
	Unexplored []page.Control
	// Probes are the experiments that the checks propose for Page, and Content reads what it shows.
	Probes  []Probe
	Content func(context.Context) (*page.Content, error)
	// Screenshot returns a JPEG of Page's viewport, one pixel per CSS pixel.
	Screenshot func(context.Context) ([]byte, error)
	// SavePicture and Replies serve a Writer.
	SavePicture func(ctx context.Context, name string) string
	Replies     func(context.Context) map[string]string
	// Look observes the page again, without a step. Screenshot and the next action are then of that page.
	Look func(context.Context) (*page.Page, error)
}

// Setback is something that befalls a step, and says nothing about the app's code.
type Setback string

// The setbacks, as they are told to the user.
const (
	LoginLost   Setback = "the login was lost"
	BrowserLost Setback = "the browser was lost"
	TabKilled   Setback = "the tab was killed"
	AppDown     Setback = "the app went down"
	// PageUnreadable is for a failure of peruse's own scripts, and AtLimit for a crash that the machine's limits explain.
	PageUnreadable Setback = "peruse could not read the page"
	AtLimit        Setback = "the tab crashed under a limit of this machine"
)

// Chooser is the kind of planner behind a choice. The loop goes by that, and never by a Name.
type Chooser string

// The choosers. A planner of your own needs none.
const (
	ByExplorer Chooser = "explorer"
	// ByModel has each change pictured, and a write that its task needs put to a user who watches.
	ByModel Chooser = "model"
	// ByScript is for steps that were written down beforehand, which are done in real time.
	ByScript Chooser = "script"
)

// Choice is an action or, when Stop is set, the end of the planner's work.
type Choice struct {
	Action page.Action
	By     Chooser
	// Thought says why; with Stop, it is the answer or the reason for stopping.
	Thought string
	Stop    journal.Status
	// Output, with Stop, is the task's result if that is a value and not words.
	Output json.RawMessage
	// Model is set when the choice took a call to the model.
	Model *journal.ModelCall
	// Pictured says that the planner will want a screenshot of what the action leads to.
	Pictured bool
	// Afresh has a Navigate action done in a new context, which is signed in
	// but has nothing else stored.
	Afresh bool
	// Passing has only the step's events checked, not its page. Seeking has the
	// page checked for that one finding, as patiently as in a replay.
	Passing bool
	Seeking *journal.Finding
	// Remembered is set for an action from an earlier run, which may lead to what the app no longer offers.
	// Unless its page has that State, it raises nothing but what it is Seeking.
	Remembered bool
	State      string
	// Only, if set, is the one kind of finding that the step may raise, since a refusal is what it hopes for.
	Only string
	// Permit is set on each step of a flow, which then proves what the step raises by itself.
	Permit *guard.Permit
	// AnyText is set when other text would serve a Type action as well.
	AnyText bool
	// Untried counts the actions that the planner still has ahead of it.
	Untried int
	// Progress has the pages whose counts have changed, this action included.
	Progress []journal.Progress
}

// IsStale reports whether a Remembered choice has led to another state than it did then, or to an error.
func (c Choice) IsStale(state string, events []page.Event) bool {
	return c.Remembered && (state != c.State || slices.ContainsFunc(events, IsAppFailure))
}

// IsAppFailure reports whether the event is an error of the app's own.
func IsAppFailure(event page.Event) bool { return event.Kind.IsFailure() && !event.ThirdParty }
