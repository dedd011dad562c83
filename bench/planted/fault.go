//go:build unix

package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/bench/proxy"
	"github.com/peruse/peruse/session/journal"
)

// fault is planted where the path matches: by a status, by new for the first old, by edit, by ask or by send.
type fault struct {
	what     string
	path     string
	status   int
	old, new string
	// edit changes a response, and ask the query of a request. Both need shows.
	edit func(query url.Values, body string) string
	ask  func(query url.Values)
	// send changes the writes that have the method (by default POST). No write is made to check it: shows must fit the sound app.
	send   send
	method string
	// The answer at probe (by default the path) fits the regular expression shows (by default new) once the fault is planted.
	probe, shows string
	// A finding is about a loud fault if it has the sign in its title, evidence or address, and the kind if that is set.
	// A silent fault lists kinds, and patterns for the path of the page, with spaces between them. A finding must have one of each.
	kind, sign string
	silent     bool
	// A finding about a write fault must also fit the regular expression words, in its title or evidence and in any case.
	words string
}

// scripted is a fault whose script is added to a page.
func scripted(what, page, script, sign string) fault {
	return fault{what: what, path: page, old: "</body>", new: "<script>" + script + "</script></body>", sign: sign}
}

func (f fault) matches(finding journal.Finding) bool {
	if !f.silent {
		return (f.kind == "" || f.kind == finding.Kind) && strings.Contains(finding.Words()+"\n"+finding.Evidence+"\n"+finding.URL, f.sign)
	}
	if !regexp.MustCompile("(?i)" + f.words).MatchString(finding.Words() + "\n" + finding.Evidence) {
		return false
	}
	address, err := url.Parse(finding.URL)
	return err == nil && slices.Contains(strings.Fields(f.kind), finding.Kind) &&
		slices.ContainsFunc(strings.Fields(f.sign), func(pattern string) bool { return fits(pattern, address) })
}

func fits(pattern string, address *url.URL) bool {
	ok, _ := path.Match(pattern, address.Path) // a bad pattern fits nothing
	return ok
}

// plant serves the app with the faults.
func plant(sound client, faults []fault) (*httptest.Server, error) {
	address, err := url.Parse(sound.url)
	if err != nil {
		return nil, err
	}
	return proxy.New(address, sound.headers, editResponses(faults), editQueries(faults), editWrites(faults)), nil
}

func editResponses(faults []fault) proxy.Edit {
	return func(response *http.Response, body []byte) []byte {
		for _, f := range faults {
			switch {
			case !fits(f.path, response.Request.URL):
			case f.status != 0:
				response.StatusCode = f.status
				return []byte(http.StatusText(f.status))
			case f.edit != nil:
				body = []byte(f.edit(response.Request.URL.Query(), string(body)))
			case f.old != "":
				body = bytes.Replace(body, []byte(f.old), []byte(f.new), 1)
			}
		}
		return body
	}
}

func editQueries(faults []fault) func(*http.Request) {
	return func(request *http.Request) {
		address := request.URL
		for _, f := range faults {
			if f.ask != nil && fits(f.path, address) {
				query := address.Query()
				f.ask(query)
				address.RawQuery = query.Encode()
			}
		}
	}
}

// editWrites applies one fault at most, so that a diverted write does not meet those of its new path.
func editWrites(faults []fault) func(*http.Request) {
	return func(request *http.Request) {
		i := slices.IndexFunc(faults, func(f fault) bool {
			return f.send != nil && request.Method == cmp.Or(f.method, http.MethodPost) && fits(f.path, request.URL)
		})
		if i < 0 {
			return
		}
		var body []byte
		if request.Body != nil {
			body, _ = io.ReadAll(request.Body) // if the browser has left, the request is cancelled too
		}
		setBody(request, faults[i].send(request, body))
	}
}

// checkPlanted fails if a change does not fit the app, since that fault would count as missed.
func checkPlanted(ctx context.Context, sound, faulty client, faults []fault) error {
	for _, f := range faults {
		if f.status != 0 {
			continue
		}
		probe := cmp.Or(f.probe, f.path)
		shows, err := regexp.Compile(cmp.Or(f.shows, regexp.QuoteMeta(f.new)))
		if err != nil {
			return err
		}
		body, err := faulty.call(ctx, http.MethodGet, probe, "")
		if err != nil {
			return err
		}
		if !shows.MatchString(body) {
			return fmt.Errorf("%q cannot be planted: %s lacks %q; use the app's version from bench/planted/README.md",
				f.what, probe, cmp.Or(f.old, f.shows))
		}
		if f.send != nil {
			continue
		}
		if body, err = sound.call(ctx, http.MethodGet, probe, ""); err != nil {
			return err
		}
		if shows.MatchString(body) {
			return fmt.Errorf("%q cannot be checked: %s has %q without it; give the fault another probe or shows", f.what, probe, shows)
		}
	}
	return nil
}
