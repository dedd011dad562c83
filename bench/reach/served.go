//go:build unix

package main

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"

	"github.com/peruse/peruse/bench/proxy"
)

// instrumented stands in for an app, and serves scripts that report their functions' first calls.
type instrumented struct {
	*httptest.Server
	app       *url.URL
	functions *catalogue
	// ways are those that any run has shown.
	ways ways
}

func serveInstrumented(app *url.URL, headers http.Header) *instrumented {
	functions := newCatalogue()
	return &instrumented{proxy.New(app, headers, func(response *http.Response, body []byte) []byte {
		switch kind := response.Header.Get("Content-Type"); {
		case strings.Contains(kind, "javascript"):
			return functions.script(body, false)
		case strings.Contains(kind, "text/html"):
			return functions.page(body)
		}
		return body
	}), app, functions, ways{}}
}

func (i *instrumented) startURL() string { return i.URL + i.app.RequestURI() }
