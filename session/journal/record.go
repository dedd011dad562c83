// Package journal is the one record of a run: a file of JSON lines that grows
// step by step. The live view, the reports and the result are all computed
// from it, so a run that was killed still has them.
package journal

import (
	"encoding/json"
	"time"

	"github.com/peruse/peruse/page"
)

// Version is the journal format that this release writes.
const Version = 1

// Record is one line of the journal. Exactly one field is set.
type Record struct {
	Start    *Start    `json:"start,omitempty"`
	Step     *Step     `json:"step,omitempty"`
	Finding  *Finding  `json:"finding,omitempty"`
	Sighting *Sighting `json:"sighting,omitempty"`
	Trial    *Trial    `json:"trial,omitempty"`
	Recheck  *Recheck  `json:"recheck,omitempty"`
	Sent     *Sent     `json:"sent,omitempty"`
	Caveat   *Caveat   `json:"caveat,omitempty"`
	Note     *Note     `json:"note,omitempty"`
	Steering *Steering `json:"steering,omitempty"`
	End      *End      `json:"end,omitempty"`

	Made     *Made     `json:"made,omitempty"`
	Question *Question `json:"question,omitempty"`
	Tested   *Tested   `json:"tested,omitempty"`

	Change   *Change   `json:"change,omitempty"`
	Compared *Compared `json:"compared,omitempty"`
	Traced   *Traced   `json:"traced,omitempty"`

	Reading     *Reading     `json:"reading,omitempty"`
	Measurement *Measurement `json:"measurement,omitempty"`
	Comment     *Comment     `json:"comment,omitempty"`

	Check   *Check   `json:"check,omitempty"`
	Verdict *Verdict `json:"verdict,omitempty"`

	Requirement *Requirement `json:"requirement,omitempty"`
	Sketch      *Sketch      `json:"sketch,omitempty"`

	NextTask *NextTask `json:"next_task,omitempty"`
	Cell     *Cell     `json:"cell,omitempty"`
	CellEnd  *CellEnd  `json:"cell_end,omitempty"`

	Resumption *Resumption `json:"resumption,omitempty"`
	Frontier   *Frontier   `json:"frontier,omitempty"`
	Suspicion  *Suspicion  `json:"suspicion,omitempty"`

	// Earlier is set beside it when a resumed scan passes on what its journal had before.
	Earlier bool `json:"-"`
}

// AtMS is 0 for a record that has no time, and so goes with the one before it.
func (r Record) AtMS() int64 {
	switch {
	case r.Step != nil:
		return r.Step.AtMS
	case r.Note != nil:
		return r.Note.AtMS
	case r.Steering != nil:
		return r.Steering.AtMS
	case r.NextTask != nil:
		return r.NextTask.AtMS
	case r.Cell != nil:
		return r.Cell.AtMS
	case r.CellEnd != nil:
		return r.CellEnd.AtMS
	case r.Resumption != nil:
		return r.Resumption.AtMS
	case r.End != nil:
		return r.End.AtMS
	}
	return 0
}

// Start is the first record.
type Start struct {
	Version int       `json:"version"`
	Began   time.Time `json:"began"`
	// Command is "scan", "run", "focus-group" or "verify", whose Task is its instructions.
	Command string `json:"command"`
	URL     string `json:"url"`
	Task    string `json:"task,omitempty"`
	Persona string `json:"persona,omitempty"`
	// Model is empty when the run has none.
	Model    string    `json:"model,omitempty"`
	Viewport page.Size `json:"viewport"`
	// Emulation is the device of the persona, if it has one.
	Emulation page.Emulation `json:"emulation,omitzero"`
	// TimeoutMS and MaxSteps are the run's limits; 0 is none.
	TimeoutMS   int64 `json:"timeout_ms,omitempty"`
	MaxSteps    int   `json:"max_steps,omitempty"`
	AllowWrites bool  `json:"allow_writes,omitempty"`
	OwnWrites   bool  `json:"own_writes,omitempty"`
	// Only has the patterns of the pages that the run keeps to.
	Only []string `json:"only,omitempty"`
	// Shard is the part of a scan that the run takes, if it is split.
	Shard Shard `json:"shard,omitzero"`
	// Login names the login that the run had, and Secrets the variables that it could type as {{NAME}}.
	Login   string   `json:"login,omitempty"`
	Secrets []string `json:"secrets,omitempty"`
	// SignIn is how that login was made, unless it was a saved state.
	SignIn *SignIn `json:"sign_in,omitempty"`
	// Walled is set when a run that is to explore starts on a page that is only a way to sign in.
	Walled bool `json:"walled,omitempty"`
	// Reports are those for which the run gathers what they need.
	Reports []string `json:"reports,omitempty"`
	// Merged counts the runs that `peruse report` joined to make this one.
	Merged int `json:"merged,omitempty"`
	// Baseline is nil for a run that is compared with none.
	Baseline *Baseline    `json:"baseline,omitempty"`
	Ignore   []IgnoreRule `json:"ignore,omitempty"`
	// Members is set in a focus group's own journal, which has no steps.
	Members []Member `json:"members,omitempty"`
	// Notes are what the user should know, such as that no model was found.
	Notes []string `json:"notes,omitempty"`
}

