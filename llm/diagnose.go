package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"strings"
	"time"
)

// Status is the result of a [Check].
type Status string

// A model with warnings is usable; one with a failure is not.
const (
	Passed  Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Check is one thing that [Diagnose] looked at.
type Check struct {
	// Name is server, model, vision, schema, context or latency.
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// Fix is the next step, unless the check passed.
	Fix string `json:"fix,omitempty"`
}

// Diagnosis says whether a model is fit for peruse.
type Diagnosis struct {
	Usable  bool   `json:"usable"`
	Backend string `json:"backend,omitempty"`
	BaseURL string `json:"base_url,omitempty"`
	Model   string `json:"model,omitempty"`
	// Checks ends at the first failure.
	Checks []Check `json:"checks"`
	// Downloads are models that would mend the failure, best first.
	Downloads []Download `json:"-"`
	// Err is the failure, if there is one.
	Err error `json:"-"`
}

// Diagnose connects as [Connect] does and tries the model with a few short
// calls. It passes each check to report as soon as it is known.
func Diagnose(ctx context.Context, cfg Config, report func(Check)) Diagnosis {
	var d Diagnosis
	record := func(name string, check Check, err error) bool {
		if err != nil {
			p := asProblem(err)
			check, d.Downloads, d.Err = Check{Status: Failed, Detail: p.cause, Fix: p.fix}, p.downloads, err
		}
		check.Name = name
		d.Checks = append(d.Checks, check)
		if ctx.Err() == nil {
			report(check)
		}
		return err == nil
	}
	client, s, err := connect(ctx, cfg)
	if s == nil {
		record("server", Check{}, err)
		return d
	}
	d.Backend, d.BaseURL = s.backend, s.base.Redacted()
	record("server", passed(s.description()), nil)
	if err != nil {
		record("model", Check{}, err)
		return d
	}
	d.Model = client.model.name
	for _, step := range []struct {
		name string
		run  func(context.Context) (Check, error)
	}{
		{"model", client.checkModel}, {"vision", client.checkVision}, {"schema", client.checkSchema},
		{"context", client.checkContext}, {"latency", client.checkLatency},
	} {
		if check, err := step.run(ctx); !record(step.name, check, err) {
			return d
		}
	}
	d.Usable = true
	return d
}

func passed(detail string) Check       { return Check{Status: Passed, Detail: detail} }
func warning(detail, fix string) Check { return Check{Status: Warning, Detail: detail, Fix: fix} }

func (s *server) description() string {
	if s.engine == "" {
		return s.String()
	}
	return s.printable(s.engine+" "+s.version) + " at " + s.base.Redacted()
}

func (c *Client) checkModel(ctx context.Context) (Check, error) {
	start := time.Now()
	_, err := c.Complete(ctx, Request{Messages: []Message{{Role: User, Text: "Say hello in one word."}}, MaxTokens: 16})
	detail := fmt.Sprintf("%s, first reply after %.1f s", c.server.printable(c.model.name), time.Since(start).Seconds())
	switch {
	case c.model.cloud:
		return warning(detail+"; it runs in Ollama's cloud, so pages leave this machine", "to keep them here, "+c.server.visionAdvice()), err
	case c.learned().has(thinksUnasked) && !c.server.hosted():
		return warning(detail+"; it thinks before each reply, which is slow", "use an instruct model such as "+RecommendedModel), err
	}
	return passed(detail), err
}

// checkVision shows two colours, because a blind model can guess one.
func (c *Client) checkVision(ctx context.Context) (Check, error) {
	for _, shown := range []struct {
		name  string
		shade color.RGBA
	}{{"red", color.RGBA{R: 230, A: 255}}, {"green", color.RGBA{G: 170, A: 255}}} {
		var reply Reply
		if c.Vision() {
			question := Message{Role: User, Text: "What color is this image? Answer in one word.", Image: plainPicture(smallPicture(), shown.shade)}
			var err error
			if reply, err = c.Complete(ctx, Request{Messages: []Message{question}, MaxTokens: 24}); err != nil {
				return Check{}, err
			}
		}
		if !c.Vision() {
			return warning("the model takes no pictures and will work from the page's text", c.server.visionAdvice()), nil
		}
		if !strings.Contains(strings.ToLower(reply.Text), shown.name) {
			detail := fmt.Sprintf("shown a %s picture, it said %q", shown.name, c.server.printable(reply.Text))
			return warning(detail, "update the server or try another vision model; --mode fast sends no pictures"), nil
		}
	}
	return passed("it named the colours of two pictures"), nil
}

// checkSchema asks for something else than the schema allows, so only a server that enforces it passes.
func (c *Client) checkSchema(ctx context.Context) (Check, error) {
	const schema = `{"type":"object","properties":{"probe":{"type":"string","enum":["held"]}},` +
		`"required":["probe"],"additionalProperties":false}`
	reply, err := c.Complete(ctx, Request{
		Messages: []Message{{Role: User, Text: "Name a fruit, in JSON."}}, Schema: json.RawMessage(schema), MaxTokens: 48,
	})
	var answer struct{ Probe string }
	enforced := json.Unmarshal([]byte(reply.Text), &answer) == nil && answer.Probe == "held"
	const anyway = "peruse repairs free-form replies, but a server with structured output wastes fewer steps"
	switch {
	case c.server.thinkOffDropsSchema(c.model) && !c.cfg.wantsThinking():
		return warning("this Ollama enforces a schema only while the model thinks, which is slow", "update Ollama to 0.31.2 or later"), err
	case enforced:
		return passed("replies are held to a JSON schema"), err
	case c.model.mlx:
		return warning("this Ollama does not hold an MLX model to a JSON schema", "update Ollama, or pull the model's tag without -mlx"), err
	case c.learned().has(noSchema):
		return warning("the server takes no JSON schema for this model", anyway), err
	}
	return warning("the server accepts a JSON schema but did not enforce it", anyway), err
}

func (c *Client) checkContext(context.Context) (Check, error) {
	const comfortable = 8192
	size := c.ContextSize()
	switch {
	case size == 0 && c.server.hosted():
		return passed("set by the service"), nil
	case size == 0:
		return warning("the server does not say its size", fmt.Sprintf("see that it is at least %d tokens", comfortable)), nil
	case size < comfortable:
		detail := fmt.Sprintf("%d tokens; below %d, large pages and long histories are cut short", size, comfortable)
		return warning(detail, c.server.largerContext()), nil
	}
	return passed(fmt.Sprintf("%d tokens", size)), nil
}

// checkLatency times a request of a step's size: a viewport's picture, 40 controls and a short answer.
func (c *Client) checkLatency(ctx context.Context) (Check, error) {
	const controls, slow = 40, 20 * time.Second
	start := time.Now()
	var page strings.Builder
	for number := range controls {
		fmt.Fprintf(&page, "[%d] link \"Order %d\"\n", number, 1000+number*37)
	}
	page.WriteString("Say in one sentence which link you would open and why.")
	reply, err := c.Complete(ctx, Request{MaxTokens: 48, Messages: []Message{
		// The time comes first so that the server's cache cannot flatter a second check.
		{Role: System, Text: start.Format(time.StampMicro) + ". You test a web shop."},
		{Role: User, Text: page.String(), Image: plainPicture(image.Rect(0, 0, 1280, 800), color.White)},
	}})
	took := time.Since(start)
	detail := fmt.Sprintf("%.1f s for a sample step", took.Seconds())
	if reply.PromptTokens > 0 {
		detail += fmt.Sprintf(" (%d tokens in, %d out)", reply.PromptTokens, reply.CompletionTokens)
	}
	if took > slow {
		return warning(detail, "use a smaller model or a GPU; `peruse scan --no-model` needs neither"), err
	}
	return passed(detail), err
}
