package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// The local programs that peruse can tell apart.
const (
	engineOllama   = "Ollama"
	engineLMStudio = "LM Studio"
	engineLlamaCpp = "llama.cpp"
	engineVLLM     = "vLLM"
)

// mostReplyBytes leaves room for the largest honest reply, OpenRouter's model list.
const mostReplyBytes = 8 << 20

// server is a back end at an address. [server.inspect] fills in what it offers.
type server struct {
	backend   string
	base      *url.URL
	key       string
	keySource string
	transport http.RoundTripper

	engine  string
	version string
	slots   int
	models  []model
}

// newServer prepares to talk to backend at address, with cfg's key.
func newServer(cfg Config, backend, address string) (*server, error) {
	base, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	s := &server{backend: backend, base: base, key: cfg.APIKey, keySource: "PERUSE_VLM_API_KEY", transport: cfg.Transport}
	hosted, _ := hostedService(backend)
	switch {
	case backend == backendOllama:
		// Ollama's own API is used even when /v1 was given, which cannot set the context size.
		base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/v1"), "/api")
	case base.Path == "" && backend == backendOpenRouter:
		base.Path = "/api/v1"
	case base.Path == "":
		base.Path = "/v1"
	}
	if s.key == "" && serviceAt(base) == backend {
		s.key, s.keySource = strings.TrimSpace(cfg.Getenv(hosted.keyVariable)), hosted.keyVariable
		if s.key == "" {
			return nil, &problem{cause: backend + " needs an API key", fix: "set " + hosted.keyVariable, kind: errDenied}
		}
	}
	return s, nil
}

func (s *server) String() string {
	return fmt.Sprintf("%s at %s", s.backend, s.base.Redacted())
}

func (s *server) hosted() bool {
	_, hosted := hostedService(s.backend)
	return hosted
}

// manyHostedModels is true of the hosted services but Jina, whose one small model sleeps when idle.
func (s *server) manyHostedModels() bool { return s.hosted() && s.backend != backendJina }

// open is the one way out of this package. It goes around http.Client, so no
// redirect is ever followed and the key reaches this server alone.
func (s *server) open(ctx context.Context, path string, body []byte) (*http.Response, error) {
	method, content := http.MethodGet, io.Reader(nil)
	if body != nil {
		method, content = http.MethodPost, bytes.NewReader(body)
	}
	path, query, _ := strings.Cut(path, "?")
	target := s.base.JoinPath(path)
	target.RawQuery = query
	request, err := http.NewRequestWithContext(ctx, method, target.String(), content)
	if err != nil {
		return nil, fmt.Errorf("preparing a request to %s: %w", s, err)
	}
	s.setHeaders(request)
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return nil, s.silence(ctx, err)
	}
	if response.StatusCode != http.StatusOK {
		reply, _ := s.read(ctx, response) // The status says enough when the body is lost.
		return nil, s.refusal(response.StatusCode, response.Header, reply)
	}
	return response, nil
}

func (s *server) setHeaders(request *http.Request) {
	request.Header.Set("User-Agent", "peruse")
	request.Header.Set("Content-Type", "application/json")
	if user := s.base.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	switch {
	case s.backend == backendAnthropic:
		request.Header.Set("Anthropic-Version", "2023-06-01")
		request.Header.Set("X-Api-Key", s.key)
	case s.key != "":
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
}

// read takes the whole body and closes it.
func (s *server) read(ctx context.Context, response *http.Response) ([]byte, error) {
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, mostReplyBytes+1))
	if err != nil {
		return nil, s.silence(ctx, err)
	}
	if len(body) > mostReplyBytes {
		return nil, &problem{
			cause: fmt.Sprintf("%s sent a reply of more than %d MB", s, mostReplyBytes>>20),
			fix:   "check that --base-url is a model server",
		}
	}
	return body, nil
}

// send posts body, or gets path when body is nil, and returns the reply.
func (s *server) send(ctx context.Context, path string, body []byte) ([]byte, error) {
	response, err := s.open(ctx, path, body) //nolint:bodyclose // read closes it.
	if err != nil {
		return nil, err
	}
	return s.read(ctx, response)
}

// ask is send with the reply decoded.
func ask[T any](ctx context.Context, s *server, path string, body []byte) (T, error) {
	var decoded T
	reply, err := s.send(ctx, path, body)
	if err == nil && json.Unmarshal(reply, &decoded) != nil {
		err = s.wrongAPI()
	}
	return decoded, err
}

func (s *server) wrongAPI() *problem {
	return &problem{
		cause: fmt.Sprintf("%s does not answer like a model server (%s)", s.base.Redacted(), s.backend),
		fix:   "check --base-url and --backend",
		kind:  errWrongAPI,
	}
}

// silence explains a connection that failed. When ctx has ended, its cause is the explanation.
func (s *server) silence(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return s.unreachable(s.printable(err.Error()))
}

func (s *server) unreachable(why string) *problem {
	return &problem{cause: fmt.Sprintf("%s does not answer (%s)", s, why), said: why, fix: startAdvice(s.backend), kind: errUnreachable}
}

func startAdvice(backend string) string {
	switch backend {
	case backendOllama:
		return "start it with `ollama serve` or correct --base-url"
	case backendLMStudio:
		return "start it with `lms server start` or correct --base-url"
	case backendCompat:
		return "start the server or correct --base-url"
	}
	return "check the network connection and --base-url"
}
