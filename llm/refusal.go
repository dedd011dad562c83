package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/retryafter"
)

var (
	overflowWords = regexp.MustCompile(`(?i)exceed_context|context_length_exceeded|prompt is too long|maximum (model|input) length|` +
		`context length is only|too long to fit|` +
		`(exceed|greater than|longer than|overflow|maximum).{0,60}context|context.{0,60}(exceed|overflow)`)
	// memoryWords are of a model that did not load, and would not if asked again.
	memoryWords = regexp.MustCompile(`(?is)requires more (system )?memory|insufficient system resources|requires \S+ \w+ but only|` +
		`out-of-memory during startup|process has terminated.*(out.?of.?(device.?)?memory|(malloc|allocation) failed|` +
		`failed to allocate|(not enough|insufficient) memory|signal: killed)`)
	creditWords = regexp.MustCompile(`(?i)insufficient_quota|credit balance|specified \w* ?(API )?usage limits`)
	// OpenAI answers 400 where a reasoning model has no room left for an answer.
	limitWords = regexp.MustCompile(`output limit was reached|max_output_tokens.{0,40}below minimum`)
	// unroutedWords are OpenRouter's for a model that no provider may or can serve to this account.
	unroutedWords = regexp.MustCompile(`data policy|(privacy|region)_restricted|model_deprecated|model_unavailable_upstream|free_variant_ended`)
	flaggedWords  = regexp.MustCompile(`(?i)moderation|flagged|guardrail`)
	crashWords    = regexp.MustCompile(`(?i)runner|crash|process (has terminated|no longer running)|out of memory|cuda error|ggml_assert`)
)

// refusal explains an error reply.
func (s *server) refusal(status int, header http.Header, body []byte) *problem {
	message, code := errorText(body)
	if inner, err := strconv.Atoi(code); status == http.StatusOK && err == nil {
		status = inner // OpenRouter reports its provider's status inside a 200.
	}
	lacksMemory := memoryWords.MatchString(message) // Ollama says so at the end of a long log.
	message = s.printable(message)
	p := &problem{status: status, said: message + " " + code}
	p.retryAfter, _ = retryafter.Pause(header.Get("Retry-After"))
	p.cause = fmt.Sprintf("%s answered %d", s, status)
	if message != "" {
		p.cause += " (" + message + ")"
	}
	switch {
	case status >= 300 && status < 400:
		p.cause = fmt.Sprintf("%s redirects to %q", s, s.printable(header.Get("Location")))
		p.kind, p.fix = errWrongAPI, "pass the model server's final address as --base-url"
	case unroutedWords.MatchString(p.said):
		p.fix = "use another model, or allow more providers in the account's settings"
	case status == http.StatusForbidden && flaggedWords.MatchString(p.said):
		p.fix = "its filter objects to the task or the page, so use another model"
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		p.kind, p.fix = errDenied, "set "+s.keySource+" to a key that may use it"
	case status == http.StatusPaymentRequired && p.retryAfter > 0: // OpenRouter's limit on what calls under way may cost
		p.kind, p.fix = errTransient, "add credit to the account or run fewer personas at once"
	case status == http.StatusPaymentRequired || creditWords.MatchString(p.said):
		p.fix = "add credit to the account or use a local model"
	case status == http.StatusTooManyRequests:
		p.kind, p.fix = errTransient, "wait a while or run fewer personas at once"
	case limitWords.MatchString(p.said):
		p.kind, p.fix = errOnlyThought, lessThinking
	case lacksMemory:
		p.fix = lighterLoad
	case strings.Contains(p.said, "unknown model architecture"):
		p.fix = "update the model server, which is older than the model"
	case status == http.StatusRequestEntityTooLarge ||
		overflowWords.MatchString(p.said) && !strings.Contains(p.said, "context deadline"):
		p.kind, p.fix = ErrContextOverflow, s.largerContext()
	case status == http.StatusServiceUnavailable &&
		(s.backend == backendJina || strings.Contains(strings.ToLower(p.said), "loading")):
		p.kind, p.fix = errColdStart, "it is still starting, so try again in a minute"
	case crashWords.MatchString(p.said):
		p.kind, p.fix = errTransient, lighterLoad
	case status >= 500 || status == http.StatusRequestTimeout || status == http.StatusOK:
		p.kind, p.fix = errTransient, "look at the server's log or try again later"
	default:
		p.kind, p.fix = errRejected, "check --model and --base-url"
	}
	return p
}

const (
	lighterLoad  = "free some memory, or use a smaller model or context (PERUSE_VLM_NUM_CTX on Ollama)"
	lessThinking = "lower --reasoning or use an instruct model such as " + RecommendedModel
)

func (s *server) largerContext() string {
	switch {
	case s.backend == backendOllama:
		return "raise PERUSE_VLM_NUM_CTX, up to the model's own limit"
	case s.backend == backendLMStudio:
		return "load the model in LM Studio with a larger context length"
	case s.engine == engineLlamaCpp:
		return "start llama-server with a larger --ctx-size"
	case s.engine == engineVLLM:
		return "start vLLM with a larger --max-model-len"
	}
	return "use a model with a larger context or lower PERUSE_MAX_DOM_ELEMENTS"
}

// errorText reads the message and code from each shape that servers give an error.
func errorText(body []byte) (message, code string) {
	var outer struct {
		Error, Detail json.RawMessage
		Message       string
	}
	if json.Unmarshal(body, &outer) != nil {
		if text := strings.TrimSpace(string(body)); !strings.HasPrefix(text, "<") {
			return text, ""
		}
		return "", ""
	}
	var inner struct {
		Message, Type string
		Code          json.RawMessage
		// Metadata has the provider's own error, where OpenRouter says only that there was one.
		Metadata lenient[struct{ Raw json.RawMessage }]
		// Availability says why OpenRouter has no provider for the request.
		Availability lenient[struct{ Code string }]
	}
	if json.Unmarshal(outer.Error, &inner) == nil && inner.Message != "" {
		code = unquoted(inner.Code)
		if code == "" {
			code = inner.Type
		}
		provider, _ := errorText([]byte(unquoted(inner.Metadata.value.Raw)))
		return strings.TrimSuffix(inner.Message+": "+cmp.Or(provider, inner.Availability.value.Code), ": "), code
	}
	return strings.TrimSpace(unquoted(outer.Error) + " " + outer.Message + " " + unquoted(outer.Detail)), ""
}

func unquoted(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}
