package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/anthropic"
	"github.com/tmc/langchaingo/llms/ollama"
	"github.com/tmc/langchaingo/llms/openai"
)

// call is one request on its way through langchaingo. It is also that
// library's transport, because the library can neither send a schema nor
// report a status, a stop reason or a broken reply from every back end.
type call struct {
	*Client
	Request
	quirks quirks
	// ping calls want no answer, only proof that the model runs.
	ping bool

	outcome outcome
	failure error
}

// attempt sends the request once.
func (c *call) attempt(ctx context.Context) (Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.cfg.Timeout, c.tooSlow())
	defer cancel()
	c.outcome, c.failure = outcome{}, nil
	generator, err := c.generator()
	if err != nil {
		return Reply{}, fmt.Errorf("preparing a call to %s: %w", c.Name(), err)
	}
	response, err := generator.GenerateContent(ctx, c.messages(), c.options()...)
	switch {
	case c.ping && errors.Is(c.failure, errOnlyThought):
		return Reply{}, nil
	case c.failure != nil:
		return Reply{}, c.failure
	case ctx.Err() != nil:
		return Reply{}, context.Cause(ctx)
	case c.ping:
		return Reply{}, nil
	case c.outcome.isChunked:
		return c.reply(c.outcome.Text)
	case err != nil && !errors.Is(err, anthropic.ErrEmptyResponse):
		return Reply{}, c.unreadable(c.server.printable(err.Error()))
	}
	var text strings.Builder
	if response != nil {
		for _, choice := range response.Choices { // Anthropic's are the blocks of one answer.
			text.WriteString(choice.Content)
		}
	}
	return c.reply(text.String())
}

func (c *call) generator() (llms.Model, error) {
	// RoundTrip supplies the address and key. These stand in for them, so that
	// langchaingo does not take its own from the environment.
	const address, key = "http://model.invalid", "unused"
	carrier := &http.Client{Transport: c}
	switch c.server.backend {
	case backendOllama:
		// Ollama reloads the model when num_ctx changes, so every call sends the same.
		return ollama.New(ollama.WithServerURL(address), ollama.WithHTTPClient(carrier), ollama.WithModel(c.model.name),
			ollama.WithRunnerNumCtx(c.ContextSize()), ollama.WithKeepAlive("15m"))
	case backendAnthropic:
		return anthropic.New(anthropic.WithBaseURL(address), anthropic.WithHTTPClient(carrier),
			anthropic.WithModel(c.model.name), anthropic.WithToken(key))
	}
	return openai.New(openai.WithBaseURL(address), openai.WithHTTPClient(carrier),
		openai.WithModel(c.model.name), openai.WithToken(key))
}

// RoundTrip implements [http.RoundTripper]. It keeps its error, which langchaingo would flatten or drop.
func (c *call) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := c.exchange(request)
	c.failure = err
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(reply), Request: request}, nil
}

func (c *call) exchange(request *http.Request) (io.Reader, error) {
	defer func() { _ = request.Body.Close() }()
	var body fields
	if err := json.NewDecoder(request.Body).Decode(&body); err != nil {
		return nil, fmt.Errorf("reading langchaingo's request: %w", err)
	}
	c.amend(body)
	reply, err := c.server.send(request.Context(), request.URL.Path, encode(body))
	if err != nil {
		return nil, err
	}
	if c.outcome, err = c.examine(reply); err != nil {
		return nil, err
	}
	var oneLine bytes.Buffer // langchaingo reads Ollama's reply line by line.
	return &oneLine, json.Compact(&oneLine, reply)
}

// reply joins the answer's text with what was read beside it.
func (c *call) reply(text string) (Reply, error) {
	reply, thought := c.outcome.Reply, c.outcome.thought
	if rest, inline := strings.CutPrefix(strings.TrimSpace(text), "<think>"); inline {
		_, text, _ = strings.Cut(rest, "</think>")
		thought = true
	}
	reply.Text = strings.TrimSpace(text)
	if reply.Text != "" {
		if reply.Truncated && thought && c.thinkingTokens() == 0 {
			return Reply{}, c.onlyThought()
		}
		return reply, nil
	}
	switch {
	case c.outcome.refused:
		return Reply{}, &problem{cause: c.Name() + " declined to answer", fix: "reword the task or use another model"}
	// LM Studio holds a model's thinking to the schema, and stops there.
	case c.sendsSchema() && !reply.Truncated && json.Valid([]byte(c.outcome.reasoning)):
		reply.Text = strings.TrimSpace(c.outcome.reasoning)
		return reply, nil
	case reply.Truncated && thought:
		return Reply{}, c.onlyThought()
	}
	return Reply{}, &problem{cause: c.Name() + " gave an empty reply", fix: "try again or use another model", kind: errTransient}
}

func (c *call) onlyThought() error {
	return &problem{
		cause: c.Name() + " spent its whole reply on thinking",
		fix:   lessThinking,
		kind:  errOnlyThought,
	}
}

func (c *call) unreadable(why string) error {
	return &problem{
		cause: fmt.Sprintf("%s sent a reply that cannot be read (%s)", c.server, why),
		fix:   "check --base-url and --backend, and the server's log",
		kind:  errTransient,
	}
}
