package llm

import (
	"cmp"
	"encoding/json"
	"net/http"
)

// outcome is what a reply says besides its text.
type outcome struct {
	Reply
	thought, refused bool
	// isChunked is set if the answer came as a list, which langchaingo cannot read. Text then holds it.
	isChunked bool
	// reasoning is what an OpenAI-style server gave as the model's thinking.
	reasoning string
}

// examine reads a reply that came with status 200, which may still be an error or cut short.
func (c *call) examine(body []byte) (outcome, error) {
	var envelope struct {
		Error json.RawMessage
		// OpenRouter puts a provider's late failure into the choice.
		Choices lenient[[]fields]
	}
	if json.Unmarshal(body, &envelope) != nil {
		return outcome{}, c.unreadable("it is not one JSON object")
	}
	if unquoted(envelope.Error) != "" {
		return outcome{}, c.server.refusal(http.StatusOK, nil, body)
	}
	for _, choice := range envelope.Choices.value {
		if unquoted(choice["error"]) != "" {
			return outcome{}, c.server.refusal(http.StatusOK, nil, encode(choice))
		}
	}
	read := readOpenAI
	switch c.server.backend {
	case backendOllama:
		read = readOllama
	case backendAnthropic:
		read = readAnthropic
	}
	result, whole := read(body)
	if !whole {
		return outcome{}, c.unreadable("it holds no finished answer")
	}
	return result, nil
}

func readOllama(body []byte) (result outcome, whole bool) {
	var reply struct {
		Done       bool
		Reason     string `json:"done_reason"`
		Message    struct{ Thinking string }
		Prompt     int `json:"prompt_eval_count"`
		Cached     int `json:"prompt_eval_cached_count"`
		Completion int `json:"eval_count"`
	}
	err := json.Unmarshal(body, &reply)
	return outcome{
		Reply: Reply{PromptTokens: reply.Prompt, CachedTokens: reply.Cached,
			CompletionTokens: reply.Completion, Truncated: reply.Reason == "length"},
		thought: reply.Message.Thinking != "",
	}, err == nil && reply.Done
}

func readOpenAI(body []byte) (result outcome, whole bool) {
	var reply struct {
		Choices []*struct {
			Reason  string `json:"finish_reason"`
			Message struct {
				// Content is a list where Mistral's models reason.
				Content            lenient[[]struct{ Type, Text string }]
				Refusal, Reasoning string
				ReasoningContent   string `json:"reasoning_content"`
			}
		}
		Usage struct {
			Prompt        int `json:"prompt_tokens"`
			Completion    int `json:"completion_tokens"`
			PromptDetails struct {
				Cached int `json:"cached_tokens"`
			} `json:"prompt_tokens_details"`
			CompletionDetails struct {
				Reasoning int `json:"reasoning_tokens"`
			} `json:"completion_tokens_details"`
		}
	}
	if json.Unmarshal(body, &reply) != nil || len(reply.Choices) != 1 || reply.Choices[0] == nil {
		return outcome{}, false
	}
	choice, usage := reply.Choices[0], reply.Usage
	result = outcome{
		Reply: Reply{
			PromptTokens: usage.Prompt, CachedTokens: usage.PromptDetails.Cached, CompletionTokens: usage.Completion,
			Truncated: choice.Reason == "length",
		},
		reasoning: cmp.Or(choice.Message.ReasoningContent, choice.Message.Reasoning),
		isChunked: choice.Message.Content.value != nil,
		refused:   choice.Message.Refusal != "" || choice.Reason == "content_filter",
	}
	result.thought = result.reasoning != "" || usage.CompletionDetails.Reasoning > 0
	for _, chunk := range choice.Message.Content.value {
		if chunk.Type == "text" {
			result.Text += chunk.Text
		}
		result.thought = result.thought || chunk.Type == "thinking"
	}
	return result, choice.Reason != "error"
}

func readAnthropic(body []byte) (result outcome, whole bool) {
	var reply struct {
		Reason  string `json:"stop_reason"`
		Content []struct{ Type string }
		Usage   struct {
			Fresh   int `json:"input_tokens"`
			Written int `json:"cache_creation_input_tokens"`
			Cached  int `json:"cache_read_input_tokens"`
			Output  int `json:"output_tokens"`
		}
	}
	err := json.Unmarshal(body, &reply)
	usage := reply.Usage
	return outcome{
		Reply: Reply{
			PromptTokens: usage.Fresh + usage.Written + usage.Cached, CachedTokens: usage.Cached, CompletionTokens: usage.Output,
			Truncated: reply.Reason == "max_tokens" || reply.Reason == "model_context_window_exceeded",
		},
		thought: len(reply.Content) > 0 && reply.Content[0].Type != "text",
		refused: reply.Reason == "refusal",
	}, err == nil && reply.Content != nil
}