// Step is one turn of the loop: an action and what followed.
type Step struct {
	// N counts from 1. Step 0 opens the start URL.
	N int `json:"n"`
	// Worker tells apart the browser contexts of a scan, whose steps interleave.
	Worker int `json:"worker,omitempty"`
	// AtMS is when the step ended, since Start.Began, less the time until a Resumption. TookMS includes planning.
	AtMS   int64 `json:"at_ms"`
	TookMS int64 `json:"took_ms"`
	// WaitedMS is the part of TookMS from the start of the action until the page had settled.
	WaitedMS int64 `json:"waited_ms,omitempty"`
	// Planner is "explorer", "model" or "script".
	Planner string      `json:"planner"`
	Thought string      `json:"thought,omitempty"`
	Action  page.Action `json:"action"`
	// Result reads back what the action did or, if Failed, why it was not done.
	Result string `json:"result,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// Changed reports whether the page differs from before the action.
	Changed bool `json:"changed,omitempty"`
	// Outside is set in a Walled run for the sign-in page and those around it, such as the terms.
	Outside bool `json:"outside,omitempty"`
	// Effect and Barrier, which is what keeps the page or the app from being tested, are set in a run that explores.
	Effect  Effect  `json:"effect,omitempty"`
	Barrier *Caveat `json:"barrier,omitempty"`
	// SignedIn is set if the page shows that a login which was in doubt does work.
	SignedIn bool `json:"signed_in,omitempty"`

	// URL, Title and State describe the page after the action. Pages that
	// offer the same things to do have the same State.
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	State string `json:"state"`
	// Template names the kind of page, such as "/orders/:id" or "/blog/:slug".
	Template string `json:"template,omitempty"`
	// Screenshot is a JPEG of that page, relative to the run's folder, with
	// forward slashes. Without one, the latest earlier picture stands in.
	Screenshot string `json:"screenshot,omitempty"`
	// Box is where the action's target is in Screenshot, if it is still there.
	Box *page.Box `json:"box,omitempty"`
	// Aim is where the target was before the action, if a picture shows it.
	Aim *Aim `json:"aim,omitempty"`

	// Words names the file with the page's page.Wording, and Overheard has the answers and
	// console messages that are no Events. Only a run that is watched has them.
	Words     string       `json:"words,omitempty"`
	Overheard []page.Event `json:"overheard,omitempty"`

	Events []page.Event `json:"events,omitempty"`
	// Skipped lists forbidden controls that no earlier step has listed.
	Skipped []Skip `json:"skipped,omitempty"`
	// Untried counts the actions that the explorer still has ahead of it.
	Untried int        `json:"untried,omitempty"`
	Model   *ModelCall `json:"model,omitempty"`
	// Progress has the pages whose counts changed with this step.
	Progress []Progress `json:"progress,omitempty"`
}

// Aim is a box in the screenshot of an earlier step.
type Aim struct {
	Screenshot string   `json:"screenshot"`
	Box        page.Box `json:"box"`
}

// Progress counts the explorer's actions on a page. One that many pages offer,
// such as a menu's link, belongs to the page on which it was first seen.
type Progress struct {
	URL   string `json:"url"`
	Tried int    `json:"tried"`
	Total int    `json:"total"`
}

// Skip is a control that the guard does not operate.
type Skip struct {
	Control string `json:"control"` // button "Delete"
	Reason  string `json:"reason"`  // says "delete"
	URL     string `json:"url"`
}

// ModelCall is what it took to get a choice out of the model.
type ModelCall struct {
	// Calls is more than 1 when a reply was sent back.
	Calls            int   `json:"calls"`
	PromptTokens     int   `json:"prompt_tokens"`
	CachedTokens     int   `json:"cached_tokens,omitempty"`
	CompletionTokens int   `json:"completion_tokens"`
	TookMS           int64 `json:"took_ms"`
	// Strategy names the way in which the reply was parsed.
	Strategy string `json:"strategy,omitempty"`
	// Nudge is what the model was told because it was looping.
	Nudge string `json:"nudge,omitempty"`
}

// Sighting adds a place to a finding that was recorded earlier.
type Sighting struct {
	Finding string `json:"finding"`
	URL     string `json:"url"`
}

// Sent is the first request of its route that was let through although it is no GET.
type Sent struct {
	// Route reads as "POST /orders/:id/query" or "WS /cable".
	Route string `json:"route"`
}

// Note tells whoever is watching why the run is waiting.
type Note struct {
	AtMS int64  `json:"at_ms"`
	Text string `json:"text"`
	// Proving is set when the steps have ended, and only replays are left.
	Proving bool `json:"proving,omitempty"`
}

// Status is how a run ended.
type Status string

// The ways in which a run ends.
const (
	Completed Status = "completed"
	MaxSteps  Status = "max_steps"
	Timeout   Status = "timeout"
	Stuck     Status = "stuck"
	Cancelled Status = "cancelled"
	Failed    Status = "error"
)

// End is the last record, unless a NextTask or a Resumption comes after it. A run that was killed has none.
type End struct {
	Status Status `json:"status"`
	AtMS   int64  `json:"at_ms"`
	// Message is the model's answer to the task, or why the run stopped.
	Message string `json:"message,omitempty"`
	// Output is the value of a completed task that has one; Partial is what an unfinished task had got.
	Output  json.RawMessage `json:"output,omitempty"`
	Partial *Partial        `json:"partial,omitempty"`
	// Files are those that the run has saved in the folder Workspace.
	Workspace string   `json:"workspace,omitempty"`
	Files     []string `json:"files,omitempty"`
	// Upheld counts, by kind of check, the lists, sums and forms that were found sound.
	Upheld map[string]int `json:"upheld,omitempty"`
	// Unreached lists what was not tested, and why.
	Unreached []Unreached `json:"unreached,omitempty"`
	// Unjudged has the titles of the errors that may follow from a held request, or may be faults.
	Unjudged []string `json:"unjudged,omitempty"`
	// AuditedOnly, unless nil, has the shapes of the only pages that axe-core got to before a limit.
	AuditedOnly []string `json:"audited_only,omitzero"`
	// Model is the call that ended the run, which no step holds.
	Model *ModelCall `json:"model,omitempty"`
}
