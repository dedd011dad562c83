// Package sitetest serves small sites on loopback and records what reaches them.
package sitetest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/websocket"
)

// Site is a test server. It serves Pages by path and answers 404 to other GETs
// and "{}" to other methods. /socket is a WebSocket.
type Site struct {
	URL string

	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	received []string
}

// Pages maps paths to their content, which is HTML unless the path ends in .js or .json.
type Pages map[string]string

// New starts a site that stops with the test.
func New(t testing.TB, pages Pages) *Site {
	t.Helper()
	site := &Site{handlers: map[string]http.HandlerFunc{}}
	for at, content := range pages {
		site.Handle(at, func(w http.ResponseWriter, _ *http.Request) {
			switch path.Ext(at) {
			case ".js":
				w.Header().Set("Content-Type", "text/javascript")
			case ".json":
				w.Header().Set("Content-Type", "application/json")
			default:
				w.Header().Set("Content-Type", "text/html; charset=utf-8")
				_, _ = io.WriteString(w, "<!doctype html>")
			}
			_, _ = io.WriteString(w, content)
		})
	}
	site.Handle("/socket", websocket.Server{Handler: site.listen}.ServeHTTP)
	server := httptest.NewServer(site)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	site.URL = server.URL
	return site
}

// Handle serves a path with a handler, in place of any page.
func (s *Site) Handle(at string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[at] = handler
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/favicon.ico" { // some browsers ask for it, and some do not
		w.WriteHeader(http.StatusNoContent)
		return
	}
	s.note(r.Method + " " + r.URL.RequestURI())
	s.mu.Lock()
	handler := s.handlers[r.URL.Path]
	s.mu.Unlock()
	w.Header().Set("Access-Control-Allow-Origin", "*")
	switch {
	case handler != nil:
		handler(w, r)
	case r.Method == http.MethodGet:
		http.NotFound(w, r)
	default:
		_, _ = io.WriteString(w, "{}")
	}
}

// listen echoes each message, so that a page can tell when it has arrived.
func (s *Site) listen(socket *websocket.Conn) {
	var message string
	for websocket.Message.Receive(socket, &message) == nil {
		s.note("WS " + message)
		_ = websocket.Message.Send(socket, message)
	}
}

func (s *Site) note(request string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.received = append(s.received, request)
}

// Received lists what has arrived, as "GET /a?b" or "WS message".
func (s *Site) Received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

// Writes is Received without the GETs and preflights.
func (s *Site) Writes() []string {
	return slices.DeleteFunc(s.Received(), func(request string) bool {
		return strings.HasPrefix(request, "GET ") || strings.HasPrefix(request, "OPTIONS ")
	})
}

// OtherHost is the site's URL under a host name that makes it another site to the browser.
func (s *Site) OtherHost() string { return strings.Replace(s.URL, "127.0.0.1", "localhost", 1) }
