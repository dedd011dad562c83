package llm_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// The chat endpoints of the back ends, at their default addresses.
const (
	ollamaChat     = "127.0.0.1:11434/api/chat"
	ollamaPull     = "127.0.0.1:11434/api/pull"
	lmStudioChat   = "127.0.0.1:1234/v1/chat/completions"
	llamaCppChat   = "127.0.0.1:8080/v1/chat/completions"
	vllmChat       = "127.0.0.1:8000/v1/chat/completions"
	jinaChat       = "api-beta-vlm.jina.ai/v1/chat/completions"
	openAIChat     = "api.openai.com/v1/chat/completions"
	anthropicChat  = "api.anthropic.com/v1/messages"
	openRouterChat = "openrouter.ai/api/v1/chat/completions"
)

func ollamaSays(text string) http.HandlerFunc {
	return answer(fmt.Sprintf(`{"message":{"role":"assistant","content":%q},"done":true,"done_reason":"stop",
		"prompt_eval_count":30,"prompt_eval_cached_count":20,"eval_count":5}`, text))
}

func openAISays(text string) http.HandlerFunc {
	return answer(fmt.Sprintf(`{"choices":[{"message":{"role":"assistant","content":%q},"finish_reason":"stop"}],
		"usage":{"prompt_tokens":30,"completion_tokens":5,"prompt_tokens_details":{"cached_tokens":20}}}`, text))
}

// ollamaServer has models written as a name followed by its capabilities.
func ollamaServer(version string, models ...string) routes {
	var tags []string
	capabilities := map[string][]byte{}
	for _, model := range models {
		words := strings.Fields(model)
		remote := ""
		if strings.HasSuffix(model, " remote") {
			remote = "https://ollama.com:443"
		}
		tags = append(tags, fmt.Sprintf(`{"name":%q,"remote_host":%q}`, words[0], remote))
		capabilities[words[0]], _ = json.Marshal(words[1:])
	}
	return routes{
		"127.0.0.1:11434/api/version": answer(`{"version":"` + version + `"}`),
		"127.0.0.1:11434/api/tags":    answer(`{"models":[` + strings.Join(tags, ",") + `]}`),
		"127.0.0.1:11434/api/show": func(w http.ResponseWriter, r *http.Request) {
			var asked struct{ Model string }
			_ = json.NewDecoder(r.Body).Decode(&asked)
			family, _, _ := strings.Cut(strings.ReplaceAll(asked.Model, "-", ""), ":")
			answer(fmt.Sprintf(`{"capabilities":%s,"details":{"family":%q},
				"model_info":{"general.architecture":"x","x.context_length":262144}}`, capabilities[asked.Model], family))(w, r)
		},
		ollamaChat: ollamaSays("ok"),
	}
}

func usualOllama() routes { return ollamaServer("0.40.4", "qwen3-vl:4b-instruct completion vision") }

func lmStudioServer() routes {
	return routes{
		"127.0.0.1:1234/api/v1/models": answer(`{"models":[
			{"type":"embedding","key":"nomic","loaded_instances":[]},
			{"type":"llm","key":"openai/gpt-oss-20b","loaded_instances":[],"capabilities":{"vision":false}},
			{"type":"llm","key":"qwen/qwen3-vl-8b","loaded_instances":[],"capabilities":{"vision":true}},
			{"type":"llm","key":"google/gemma-4","loaded_instances":[{"id":"google/gemma-4","config":{"context_length":4096}}],
			 "capabilities":{"vision":true,"reasoning":{"allowed_options":["off","on"],"default":"on"}}}]}`),
		lmStudioChat: openAISays("ok"),
	}
}

func llamaCppServer(vision bool, slots int) routes {
	listing := answer(`{"models":[{"name":"Smol-Q8_0.gguf"}],"object":"list","data":[{"id":"Smol-Q8_0.gguf","owned_by":"llamacpp"}]}`)
	return routes{
		"127.0.0.1:8080/v1/models": listing,
		"127.0.0.1:8080/api/tags":  listing,
		"127.0.0.1:8080/props": answer(fmt.Sprintf(
			`{"total_slots":%d,"modalities":{"vision":%t},"default_generation_settings":{"n_ctx":16384}}`, slots, vision)),
		llamaCppChat: openAISays("ok"),
	}
}

func vllmServer() routes {
	return routes{
		"127.0.0.1:8000/v1/models": answer(`{"data":[{"id":"Qwen/VL","owned_by":"vllm","max_model_len":32768}]}`),
		vllmChat:                   openAISays("ok"),
	}
}

// hostedNetwork has the four hosted services, and a key for each in the environment.
func hostedNetwork(more ...routes) *network {
	n := newNetwork(append([]routes{{
		"api-beta-vlm.jina.ai/v1/models": fail(http.StatusServiceUnavailable, ""),
		jinaChat:                         openAISays("ok"),
		"api.openai.com/v1/models":       answer(`{"data":[{"id":"gpt-5","owned_by":"system"},{"id":"gpt-4o"}]}`),
		openAIChat:                       openAISays("ok"),
		"openrouter.ai/api/v1/key":       answer(`{"data":{}}`),
		"openrouter.ai/api/v1/models": answer(`{"data":[
			{"id":"openai/gpt-5","context_length":400000,"architecture":{"input_modalities":["text","image"]},
			 "supported_parameters":["max_tokens","structured_outputs","reasoning"]},
			{"id":"openrouter/auto"},
			{"id":"plain/text","architecture":{"input_modalities":["text"]},"supported_parameters":["max_tokens"]}]}`),
		openRouterChat: openAISays("ok"),
		"api.anthropic.com/v1/models": answer(`{"data":[{"id":"claude-opus-4-7"},{"id":"claude-haiku-4-5-20251001","max_input_tokens":200000,
			"capabilities":{"image_input":{"supported":true},"structured_outputs":{"supported":true}}}]}`),
		anthropicChat: answer(`{"type":"message","stop_reason":"end_turn",
			"content":[{"type":"thinking","thinking":"hm","signature":"s"},{"type":"text","text":"o"},{"type":"text","text":"k"}],
			"usage":{"input_tokens":6,"cache_creation_input_tokens":4,"cache_read_input_tokens":20,"output_tokens":5}}`),
	}}, more...)...)
	n.env = map[string]string{
		"JINA_API_KEY": "jina-secret", "OPENAI_API_KEY": "openai-secret",
		"ANTHROPIC_API_KEY": "anthropic-secret", "OPENROUTER_API_KEY": "openrouter-secret",
	}
	return n
}
