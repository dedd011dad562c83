package browser

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/peruse/peruse/internal/guard"
)

// network follows a context's requests.
type network struct {
	part
	requests map[proto.NetworkRequestID]*request
	answers  []Answer
	// longPolls holds the URLs that have not answered in time before.
	longPolls map[string]bool
	// stalled holds the URLs of code that has been given up on before.
	stalled map[string]bool
	traffic traffic
	watch   watch
	// lostStyles is set once a stylesheet could not be fetched, and lostLooks if it held more than fonts.
	lostStyles, lostLooks bool
	// failedDownload is the URL of one whose failure has just been recorded.
	failedDownload string
}

const (
	// requestPatience is how long settling waits for one request.
	requestPatience = 3 * time.Second
	// callPatience is longer, for the app's own API. A URL that outlasts it is a long poll.
	callPatience = 8 * time.Second
	// bodyPatience is how long it waits for a body once the headers are in; streams never end.
	bodyPatience = 300 * time.Millisecond
	// pollingAfter is how often a URL is asked for, with no action between, before it is background noise.
	pollingAfter = 3
)

// request is one that a page has sent and that has not ended.
type request struct {
	target   *target
	frame    *frame
	document proto.NetworkLoaderID
	method   string
	url      *url.URL
	resource proto.NetworkResourceType
	// until is when settling stops waiting for it.
	until time.Time
	began time.Time
	// answered is set once its status is known.
	answered bool
	// taint is that of its tab when it was sent, or nil for a worker's.
	sent   time.Time
	losses *losses
}

func (r *request) isNavigation() bool {
	return r.resource == proto.NetworkResourceTypeDocument && r.frame.isTop()
}

func (r *request) postpone(delay time.Duration) {
	r.until = r.until.Add(delay)
	if r.isNavigation() {
		r.frame.tab.navigating = time.Now()
	}
}

func (r *request) event(kind EventKind) Event {
	resource := string(r.resource)
	if r.resource == proto.NetworkResourceTypeDocument && !r.frame.isTop() {
		resource = "Frame"
	}
	return Event{Kind: kind, Method: r.method, URL: r.url.String(), Resource: resource}
}

// These are the parts of the Network events that matter; the whole ones are slow to decode.
type (
	requestStart struct {
		RequestID proto.NetworkRequestID
		LoaderID  proto.NetworkLoaderID
		FrameID   proto.PageFrameID
		Type      proto.NetworkResourceType
		Request   struct{ URL, Method string }

		RedirectResponse struct{ Status int }
	}
	responseStart struct {
		RequestID proto.NetworkRequestID
		Response  struct {
			Timing     serverTiming
			Status     int
			StatusText string
			MimeType   string
			Headers    struct {
				RetryAfter string `json:"retry-after"`
			}
		}
	}
)

func (t *target) requestStarted(event *requestStart) {
	c := t.context
	u, err := parseSentURL(event.Request.URL)
	if err != nil || !strings.HasPrefix(u.Scheme, "http") || event.Type != proto.NetworkResourceTypeDocument && guard.IsDevTool(u) {
		return
	}
	u.User = nil
	r := &request{target: t, frame: t.frame(event.FrameID), document: event.LoaderID,
		method: event.Request.Method, url: u, resource: event.Type, sent: time.Now()}
	c.network.keepAnswer(c.network.requests[event.RequestID], event.RedirectResponse.Status)
	c.network.requests[event.RequestID] = r
	if isCall(r.resource) && c.guard.Owns(u) {
		c.gate.noteReadingBack()
	}
	if t.tab != nil {
		r.losses = new(t.tab.losses)
	}
	if r.isNavigation() {
		r.frame.tab.navigating, c.settler.expected = time.Now(), time.Time{}
		c.settler.activity++
	} else if c.network.isWorthAwaiting(r) && event.RequestID != c.gate.mishap.delayed {
		r.began, r.until = time.Now(), time.Now().Add(requestPatience)
		if isCall(r.resource) && c.guard.Owns(u) {
			r.until = r.began.Add(callPatience)
		}
		c.settler.activity++
	}
	c.network.noteRequest(r)
}

