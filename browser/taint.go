package browser

import (
	"net/url"
	"regexp"

	"github.com/go-rod/rod/lib/proto"
)

// damage is how much may go wrong in a page that lost a request through no
// fault of its own: the guard held it, or a third party could not be reached.
type damage int

const (
	intact damage = iota
	// breaksRequest explains only errors about the request itself.
	breaksRequest
	// breaksLibrary also explains errors about missing code.
	breaksLibrary
	breaksAnything
)

// taint is the worst damage that a tab's document has taken.
type taint struct {
	damage damage
	// action is the number of the action during which it was last hit.
	action int
}

var (
	// Nothing on a page waits for its telemetry.
	telemetry = regexp.MustCompile(`(?i)analytics|googletagmanager|doubleclick|googlesyndication|sentry|segment\.(io|com)|hotjar|mixpanel|` +
		`amplitude|posthog|plausible|matomo|clarity\.ms|datadoghq|nr-data|facebook\.net|cloudflareinsights|` +
		`/(collect|telemetry|beacon|rum|vitals|envelope|client-?(errors?|logs?)|__nextjs_original-stack-frames?)/?$`)
	requestError = regexp.MustCompile(`(?i)failed to (fetch|load)|network ?error|load failed|abort|ERR_NETWORK|loading (css )?chunk|status(code)?\W{0,3}0\b`)
	libraryError = regexp.MustCompile(`is not defined|is not a (function|constructor)|of undefined|requires? \w+|not (loaded|found)`)
)

func damageOfLosing(resource proto.NetworkResourceType, u *url.URL) damage {
	switch {
	case resource == proto.NetworkResourceTypeScript && !telemetry.MatchString(u.Host+u.Path):
		return breaksLibrary
	case isCall(resource) && !telemetry.MatchString(u.Host+u.Path):
		return breaksAnything
	}
	return breaksRequest
}

func isCall(resource proto.NetworkResourceType) bool {
	return resource == proto.NetworkResourceTypeFetch || resource == proto.NetworkResourceTypeXHR
}

// taintAll marks every tab, since they share workers, storage and openers.
func (c *Context) taintAll(harm damage) {
	for _, t := range c.tabs {
		if harm >= t.taint.damage {
			t.taint = taint{harm, c.actions}
		}
	}
}

// explains reports whether the event may be no more than a result of the damage.
func (t *tab) explains(event Event) bool {
	isScriptError := event.Kind == Exception || event.Kind == ConsoleError
	switch {
	case t.taint.damage == breaksAnything:
		return true
	case !isScriptError:
		return false
	case t.taint.damage == breaksLibrary && libraryError.MatchString(event.Text):
		return true
	}
	// Leaving a page cancels its requests.
	return (t.taint.damage != intact || !t.navigating.IsZero()) && requestError.MatchString(event.Text)
}
