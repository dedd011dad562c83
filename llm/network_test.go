package llm_test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/peruse/peruse/llm"
)

// network stands in for every host, in memory. It lets tests use the real
// default addresses without opening a socket to any of them.
type network struct {
	routes routes
	env    map[string]string

	mutex sync.Mutex
	seen  []seenRequest
}

// routes maps "host/path" to its handler. A host with no route refuses connections.
type routes map[string]http.HandlerFunc

type seenRequest struct {
	route  string
	header http.Header
	body   string
}

func newNetwork(servers ...routes) *network {
	n := &network{routes: routes{}, env: map[string]string{}}
	for _, server := range servers {
		maps.Copy(n.routes, server)
	}
	return n
}

func (n *network) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body)
	}
	route := r.URL.Host + r.URL.Path
	n.mutex.Lock()
	n.seen = append(n.seen, seenRequest{route, r.Header, string(body)})
	n.mutex.Unlock()
	handler, found := n.routes[route]
	if !found {
		onHost := func(route string) bool { return strings.HasPrefix(route, r.URL.Host+"/") }
		if !slices.ContainsFunc(slices.Collect(maps.Keys(n.routes)), onHost) {
			return nil, syscall.ECONNREFUSED
		}
		handler = http.NotFound
	}
	arrived := r.Clone(r.Context())
	arrived.Body = io.NopCloser(bytes.NewReader(body))
	recorder := httptest.NewRecorder()
	handler(recorder, arrived)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

func (n *network) config(cfg llm.Config) llm.Config {
	cfg.Transport, cfg.Getenv = n, func(name string) string { return n.env[name] }
	return cfg
}

func (n *network) connect(t *testing.T, cfg llm.Config) *llm.Client {
	t.Helper()
	client, err := llm.Connect(t.Context(), n.config(cfg))
	if err != nil {
		t.Fatalf("Connect: %v", err)
	}
	return client
}

func (n *network) requests(route string) []seenRequest {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(n.seen), func(r seenRequest) bool { return !strings.HasPrefix(r.route, route) })
}

func (n *network) last(t *testing.T, route string) seenRequest {
	t.Helper()
	seen := n.requests(route)
	if len(seen) == 0 {
		t.Fatalf("nothing was sent to %s", route)
	}
	return seen[len(seen)-1]
}

// field is the JSON of one top-level key of the body, or "".
func (r seenRequest) field(name string) string {
	var body map[string]json.RawMessage
	_ = json.Unmarshal([]byte(r.body), &body)
	return string(body[name])
}

func answer(body string) http.HandlerFunc { return fail(http.StatusOK, body) }

// fail answers with a status, and with headers given as name and value.
func fail(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// inTurn uses each handler once and then keeps to the last.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		handler := handlers[0]
		if len(handlers) > 1 {
			handlers = handlers[1:]
		}
		handler(w, r)
	}
}

// when sends requests whose body holds text to one handler, and all others to another.
func when(text string, then, otherwise http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if strings.Contains(string(body), text) {
			then(w, r)
		} else {
			otherwise(w, r)
		}
	}
}

func question(text string) llm.Request {
	return llm.Request{Messages: []llm.Message{{Role: llm.User, Text: text}}}
}

func complete(t *testing.T, client *llm.Client, request llm.Request) llm.Reply {
	t.Helper()
	reply, err := client.Complete(t.Context(), request)
	if err != nil {
		t.Fatalf("Complete: %v", err)
	}
	return reply
}

// wantError checks that err is one line holding all the phrases.
func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", phrases)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got error %q, want one line with %q", err, phrase)
		}
	}
}

func wantJSON(t *testing.T, got, want string) {
	t.Helper()
	var gotValue, wantValue any
	if err := json.Unmarshal([]byte(want), &wantValue); err != nil {
		t.Fatalf("the expected JSON: %v", err)
	}
	if json.Unmarshal([]byte(got), &gotValue) != nil || !reflect.DeepEqual(gotValue, wantValue) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
