package session_test

import (
	"bytes"
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/page"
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
	// "Save" crashes on the home page after click button "Save"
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

// exampleShop serves a price at each address, and a scripted model that reads it off.
func exampleShop() (url string, model llm.Config, stop func()) {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /shop/{name}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "<!doctype html><p>%s costs %d</p>", html.EscapeString(r.PathValue("name")), len(r.PathValue("name")))
	})
	routes.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, `{"data":[{"id":"scripted"}]}`) })
	routes.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		prompt, _ := io.ReadAll(r.Body)
		var answer string
		if seen := regexp.MustCompile(`\\n(\w+) costs (\d+)`).FindSubmatch(prompt); seen != nil {
			if answer = fmt.Sprintf(`{"name":%q,"price":%s}`, seen[1], seen[2]); bytes.Contains(prompt, []byte("under 5")) {
				answer = fmt.Sprint(len(seen[1]) < 5)
			}
		}
		_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":%q},"finish_reason":"stop"}]}`, fmt.Sprintf(`{"action":"done","text":%q}`, answer))
	})
	server := httptest.NewServer(routes)
	return server.URL + "/shop/", llm.Config{Backend: "openai_compat", BaseURL: server.URL + "/v1", Model: "scripted"}, server.Close
}

// Three agents work at once. Each returns a Go value, and is asked a follow-up.
func ExampleAsk() {
	shop, config, stop := exampleShop()
	defer stop()
	output, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(output) }()

	ctx := context.Background()
	model, err := llm.Connect(ctx, config)
	if err != nil {
		fmt.Println(err)
		return
	}
	type Product struct {
		Name  string `json:"name"`
		Price int    `json:"price" jsonschema:"in whole euros"`
	}
	var agents errgroup.Group
	lines := make([]string, 3)
	for i, page := range []string{"tea", "coffee", "milk"} {
		agents.Go(func() error {
			s, err := session.Open(ctx, session.Options{URL: shop + page, OutputDir: output, Model: model})
			if err != nil {
				return err
			}
			defer func() { _ = s.Close() }()
			product, _, err := session.Ask[Product](ctx, s, "Read the product's name and price")
			if err != nil {
				return err
			}
			cheap, _, err := session.Ask[bool](ctx, s, "Is that under 5?")
			lines[i] = fmt.Sprintf("%+v %t", product, cheap)
			return err
		})
	}
	fmt.Println(agents.Wait())
	fmt.Println(strings.Join(lines, "\n"))
	// Output:
	// <nil>
	// {Name:tea Price:3} true
	// {Name:coffee Price:6} false
	// {Name:milk Price:4} true
}

// firstControl is a planner that clicks the page's first control and stops.
type firstControl struct{}

func (firstControl) Name() string { return "first" }

func (p firstControl) Next(_ context.Context, turn plan.Turn) (plan.Choice, error) {
	if turn.Last.Planner == p.Name() {
		return plan.Choice{Stop: journal.Completed}, nil
	}
	return plan.Choice{Action: page.Action{Kind: page.Click, On: turn.Page.Controls[0].Target()}}, nil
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
