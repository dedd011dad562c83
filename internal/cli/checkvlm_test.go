package cli

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/peruse/peruse/internal/modeltest"
	"github.com/peruse/peruse/llm"
)

func runCheckVLM(t *testing.T, args ...string) (stdout string, err error) {
	t.Helper()
	var out strings.Builder
	root := rootCommand()
	root.SetArgs(append([]string{"check-vlm"}, args...))
	root.SetOut(&out)
	root.SetErr(io.Discard)
	err = root.ExecuteContext(t.Context())
	return out.String(), err
}

// ollamaWithoutModel has the scripted model only after a pull, which it answers with pullReply.
func ollamaWithoutModel(t *testing.T, pullReply string) (address string, pulled *atomic.Bool) {
	t.Helper()
	scripted, err := url.Parse(modeltest.New(t, modeltest.Replies("Hello")).URL)
	if err != nil {
		t.Fatal(err)
	}
	pulled = new(atomic.Bool)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/api/pull":
			pulled.Store(true)
			_, _ = io.WriteString(w, pullReply)
		case r.URL.Path == "/api/tags" && !pulled.Load():
			_, _ = io.WriteString(w, `{"models":[]}`)
		default:
			httputil.NewSingleHostReverseProxy(scripted).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, pulled
}

func TestCheckVLMListsEachCheckWithItsFix(t *testing.T) {
	server := modeltest.New(t, modeltest.Replies("Hello", "red", "green", "a \x1b[2J fig"))
	out, err := runCheckVLM(t, "--base-url", server.URL)
	if err != nil || strings.Contains(out, "\x1b") {
		t.Errorf("got %v and %q", err, out)
	}
	for _, want := range []string{
		"✓ server   Ollama 0.40.4 at " + server.URL, "✓ model    scripted", "✓ vision", "! schema", "→ peruse repairs",
		"✓ context  32768 tokens", "✓ latency", "Ready: --backend ollama --model 'scripted'",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func TestCheckVLMPullsOnlyWhenAgreed(t *testing.T) {
	for name, test := range map[string]struct {
		pull      bool
		pullReply string
		err       error
		last      string
	}{
		"not asked": {false, `{"status":"success"}`, exitNoResult, "model"},
		"asked":     {true, `{"status":"pulling","digest":"a","total":9}` + "\n" + `{"status":"success"}`, nil, "latency"},
		"failing":   {true, `{"error":"no space left on device"}`, exitNoResult, "download"},
	} {
		t.Run(name, func(t *testing.T) {
			address, pulled := ollamaWithoutModel(t, test.pullReply)
			args := []string{"--base-url", address, "--model", modeltest.Model, "--json"}
			if test.pull {
				args = append(args, "--pull")
			}
			out, err := runCheckVLM(t, args...)
			var diagnosis llm.Diagnosis
			if err := json.Unmarshal([]byte(out), &diagnosis); err != nil {
				t.Fatalf("%v in %q", err, out)
			}
			if !errors.Is(err, test.err) || pulled.Load() != test.pull || diagnosis.Usable != (test.err == nil) ||
				diagnosis.Checks[len(diagnosis.Checks)-1].Name != test.last {
				t.Errorf("got %v, pulled %t, and %s", err, pulled.Load(), out)
			}
		})
	}
}

func TestCheckVLMKeepsTheKeyFromAServerThatAFileNames(t *testing.T) {
	server := modeltest.New(t, modeltest.Replies("Hello"))
	t.Chdir(t.TempDir())
	t.Setenv("PERUSE_VLM_API_KEY", "secret")
	if err := os.WriteFile("peruse.yaml", []byte("no-model: true\nbase-url: "+server.URL+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := runCheckVLM(t); err == nil || !strings.Contains(err.Error(), "PERUSE_VLM_API_KEY") || len(server.Calls()) > 0 {
		t.Errorf("got %v after %d calls", err, len(server.Calls()))
	}
}
