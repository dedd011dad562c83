package check

import (
	"regexp"
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/session/journal"
)

// warning matches advice that frameworks print through console.error.
var warning = regexp.MustCompile(`(?i)^\W*(warning|\w+ warn)\b|deprecat`)

func consoleError(step Step, event browser.Event) journal.Finding {
	if event.Text == "" || automationError.MatchString(event.Text) || step.has(func(e browser.Event) bool { return echoes(event.Text, e) }) {
		return journal.Finding{}
	}
	severity := journal.Minor
	if warning.MatchString(headline(event.Text)) {
		severity = journal.Info
	}
	return journal.Finding{
		ID: identify("console", gist(event.Text)), Kind: "console", Severity: severity,
		Title: "Console error: " + headline(event.Text), Evidence: withStack(event),
	}
}

// echoes reports whether a logged message only repeats another event, which is judged by itself.
func echoes(message string, other browser.Event) bool {
	switch other.Kind {
	case browser.Exception:
		thrown := strings.TrimPrefix(strings.TrimPrefix(headline(other.Text), "Uncaught "), "(in promise) ")
		return strings.Contains(message, thrown) || strings.HasPrefix(message, "The above error occurred")
	case browser.HTTPError, browser.RequestFailed:
		return mentions(message, other)
	default:
		return false
	}
}
