package llm_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/llm"
)

func TestAnAnswerIsFoundWhereTheServerPutsIt(t *testing.T) {
	const object = `{"a":1}`
	inReasoning := fmt.Sprintf(`"content":"","reasoning_content":%q`, object)
	const thinking = `{"type":"thinking","thinking":[{"type":"text","text":"hm"}]}`
	for name, test := range map[string]struct {
		message, reason string
		request         llm.Request
		want, says      string
	}{
		"LM Studio's reasoning":          {inReasoning, "stop", step(), object, ""},
		"vLLM's reasoning":               {fmt.Sprintf(`"content":null,"reasoning":%q`, object), "stop", step(), object, ""},
		"content comes first":            {`"content":"ok","reasoning_content":"{}"`, "stop", step(), "ok", ""},
		"reasoning in words":             {`"content":"","reasoning_content":"Let me see"`, "stop", step(), "", "empty reply"},
		"reasoning without a schema":     {inReasoning, "stop", question("hi"), "", "empty reply"},
		"reasoning that was cut off":     {inReasoning, "length", step(), "", "thinking"},
		"Mistral's chunks":               {`"content":[` + thinking + `,{"type":"text","text":"o"},{"type":"text","text":"k"}]`, "stop", step(), "ok", ""},
		"chunks of nothing but thinking": {`"content":[` + thinking + `]`, "length", step(), "", "thinking"},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNetwork(lmStudioServer())
			n.routes[lmStudioChat] = answer(fmt.Sprintf(`{"choices":[{"message":{%s},"finish_reason":%q}]}`, test.message, test.reason))
			reply, err := n.connect(t, llm.Config{}).Complete(t.Context(), test.request)
			if test.says != "" {
				wantError(t, err, test.says)
			} else if err != nil || reply.Text != test.want {
				t.Errorf("got %q, %v", reply.Text, err)
			}
		})
	}
}

func TestOllamaGetsOneMessageOnceATemplateWantsRolesToAlternate(t *testing.T) {
	type message struct {
		Role, Content string
		Images        []string
	}
	var sent struct{ Messages []message }
	n := newNetwork(usualOllama())
	n.routes[ollamaChat] = func(w http.ResponseWriter, r *http.Request) {
		sent.Messages = nil
		_ = json.NewDecoder(r.Body).Decode(&sent)
		if len(slices.CompactFunc(slices.Clone(sent.Messages), func(a, b message) bool { return a.Role == b.Role })) < len(sent.Messages) {
			fail(500, `{"error":"Jinja Exception: Conversation roles must alternate user/assistant/user/assistant/..."}`)(w, r)
			return
		}
		ollamaSays("ok")(w, r)
	}
	complete(t, n.connect(t, llm.Config{}), llm.Request{Messages: []llm.Message{
		{Role: llm.System, Text: "rules"}, {Role: llm.User, Text: "steps"}, {Role: llm.User, Text: "page", Image: []byte("jpeg")},
	}})
	if got := sent.Messages; len(got) != 1 || got[0].Content != "rules\n\nsteps\n\npage" || len(got[0].Images) != 1 {
		t.Errorf("sent %+v", got)
	}
}

func TestAModelThatCannotLoadIsNotLoadedAgain(t *testing.T) {
	const ended, lighter = "llama-server process has terminated: ", "PERUSE_VLM_NUM_CTX"
	for said, advice := range map[string]string{
		"llama-server reported out-of-memory during startup: cudaMalloc failed":                       lighter,
		ended + "exit status 1: " + strings.Repeat("error: log\n", 200) + "failed to allocate buffer": lighter,
		ended + "vk::Device::allocateMemory: ErrorOutOfDeviceMemory":                                  lighter,
		ended + "signal: killed": lighter,
		"model requires 19.2 GiB but only 11.0 GiB are available (after 512.0 MiB overhead)": lighter,
		ended + "error loading model: unknown model architecture: 'next'":                    "update the model server",
	} {
		n := newNetwork(usualOllama())
		n.routes[ollamaChat] = fail(500, fmt.Sprintf(`{"error":%q}`, said))
		_, err := n.connect(t, llm.Config{Retries: 2}).Complete(t.Context(), step())
		wantError(t, err, advice)
		if calls := len(n.requests(ollamaChat)); calls != 1 {
			t.Errorf("%.60s: %d calls", said, calls)
		}
	}
}

func TestLlamaCppAsARouter(t *testing.T) {
	const sees = `"owned_by":"llamacpp","architecture":{"input_modalities":["text","image"],"output_modalities":["text"]}`
	router := routes{"127.0.0.1:9931/props": answer(`{"role":"router"}`), "127.0.0.1:9931/v1/models": answer(`{"data":[
		{"id":"judge-qwen3-vl","owned_by":"llamacpp","status":{"value":"loaded"},
		 "architecture":{"input_modalities":["text","image"],"output_modalities":["decisions"]}},
		{"id":"half","status":{"value":"incomplete"},` + sees + `},
		{"id":"org/qwen3-vl","aliases":["eyes"],"status":{"value":"unloaded"},` + sees + `},
		{"id":"org/gemma-3","status":{"value":"loaded"},"meta":{"n_ctx":8192},` + sees + `}]}`)}
	n := newNetwork(router)
	if client := n.connect(t, llm.Config{}); !strings.HasPrefix(client.Name(), "org/gemma-3 ") || client.ContextSize() != 8192 {
		t.Errorf("chose %s with a context of %d, and not the chat model that is loaded", client.Name(), client.ContextSize())
	}
	if name := n.connect(t, llm.Config{Model: "eyes"}).Name(); !strings.HasPrefix(name, "org/qwen3-vl ") {
		t.Errorf("the alias gave %s", name)
	}
	_, err := llm.Connect(t.Context(), n.config(llm.Config{BaseURL: "127.0.0.1:9931", Model: "half"}))
	wantError(t, err, "has no model")
}

func TestVLLMsOverflowIsKnownAndLeavesRoomForAPrompt(t *testing.T) {
	n := newNetwork(vllmServer())
	n.routes[vllmChat] = fail(400, `{"error":{"code":400,"message":"You passed 30000 input tokens and requested 8192 output tokens. `+
		`However, the model's context length is only 32768 tokens"}}`)
	request := step()
	request.MaxTokens = 32768
	_, err := n.connect(t, llm.Config{Model: models()[vllmChat]}).Complete(t.Context(), request)
	if limit := n.last(t, vllmChat).field("max_tokens"); !errors.Is(err, llm.ErrContextOverflow) || limit != "8192" {
		t.Errorf("got %v with a limit of %s", err, limit)
	}
}

func TestOpenRouterSaysWhyItHasNoProvider(t *testing.T) {
	unavailable := func(status int, code string) http.HandlerFunc {
		return fail(status, fmt.Sprintf(`{"error":{"message":"No endpoints.","availability":{"code":%q}}}`, code))
	}
	config := llm.Config{Model: models()[openRouterChat], Retries: 2}
	for code, status := range map[string]int{"privacy_restricted": 404, "region_restricted": 403, "free_variant_ended": 404} {
		n := everyServer()
		n.routes[openRouterChat] = unavailable(status, code)
		_, err := n.connect(t, config).Complete(t.Context(), step())
		wantError(t, err, code, "use another model")
	}
	n := everyServer()
	n.routes[openRouterChat] = when("require_parameters", unavailable(404, "constraint_filtered"), openAISays("ok"))
	complete(t, n.connect(t, config), step())
}
