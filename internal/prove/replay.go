// Package prove turns suspicions into findings that can be trusted: it has their
// steps replayed in fresh browser contexts, and cuts them down to those that
// are needed.
package prove

import (
	"context"
	"encoding/json"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// Script is one replay to be made.
type Script struct {
	Actions []page.Action
	// Sought are the findings to look for.
	Sought []journal.Finding
	// PictureName, if set, begins the file names of a picture after each action. It also asks for an Account.
	PictureName string
	// Clean asks for the app's data to be reset first.
	Clean bool
	// StandIn has held calls seem to succeed, to see whether an error follows from their failure.
	StandIn bool
}

// Result is what came of a replay. An action that cannot be done is left out, and
// the replay goes on.
type Result struct {
	// Done are the moves that were made, with any wait for what they had started.
	Done []Move
	// Raised gives, for the id of each finding that showed, how many moves it took.
	Raised map[string]int
	// Doubted holds the ids of those that showed only where they may follow from a held request.
	Doubted map[string]bool
	// Missed says why the first action that was left out could not be done.
	Missed string
	// Broken says which check broke, if any. The take then says nothing of what it did not raise.
	Broken string
	// Wrote is set if an action sent a write, and Withheld if one was held only because this was a replay.
	Wrote, Withheld bool
	// Pictures has a picture for each move, if the script asked for them.
	Pictures []string
	// Account is how the first of the findings showed, if the script asked for pictures.
	Account *journal.Account
}

// Actions are those of the moves that were made.
func (t Result) Actions() []page.Action { return route(t.Done).actions() }

// Replayer replays a script in a fresh context.
type Replayer func(context.Context, Script) (Result, error)

// key is equal for routes with the same actions.
func (r route) key() string {
	actions := r.actions()
	for i := range actions {
		actions[i].On.Handle, actions[i].To.Handle = nil, nil
	}
	encoded, _ := json.Marshal(actions) // plain data always encodes
	return string(encoded)
}
