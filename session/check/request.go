package check

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func statusCheck() *Check {
	return &Check{
		Kind: "http",
		Doc: "A request answers 5xx, or a link or script is missing: major, and critical for the start page. An image, stylesheet, font " +
			"or API route is missing: minor. A third party's file is missing: info.",
		Event: func(p *Pass, event page.Event) {
			if event.Kind == page.HTTPError {
				p.addEvent(p.asPage(event), httpError(p.Step, p.asPage(event)))
			}
		},
	}
}

var (
	optionalFile = lazyregexp.New(`(?i)/(favicon[^/]*|apple-touch-icon[^/]*|[^/]*\.map)$`)
	// probe matches what an app asks for only to learn whether it is there.
	probe = lazyregexp.New(`(?i)/(api(/v\d+)?|health\w*|ping|\.?env(\.\w+)*|[\w.-]*\.local\.json)/?$`)
	// machineError matches failures that are this machine's, and a form's page refusing to be reloaded.
	machineError = lazyregexp.New(`NETWORK_CHANGED|INTERNET_DISCONNECTED|` +
		`INSUFFICIENT_RESOURCES|BLOCKED_BY_CLIENT|CACHE_|PROXY|INVALID_AUTH|RESPONSE_CODE_FAILURE`)
	// hostError matches failures that hit every URL of a host alike.
	hostError = lazyregexp.New(`CONNECTION_REFUSED|NAME_NOT_RESOLVED|ADDRESS_UNREACHABLE|CERT_|SSL_`)
	// droppedError matches what a small dev server does when it gets many requests at once.
	droppedError = lazyregexp.New(`CONNECTION_RESET|CONNECTION_CLOSED|EMPTY_RESPONSE`)
)

const notMissed = "no user would miss it"

// nounFor names a resource that a person would miss, or returns "".
func nounFor(event page.Event) string {
	if optionalFile.MatchString(pathOf(event.URL)) {
		return ""
	}
	switch event.Resource {
	case "Document":
		return "page"
	case "Fetch", "XHR", "EventSource":
		return "API call"
	case "WebSocket":
		return "socket"
	case "Frame", "Script", "Stylesheet", "Image", "Font", "Media":
		return strings.ToLower(event.Resource)
	}
	return ""
}

// isExpected reports whether a status is the server's normal way of saying no.
func isExpected(event page.Event) bool {
	return event.Kind == page.HTTPError && event.Status < http.StatusInternalServerError &&
		event.Status != http.StatusNotFound && event.Status != http.StatusGone
}

func httpError(step Step, event page.Event) journal.Finding {
	noun, where := nounFor(event), pathOf(event.URL)
	if event.ThirdParty {
		where, _, _ = strings.Cut(event.URL, "?")
	}
	finding := journal.Finding{
		Kind: "http", Severity: journal.Minor, Title: fmt.Sprintf("Missing %s: %s", noun, where),
		Evidence: fmt.Sprintf("%s %s answered %d %s", event.Method, event.URL, event.Status, http.StatusText(event.Status)),
		Symptom:  &journal.Symptom{Kind: journal.Answers, Method: event.Method, URL: event.URL, Status: event.Status},
	}
	switch expected := step.expects(event); {
	case noun == "":
		return step.excuse(event, notMissed)
	case isExpected(event):
		return step.excuse(event, "the status is a server's normal way of saying no")
	case expected != "":
		return step.excuse(event, expected)
	case event.Status >= http.StatusInternalServerError:
		finding.Severity, finding.Title = journal.Major, fmt.Sprintf("Server error %d: %s %s", event.Status, event.Method, where)
		if noun == "page" && step.First {
			finding.Severity = journal.Critical
		}
	case noun == "page" && step.First:
		finding.Severity, finding.Title = journal.Major, fmt.Sprintf("The start page answers %d: %s", event.Status, where)
	case step.wasTypedInto(event.URL), noun == "page" && !step.followedLink():
		return step.excuse(event, "its address was typed, or made from a field")
	case noun == "API call" && step.answered():
		return step.excuse(event, "the page answers it with a message")
	case event.ThirdParty:
		finding.Severity = journal.Info
	case noun == "page":
		finding.Severity, finding.Title = journal.Major, deadLinkLead+where
	case noun == "API call":
		finding.Title = fmt.Sprintf("API call answers %d: %s %s", event.Status, event.Method, where)
		if probe.MatchString(where) {
			finding.Severity = journal.Info
		}
	case noun == "script":
		finding.Severity = journal.Major
	}
	shape := endpointOf(event.URL)
	if noun == "page" && event.Status < http.StatusInternalServerError {
		shape = routeOf(event.URL)
	}
	finding.ID = journal.IDOf("http", event.Method, shape, strconv.Itoa(event.Status))
	return finding
}

