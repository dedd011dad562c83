package mcp

import (
	"errors"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/peruse/peruse/page"
)

// target names the app.
type target struct {
	URL     string `json:"url,omitempty" jsonschema:"where to start, such as localhost:3000; a path, or nothing, if the server was given the app's address"`
	Profile string `json:"profile,omitempty" jsonschema:"a profile of peruse.yaml"`
}

// limit is a call's time.
type limit struct {
	Seconds uint `json:"seconds,omitempty" jsonschema:"time limit, up to the user's --timeout"`
}

type scanCall struct {
	target
	limit
	aim
	Persona string `json:"persona,omitempty" jsonschema:"a persona, such as mobile or keyboard"`
}

// aim narrows or steers the exploring.
type aim struct {
	Only  []string `json:"only,omitempty" jsonschema:"paths to keep to; * stands for anything"`
	Since string   `json:"since,omitempty" jsonschema:"a git revision, such as HEAD: go first to the code that differs from it, and say which lines ran"`
}

type compareCall struct {
	Old string `json:"old,omitempty" jsonschema:"the old build: a run's name or an address; else the newest scan"`
	target
	limit
	aim
}

type runCall struct {
	target
	limit
	Task string `json:"task" jsonschema:"what to do or find out, in plain words"`
}

type verifyCall struct {
	target
	limit
	Instructions string `json:"instructions,omitempty" jsonschema:"steps and expectations; only a profile that has its own needs none"`
}

type mapCall struct {
	target
	Screen int  `json:"screen,omitempty" jsonschema:"a screen's number, for all that is known of it, with its text"`
	Offset uint `json:"offset,omitempty" jsonschema:"screens to skip, to read on"`
}

type checkCall struct {
	Requirements []requirement `json:"requirements"`
	target
	limit
}

type requirement struct {
	Text    string `json:"text" jsonschema:"what the app must do, with any exact words or figures that it must show"`
	Screen  int    `json:"screen,omitempty" jsonschema:"the map's number of the screen to begin on; else peruse finds one with the first control"`
	Steps   string `json:"steps,omitempty" jsonschema:"plain steps and checks; without any, those that decided the same text before"`
	Missing bool   `json:"missing,omitempty" jsonschema:"in place of steps: nothing in the app does this"`
}

// stepLanguage is the part of verify's that requirements need most.
const stepLanguage = `Steps: Click "Save". Click the "Edit" button in the row "Milk". Type "Ada" into "Name". Select "Large" from "Size". ` +
	`Check "Terms". Press Enter. Confirm the dialog. Reload. Go to /cart (which reloads). Fill in the form (all fields that you have not set; it does not send).
Checks: Expect "Saved". Expect no "Milk". Expect still "Tea" (for what showed before too). Expect "Done" in the row "Milk". Expect an error. ` +
	`Expect 3 rows. Expect "A" before "B". "Total" rises by 1. "Total" adds up. "Price" is in ascending order. ` +
	`The "Pay" button is disabled. The field "Name" holds "Ada". The URL contains "thanks". ".csv" is downloaded.`

type waitCall struct {
	Ticket int  `json:"ticket"`
	Stop   bool `json:"stop,omitempty" jsonschema:"end the call now, and give what it has"`
}

// source names a saved run.
type source struct {
	Run string `json:"run,omitempty" jsonschema:"a run's name from an earlier reply; else the newest that fits"`
}

type recheckCall struct {
	IDs []string `json:"ids,omitempty" jsonschema:"the findings to replay; else all of the run"`
	source
	target
	limit
}

type reportCall struct {
	source
	Offset uint `json:"offset,omitempty" jsonschema:"findings to skip, to read on"`
}

type findingCall struct {
	ID string `json:"id" jsonschema:"the finding's id"`
	source
	Picture bool `json:"picture,omitempty" jsonschema:"add its screenshot"`
}

type answerCall struct {
	ID    string `json:"id" jsonschema:"the question's id"`
	Meant bool   `json:"meant" jsonschema:"true for yes, false for no"`
	source
}

type pictured struct {
	Picture bool `json:"picture,omitempty" jsonschema:"add a screenshot"`
}

type openCall struct {
	target
	pictured
	Audit bool `json:"audit,omitempty" jsonschema:"also run axe-core's accessibility rules on each new kind of page, which is slower"`
}

type observeCall struct {
	Find string `json:"find,omitempty" jsonschema:"words whose controls and text to show first, on a large page"`
	Full bool   `json:"full,omitempty" jsonschema:"show up to 400 controls and 20000 characters"`
	pictured
	Numbers bool `json:"numbers,omitempty" jsonschema:"add a screenshot with the controls' numbers drawn on it"`
}

// move is one action as an assistant gives it.
type move struct {
	Action page.ActionKind `json:"action"`
	ID     int             `json:"id,omitempty" jsonschema:"the control's [number] on the page last shown"`
	Name   string          `json:"name,omitempty" jsonschema:"the control's name, in place of id"`
	Text   string          `json:"text,omitempty" jsonschema:"type: the new value; select: the option; key: such as Enter or Control+a; scroll, wheel: up or down; navigate: a URL or path; switch_tab: its number; upload: a file of the workspace, else a sample"`
	X      float64         `json:"x,omitempty" jsonschema:"with y, a point of the screenshot in place of id"`
	Y      float64         `json:"y,omitempty"`
	To     int             `json:"to,omitempty" jsonschema:"drag: the number of the control to drop on"`
	DX     float64         `json:"dx,omitempty" jsonschema:"drag: with dy, pixels to move in place of to"`
	DY     float64         `json:"dy,omitempty"`
}

