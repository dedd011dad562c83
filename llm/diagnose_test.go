package llm_test

import (
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/peruse/peruse/llm"
)

// ableModel answers Diagnose's questions correctly.
func ableModel() http.HandlerFunc {
	return when("color", inTurn(ollamaSays("Red."), ollamaSays("green")), when(`"format"`, ollamaSays(`{"probe": "held"}`), ollamaSays("Hello")))
}

func diagnose(t *testing.T, n *network, cfg llm.Config) llm.Diagnosis {
	t.Helper()
	var reported []llm.Check
	diagnosis := llm.Diagnose(t.Context(), n.config(cfg), func(check llm.Check) { reported = append(reported, check) })
	if !slices.Equal(reported, diagnosis.Checks) {
		t.Errorf("reported %v but returned %v", reported, diagnosis.Checks)
	}
	return diagnosis
}

func TestDiagnoseAHealthyModel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := diagnose(t, newNetwork(usualOllama(), routes{ollamaChat: ableModel()}), llm.Config{})
		want := llm.Diagnosis{Usable: true, Backend: "ollama", BaseURL: "http://127.0.0.1:11434", Model: "qwen3-vl:4b-instruct", Checks: []llm.Check{
			{Name: "server", Status: llm.Passed, Detail: "Ollama 0.40.4 at http://127.0.0.1:11434"},
			{Name: "model", Status: llm.Passed, Detail: "qwen3-vl:4b-instruct, first reply after 0.0 s"},
			{Name: "vision", Status: llm.Passed, Detail: "it named the colours of two pictures"},
			{Name: "schema", Status: llm.Passed, Detail: "replies are held to a JSON schema"},
			{Name: "context", Status: llm.Passed, Detail: "32768 tokens"},
			{Name: "latency", Status: llm.Passed, Detail: "0.0 s for a sample step (30 tokens in, 5 out)"},
		}}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	})
}

func TestDiagnoseFindsEachFault(t *testing.T) {
	chat := func(text string, handler http.HandlerFunc) routes {
		return routes{ollamaChat: when(text, handler, ableModel())}
	}
	slow := func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(45 * time.Second)
		ollamaSays("That one.")(w, r)
	}
	only := func(version, model string) routes {
		server := ollamaServer(version, model)
		server[ollamaChat] = ableModel()
		return server
	}
	mlx := chat(`"format"`, ollamaSays("A fig."))
	mlx["127.0.0.1:11434/api/show"] = answer(`{"capabilities":["completion","vision"],"details":{"format":"safetensors"}}`)
	for name, test := range map[string]struct {
		change routes
		cfg    llm.Config
		check  string
		status llm.Status
		says   string
	}{
		"a dead server":      {nil, llm.Config{BaseURL: "box.test"}, "server", llm.Failed, "start the server"},
		"a missing model":    {nil, llm.Config{Model: "llava"}, "model", llm.Failed, "ollama pull llava"},
		"a crashing model":   {chat("", fail(500, `{"error":"llama runner process has terminated"}`)), llm.Config{}, "model", llm.Failed, "smaller model"},
		"a text model":       {only("0.40.4", "llama3:8b completion"), llm.Config{Backend: "ollama"}, "vision", llm.Warning, "no pictures"},
		"a model that lies":  {chat("color", ollamaSays("Red")), llm.Config{}, "vision", llm.Warning, `green picture, it said "Red"`},
		"an ignored schema":  {chat(`"format"`, ollamaSays(`{"fruit":"fig"}`)), llm.Config{}, "schema", llm.Warning, "did not enforce"},
		"a rejected schema":  {chat(`"format"`, fail(400, `{"error":"invalid format"}`)), llm.Config{}, "schema", llm.Warning, "takes no JSON schema"},
		"an MLX model":       {mlx, llm.Config{}, "schema", llm.Warning, "without -mlx"},
		"an old Ollama":      {only("0.24.0", "qwen3.5:4b completion vision thinking"), llm.Config{}, "schema", llm.Warning, "0.31.2"},
		"a small context":    {chat("", ableModel()), llm.Config{NumCtx: 4096}, "context", llm.Warning, "PERUSE_VLM_NUM_CTX"},
		"a slow model":       {chat("web shop", slow), llm.Config{}, "latency", llm.Warning, "45.0 s"},
		"no room for a step": {chat("web shop", fail(400, `{"error":"the input length exceeds the context length"}`)), llm.Config{}, "latency", llm.Failed, "PERUSE_VLM_NUM_CTX"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				got := diagnose(t, newNetwork(usualOllama(), test.change), test.cfg)
				faults := slices.DeleteFunc(got.Checks, func(check llm.Check) bool { return check.Status == llm.Passed })
				if len(faults) != 1 || faults[0].Name != test.check || faults[0].Status != test.status || faults[0].Fix == "" ||
					!strings.Contains(faults[0].Detail+faults[0].Fix, test.says) || got.Usable != (test.status == llm.Warning) {
					t.Errorf("usable is %t with faults %+v", got.Usable, faults)
				}
			})
		})
	}
}

func TestDownloadsOffered(t *testing.T) {
	for model, want := range map[string][]string{
		"":                          {"qwen3-vl:4b-instruct"},
		"qwen3-vl":                  {"qwen3-vl"},
		"qwen3-vl:8b-instruct-q8_0": {"qwen3-vl:8b-instruct-q8_0"},
		"qwen3-vl:7b":               {"qwen3-vl:8b-instruct", "qwen3-vl:7b"},
		"qwen3vl":                   {"qwen3-vl:4b-instruct", "qwen3vl"},
		"gemma-4:e2b":               {"gemma4:e2b", "gemma-4:e2b"},
		"gemma2:9b":                 {"gemma2:9b"},
	} {
		var got []string
		for _, download := range diagnose(t, newNetwork(ollamaServer("0.40.4")), llm.Config{Model: model}).Downloads {
			got = append(got, download.Model)
		}
		if !slices.Equal(got, want) {
			t.Errorf("for %q got %q, want %q", model, got, want)
		}
	}
}

func TestDownload(t *testing.T) {
	const layers = `{"status":"pulling manifest"}
		{"status":"pulling a","digest":"a","total":100,"completed":40}
		{"status":"pulling a","digest":"a","total":100,"completed":100}
		{"status":"pulling b","digest":"b","total":10}`
	pull := func(handler http.HandlerFunc) (progress []llm.Progress, err error) {
		n := newNetwork(ollamaServer("0.40.4"), routes{ollamaPull: handler})
		download := diagnose(t, n, llm.Config{Model: "gema3:12b"}).Downloads[0]
		err = download.Run(t.Context(), func(p llm.Progress) { progress = append(progress, p) })
		wantJSON(t, n.last(t, ollamaPull).body, `{"model":"gema3:12b"}`)
		return progress, err
	}
	progress, err := pull(answer(layers + `{"status":"success"}`))
	want := []llm.Progress{
		{Status: "pulling manifest"}, {Status: "pulling a", Completed: 40, Total: 100},
		{Status: "pulling a", Completed: 100, Total: 100}, {Status: "pulling b", Completed: 100, Total: 110},
	}
	if err != nil || !slices.Equal(progress, want) {
		t.Errorf("got %v, %v; want %v", progress, err, want)
	}
	_, err = pull(answer(layers))
	wantError(t, err, "ended early", "resume")
	_, err = pull(answer(`{"error":"pull model manifest: file does not exist"}`))
	wantError(t, err, "the nearest known tag is gemma3:12b")
	_, err = pull(fail(500, `{"error":"no space left on device"}`))
	wantError(t, err, "no space left on device")
}