func (n *network) isWorthAwaiting(r *request) bool {
	if r.frame.isOutside() {
		return false
	}
	switch r.resource {
	case proto.NetworkResourceTypeFetch, proto.NetworkResourceTypeXHR:
		if isTelemetry(r.url) && r.method != http.MethodGet || n.longPolls[withoutQuery(r.url)] {
			return false
		}
	case proto.NetworkResourceTypeScript, proto.NetworkResourceTypeStylesheet:
		return true
	case proto.NetworkResourceTypeDocument, proto.NetworkResourceTypeImage, proto.NetworkResourceTypeFont:
		if !n.guard.Owns(r.url) {
			return false
		}
	default:
		return false
	}
	if r.target.tab == nil {
		return true
	}
	requested := r.target.tab.requested
	requested[withoutQuery(r.url)]++
	return requested[withoutQuery(r.url)] <= pollingAfter
}

func (t *target) responseReceived(event *responseStart) {
	c := t.context
	c.gate.heardOfHeld(event.RequestID)
	r, status := c.network.requests[event.RequestID], event.Response.Status
	if r == nil {
		return
	}
	r.answered = true
	c.network.noteAnswer(r, event)
	c.network.keepAnswer(r, status)
	if r.isRouteData() {
		r.until = time.Now().Add(callPatience) // the page comes as a stream
	} else if soon := time.Now().Add(bodyPatience); soon.Before(r.until) && r.resource != proto.NetworkResourceTypeScript {
		r.until = soon
	}
	if r.isNavigation() {
		r.frame.tab.nextStatus = status
	}
	if status >= http.StatusBadRequest && !c.guard.Owns(r.url) {
		c.network.noteLostStyles(r)
	}
	if status < http.StatusBadRequest || r.frame.isOutside() && !r.isNavigation() {
		return
	}
	if isOutdatedModule(r, status, event.Response.StatusText) {
		c.outdated(t.tab)
		return
	}
	failure := r.event(HTTPError)
	failure.Status, failure.ThirdParty = status, !c.guard.Owns(r.url)
	// A third party's refusal may be a proxy's or a firewall's, and 429 is our own doing.
	failure.Induced = status == http.StatusTooManyRequests || failure.ThirdParty && status != http.StatusNotFound || c.gate.wasHeldInWorker(r)
	if !failure.Induced && !failure.ThirdParty && c.gate.wasRefusedForHeld(r, status) {
		failure.Induced, failure.Unjudged = true, true
	}
	c.keep(t.tab, recorded{Event: failure, asked: r.losses})
	if status == http.StatusTooManyRequests && !failure.ThirdParty {
		c.guard.BackOff(event.Response.Headers.RetryAfter)
		c.gate.damageAll(breaksAnything)
	} else if failure.Induced && !failure.Unjudged {
		c.gate.damageAll(c.gate.damageOfLosing(r.resource, r.url))
	}
}

func (t *target) requestFinished(event *proto.NetworkLoadingFinished) {
	delete(t.context.network.requests, event.RequestID)
}

func (t *target) requestFailed(event *proto.NetworkLoadingFailed) {
	c := t.context
	c.gate.heardOfHeld(event.RequestID)
	r := c.network.requests[event.RequestID]
	if r == nil {
		return
	}
	t.reportRefusedStylesheet(event.RequestID, r)
	delete(c.network.requests, event.RequestID)
	if event.Canceled || event.ErrorText == "net::ERR_ABORTED" {
		return
	}
	c.network.noteLostStyles(r)
	if r.answered || r.frame.isOutside() && !r.isNavigation() {
		return
	}
	failure := r.event(RequestFailed)
	failure.Text, failure.ThirdParty = event.ErrorText, !c.guard.Owns(r.url)
	switch {
	case event.CorsErrorStatus != nil:
		failure.Text = "blocked by CORS: " + string(event.CorsErrorStatus.CorsError)
	case event.BlockedReason != "":
		failure.Text = "blocked by the browser: " + string(event.BlockedReason)
	}
	// Whether a third party can be reached depends on the machine, not on the app. And a
	// person is asked whether a public page may reach the local network.
	wouldAsk := strings.Contains(failure.Text, "LocalNetworkAccessPermissionDenied")
	failure.Induced = failure.ThirdParty || wouldAsk || c.gate.wasHeldInWorker(r)
	c.keep(t.tab, recorded{Event: failure, asked: r.losses})
	if failure.Induced {
		c.gate.damageAll(c.gate.damageOfLosing(r.resource, r.url))
	}
}

func (n *network) forgetRequests(ended func(*request) bool) {
	maps.DeleteFunc(n.requests, func(_ proto.NetworkRequestID, r *request) bool { return ended(r) })
}
