package modeltest_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/peruse/peruse/internal/modeltest"
	"github.com/peruse/peruse/llm"
)

func TestRecordsTheSameCallByEveryAPI(t *testing.T) {
	request := llm.Request{
		Messages: []llm.Message{{Role: llm.System, Text: "rules"}, {Role: llm.User, Text: "page", Image: []byte("jpeg")}},
		Schema:   json.RawMessage(`{"type":"object"}`),
	}
	for _, backend := range []string{"ollama", "lmstudio", "openai_compat", "openai", "anthropic"} {
		t.Run(backend, func(t *testing.T) {
			server := modeltest.New(t, modeltest.Replies("first", "second"))
			cfg := server.Config()
			cfg.Backend = backend
			client, err := llm.Connect(t.Context(), cfg)
			if err != nil {
				t.Fatal(err)
			}
			if err := client.WarmUp(t.Context()); err != nil {
				t.Fatal(err)
			}
			for _, want := range []string{"first", "second", "second"} {
				if reply, err := client.Complete(t.Context(), request); err != nil || reply.Text != want {
					t.Fatalf("got %q, %v; want %q", reply.Text, err, want)
				}
			}
			calls := server.Calls()
			if len(calls) != 3 {
				t.Fatalf("recorded %d calls, want 3", len(calls))
			}
			call := calls[2]
			if !reflect.DeepEqual(call.Messages, request.Messages) || string(call.Schema) != string(request.Schema) ||
				call.Text != "rules\n\npage" || call.Last() != "page" || call.Images != 1 {
				t.Errorf("recorded %+v", call)
			}
		})
	}
}