type actCall struct {
	move
	Then []move `json:"then,omitempty" jsonschema:"more actions on the same page, such as a form's fields and its button; they stop if one fails or the controls change"`
	pictured
}

// addTool infers the input's schema, but without the lists of types that Gemini refuses.
func addTool[In, Out any](protocol *sdk.Server, tool *sdk.Tool, handle sdk.ToolHandlerFor[In, Out]) error {
	kinds := &jsonschema.Schema{Type: "string"}
	for _, kind := range actionKinds() {
		kinds.Enum = append(kinds.Enum, string(kind))
	}
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[page.ActionKind](): kinds}})
	if err != nil {
		return err
	}
	for _, property := range schema.Properties {
		if property.Items != nil {
			property.Type, property.Types = "array", nil
		}
	}
	tool.InputSchema = schema
	sdk.AddTool(protocol, tool, handle)
	return nil
}

func (s *server) addTools(protocol *sdk.Server) error {
	// Each run makes a folder, and a GET may change data without saying so: no tool that opens the app only reads.
	user := s.Settings
	destroys := user.AllowWrites || user.OwnWrites || len(user.AllowRequests) > 0 || user.Reset.Line != ""
	operates := func(name, title, description string) *sdk.Tool {
		return &sdk.Tool{Name: name, Title: title, Description: description,
			Annotations: &sdk.ToolAnnotations{DestructiveHint: &destroys, OpenWorldHint: new(true)}}
	}
	reads := func(name, title, description string, ofApp bool) *sdk.Tool {
		return &sdk.Tool{Name: name, Title: title, Description: description,
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: &ofApp}}
	}

	return errors.Join(
		addTool(protocol, operates("scan", "Scan an app for bugs",
			"Explore a web app by itself and list its bugs: exceptions, failed requests, dead controls, broken layout, accessibility. "+
				"Each is replayed in a fresh browser to prove it. Takes up to 45 seconds unless given more."), s.scan),
		addTool(protocol, operates("compare", "List what a change did to an app",
			"Take the app through the steps of an earlier scan, and list what users now meet differently: "+
				"controls, links, values, rows, requests, text, looks and new bugs. Scan before you edit, and compare after."), s.compare),
		addTool(protocol, operates("recheck", "Re-check findings after a fix",
			"Replay the steps of earlier findings against the app as it is now. "+
				"Each is fixed, still_there or unreachable, which is never a pass."), s.recheck),
		addTool(protocol, operates("verify", "Verify a feature",
			`Pass or fail a feature, with evidence from the page. Plain steps need no model: `+
				`Type "Ada" into "Name". Click "Save". Expect "Saved".`), s.verify),
		addTool(protocol, operates("map", "Map an app's screens",
			"List the screens of the latest scan with their controls, forms and lists, to write checks from. Without a scan, it does one."), s.appMap),
		addTool(protocol, operates("check", "Check a batch of requirements",
			"Decide up to 60 requirements, each in a fresh browser: met, broken (shown twice) or undecided, with the reason. "+
				"To show a refusal, also expect that the record does not appear. Give each its own values, and quote its figures in its text. "+
				"What is decided is saved as a script.\n"+stepLanguage), s.check),
		addTool(protocol, reads(waitTool, "Wait for a long call",
			"Give the result of a call that replied with a ticket, or the ticket again if it needs still longer.", false), s.wait),
		addTool(protocol, operates("run", "Have peruse's model do a task",
			"Have the model that the user set up for peruse do a task in the app, "+
				"and give its answer and the bugs met. Without such a model, use open and act."), s.run),
		addTool(protocol, reads("report", "Read a run's report",
			"Give a saved run's outcome and its findings, worst first, 20 at a time.", false), s.report),
		addTool(protocol, reads("finding", "Read one finding",
			"Give a finding's steps, its evidence (with the stack mapped to source files) and its proof.", false), s.finding),
		addTool(protocol, &sdk.Tool{Name: "answer", Title: "Answer a scan's question",
			Description: "Say whether a fact that a scan asked about is meant, if the spec or the user says. " +
				"No makes it a finding from the next scan on, and yes silences it. It is kept in peruse.yaml.",
			Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}}, s.answer),

		addTool(protocol, operates("open", "Open an app to operate it",
			"Open an app in a fresh browser, closing any earlier page, "+
				"and show its text and numbered controls. Every step is checked for bugs and recorded."), s.open),
		addTool(protocol, operates("act", "Act on the open page",
			"Do an action on the open page, wait until it settles, and show what happened and the new page, "+
				"so there is no need to observe after it. Numbers change with each reply."), s.act),
		addTool(protocol, reads("observe", "Look at the open page", "Show the open page as it is now, without acting.", true), s.observe),
		addTool(protocol, operates("close", "Close the open page",
			"Close the open page, replay what its steps raised, and list those findings."), s.close),
	)
}

func actionKinds() []page.ActionKind {
	return []page.ActionKind{
		page.Click, page.Type, page.Select, page.Check, page.Uncheck, page.Key, page.Hover, page.DoubleClick, page.RightClick, page.LongPress,
		page.Drag, page.Upload, page.Scroll, page.Wheel, page.Navigate, page.Back, page.Forward, page.Reload, page.SwitchTab, page.Wait,
	}
}