// asPage treats a script's fetch of the link that was clicked, as Turbo and htmx do it, as the page's load.
func (s Step) asPage(event page.Event) page.Event {
	link := urlshape.Page(s.Operated.Href)
	if nounFor(event) == "API call" && event.Method == http.MethodGet && s.followedLink() && link == event.URL {
		event.Resource = "Document"
	}
	return event
}

// accountsFor reports whether a failed request is either no bug or a finding
// by itself, so that the errors which it causes add nothing.
func (s Step) accountsFor(event page.Event) bool {
	s.log = nil // the request has its own line there
	switch event.Kind {
	case page.HTTPError:
		return isExpected(event) || httpError(s, event).ID != ""
	case page.RequestFailed:
		return failedRequest(s, event).ID != ""
	default:
		return false
	}
}

// followedLink is false when the address was typed or made from a form's
// input, so that "not found" may well be the right answer.
func (s Step) followedLink() bool {
	return s.Action.Kind == page.Click && s.Operated.Type != "submit"
}

// answered reports whether the page may have told the user that what they asked for does not exist.
func (s Step) answered() bool {
	if len(s.Page.Notices) > 0 || s.has(func(e page.Event) bool { return e.Kind == page.Dialog }) {
		return true
	}
	if s.Loaded || s.Before == nil {
		return saysNotFound.MatchString(s.Page.Text)
	}
	// A message may also be on show already, from the try before, or lie beyond what was read.
	return s.Operated.Type == "submit" || s.Page.IsLong() ||
		slices.ContainsFunc(strings.Split(s.Page.Text, "\n"), func(line string) bool { return !strings.Contains(s.Before.Text, line) })
}

var saysNotFound = lazyregexp.New(`(?i)not found|no results|no such|does(n.t| not) exist|\bno \w+( \w+)? (yet|found)`)

var (
	fetchFailure  = lazyregexp.New(`(?i)failed to fetch|network ?error`)
	aboutLogin    = lazyregexp.New(`(?i)(sign|log)(ged|ed)? ?in|auth|session|token|permission|denied`)
	parseFailure  = lazyregexp.New(`is not valid JSON|end of JSON input|in JSON at|after JSON at`)
	undefinedName = lazyregexp.New(`([\w$]+) is not (?:defined|a function|a constructor)`)
)

// mentions reports whether a script's message is about the failed request.
func mentions(message string, request page.Event) bool {
	if path := pathOf(request.URL); len(path) > 1 && strings.Contains(message, path) {
		return true
	}
	if name := undefinedName.FindStringSubmatch(message); name != nil && nounFor(request) == "script" {
		library := strings.ToLower(strings.ReplaceAll(name[1], "$", "jquery"))
		return len(library) > 2 && strings.Contains(strings.ToLower(pathOf(request.URL)), library)
	}
	if nounFor(request) != "API call" {
		return false
	}
	if request.Status == 0 {
		return fetchFailure.MatchString(message)
	}
	if (request.Status == http.StatusUnauthorized || request.Status == http.StatusForbidden) && aboutLogin.MatchString(message) {
		return true
	}
	statusText := strings.ToLower(http.StatusText(request.Status))
	return parseFailure.MatchString(message) || strings.Contains(message, strconv.Itoa(request.Status)) ||
		statusText != "" && strings.Contains(strings.ToLower(message), statusText)
}

func pathOf(raw string) string {
	if u, err := url.Parse(raw); err == nil {
		return u.Path
	}
	return raw
}
