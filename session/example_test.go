package session_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// exampleApp serves a page whose Save button is broken, and gives a folder for the output.
func exampleApp() (url, output string, stop func()) {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><button onclick="save()">Save</button>`)
	}))
	output, _ = os.MkdirTemp("", "example")
	return app.URL, output, func() {
		app.Close()
		_ = os.RemoveAll(output)
	}
}

// A scan needs no model.
func Example() {
	url, output, stop := exampleApp()
	defer stop()

	ctx := context.Background()
	scan, err := session.Open(ctx, session.Options{Command: session.Scan, URL: url, OutputDir: output, Timeout: 2 * time.Minute})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer func() { _ = scan.Close() }()

	result, err := scan.Run(ctx)
	fmt.Println(result.Status, err)
	for _, finding := range result.Findings {
		fmt.Println(finding.Title, "after", finding.Steps[1])
	}
	documents, err := report.Write(scan.Dir(), report.Options{Kinds: []string{"bugs"}})
	fmt.Println(len(documents), "report", err)
	// Output:
	// completed <nil>
	// Uncaught ReferenceError: save is not defined after click button "Save"
	// 1 report <nil>
}

// A task needs a model. This example uses whichever local one is running.
func Example_task() {
	url, output, stop := exampleApp()
	defer stop()

	ctx := context.Background()
	model, err := llm.Connect(ctx, llm.Config{Retries: 2, Cooldown: 3 * time.Second})
	if err != nil {
		fmt.Println(err)
		return
	}
	agent, err := session.Open(ctx, session.Options{
		URL: url, OutputDir: output, Model: model, Task: "Press Save and say what happens",
		OnRecord: func(record journal.Record) {
			if step := record.Step; step != nil {
				fmt.Println(step.N, step.Action, step.Thought)
			}
		},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer func() { _ = agent.Close() }()

	result, err := agent.Run(ctx)
	fmt.Println(result.Status, string(result.Output), err)
}

// firstControl is a planner that clicks the page's first control and stops.
type firstControl struct{}

func (firstControl) Name() string { return "first" }

func (p firstControl) Next(_ context.Context, turn plan.Turn) (plan.Choice, error) {
	if turn.Last.Planner == p.Name() {
		return plan.Choice{Stop: journal.Completed}, nil
	}
	return plan.Choice{Action: browser.Action{Kind: browser.Click, On: turn.Page.Controls[0].Target()}}, nil
}

// A planner of your own gets the same guard, checks and journal.
func Example_planner() {
	url, output, stop := exampleApp()
	defer stop()

	ctx := context.Background()
	scripted, err := session.Open(ctx, session.Options{URL: url, OutputDir: output, Planner: firstControl{}})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer func() { _ = scripted.Close() }()

	result, err := scripted.Run(ctx)
	fmt.Println(result.Steps, "step,", len(result.Findings), "finding", err)
	// Output: 1 step, 1 finding <nil>
}
