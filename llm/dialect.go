package llm

import (
	"cmp"
	"encoding/json"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/openai"

	"github.com/peruse/peruse/internal/spelling"
)

// fields is a JSON object whose values stay as written, so a schema keeps its property order.
type fields map[string]json.RawMessage

// encode takes only types that always have a JSON form, given valid raw values.
func encode[T string | bool | fields | map[string]string](value T) json.RawMessage {
	encoded, _ := json.Marshal(value)
	return encoded
}

const defaultMaxTokens = 2048

func (c *call) sendsSchema() bool { return len(c.Schema) > 0 && !c.quirks.has(noSchema) }

// effort is the level of thinking asked for, or "" for none.
func (c *call) effort() string {
	if !c.cfg.wantsThinking() || c.quirks.has(noReasoningSwitch) || c.ping {
		return ""
	}
	return c.cfg.Reasoning
}

// thinksForSchema reports whether thinking is left on because switching it off would cost the schema.
func (c *call) thinksForSchema() bool {
	return c.cfg.Reasoning == "" && c.sendsSchema() && c.server.thinkOffDropsSchema(c.model)
}

// thinkingTokens is the allowance on top of the answer's, since servers count both against one limit.
func (c *call) thinkingTokens() int {
	level := c.effort()
	if level == "" && !c.ping && (c.quirks.has(thinksUnasked) || c.thinksForSchema()) {
		level = reasoningMedium
	}
	tokens := map[string]int{reasoningLow: 2048, reasoningMedium: 4096, reasoningHigh: 12288}[level]
	if size := c.ContextSize(); size > 0 {
		return min(tokens, size/2) // vLLM refuses a limit that does not fit beside the prompt.
	}
	return tokens
}

// options are the settings that langchaingo sends correctly.
func (c *call) options() []llms.CallOption {
	answer := cmp.Or(c.MaxTokens, defaultMaxTokens)
	if size := c.ContextSize(); size > 0 && c.server.engine == engineVLLM {
		answer = min(answer, size/4) // as for thinking: a shorter prompt would not help
	}
	options := []llms.CallOption{
		llms.WithMaxTokens(answer + c.thinkingTokens()),
		llms.WithTemperature(c.Temperature),
	}
	switch c.server.backend {
	case backendOllama, backendOpenAI:
	case backendAnthropic:
		if effort := c.effort(); effort != "" {
			// langchaingo knows which Claude models take a budget and which an effort.
			options = append(options, llms.WithThinking(&llms.ThinkingConfig{
				Mode: llms.ThinkingMode(effort), Effort: llms.ThinkingEffort(effort), BudgetTokens: c.thinkingTokens(),
			}))
		}
	default:
		if !c.quirks.has(noMaxTokens) {
			options = append(options, openai.WithLegacyMaxTokensField())
		}
	}
	return options
}

// amend adds to langchaingo's request what it cannot express.
func (c *call) amend(body fields) {
	if c.quirks.has(noTemperature) {
		delete(body, "temperature")
	}
	switch c.server.backend {
	case backendOllama:
		c.amendOllama(body)
	case backendAnthropic:
		c.amendAnthropic(body)
	default:
		c.amendOpenAI(body)
	}
}

func (c *call) amendOllama(body fields) {
	// Without truncate and shift, a long prompt silently loses its oldest messages.
	body["stream"], body["truncate"], body["shift"] = encode(false), encode(false), encode(false)
	delete(body, "format")
	if c.sendsSchema() {
		body["format"] = c.Schema
	}
	switch effort := c.effort(); {
	case c.quirks.has(noReasoningSwitch) || c.thinksForSchema():
	case spelling.Fold(c.model.family) == "gptoss":
		body["think"] = encode(cmp.Or(effort, reasoningLow)) // It takes levels only, and cannot stop.
	default:
		body["think"] = encode(effort != "")
	}
}

func (c *call) amendAnthropic(body fields) {
	if c.sendsSchema() {
		output := fields{}
		_ = json.Unmarshal(body["output_config"], &output) // It is there only to carry an effort.
		output["format"] = encode(fields{"type": encode("json_schema"), "schema": c.Schema})
		body["output_config"] = encode(output)
	}
	if c.cfg.Reasoning == reasoningOff && !c.quirks.has(noReasoningSwitch) {
		body["thinking"] = encode(fields{"type": encode("disabled")})
	}
}

func (c *call) amendOpenAI(body fields) {
	if c.sendsSchema() {
		body["response_format"] = encode(fields{
			"type":        encode("json_schema"),
			"json_schema": encode(fields{"name": encode("reply"), "strict": encode(true), "schema": c.Schema}),
		})
		if c.server.backend == backendOpenRouter {
			// Otherwise it may route to a provider that ignores the schema.
			body["provider"] = encode(fields{"require_parameters": encode(true)})
		}
	}
	if c.quirks.has(noReasoningSwitch) {
		return
	}
	effort := encode(cmp.Or(c.effort(), "none"))
	switch {
	case c.server.engine == engineLlamaCpp || c.server.engine == engineVLLM:
		body["chat_template_kwargs"] = encode(fields{"enable_thinking": encode(c.effort() != "")})
		if c.effort() != "" {
			body["reasoning_effort"] = effort
		}
	case c.cfg.Reasoning == "" && (c.server.engine != engineLMStudio || c.model.thinking != present):
	case c.server.backend == backendOpenRouter:
		body["reasoning"] = encode(fields{"effort": effort})
	default:
		body["reasoning_effort"] = effort
	}
}
