package check

import (
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func consoleCheck() *Check {
	return &Check{
		Kind: "console", Event: onEvent(page.ConsoleError, consoleError),
		Doc: "`console.error`. Minor; major if it logs a `TypeError` or `ReferenceError`, as an error boundary does; " +
			"info for a framework's warning or a complaint about speed.",
	}
}

// warning matches advice that frameworks print through console.error, and complaints about speed, which depend on the machine.
var warning = lazyregexp.New(`(?i)^\W*(warning|\w+ warn)\b|deprecat|unique "key" prop|^In HTML, |` +
	`cannot contain a nested|React does not recognize|non-boolean attribute|\btook [\d.]+ ?(ms|s)\b|^\W*slow\b`)

// caughtCrash matches a mistake in the code that an error boundary or a catch block has logged.
var caughtCrash = lazyregexp.New(`(ReferenceError|TypeError): .*(Cannot (read|` +
	`set|destructure)|is not (defined|a function|a constructor|iterable)).*`)

func consoleError(step Step, event page.Event, trace tracer) journal.Finding {
	switch {
	case event.Text == "":
		return step.excuse(event, "it has no message")
	case isAutomationError(event.Text):
		return step.excuse(event, byAutomation)
	case step.has(func(e page.Event) bool { return echoes(event.Text, e) }):
		return step.excuse(event, "folded into the exception or failed request that it repeats")
	}
	// Frameworks log one crash several times, each with words of their own around it.
	if crash := caughtCrash.FindString(event.Text); crash != "" {
		crash, _, _ = strings.Cut(crash, " The above error")
		return journal.Finding{
			ID: journal.IDOf("console", errorGist(crash)), Kind: "console", Severity: journal.Major,
			Title: consoleErrorLead + headline(crash), Evidence: withStack(event.Text, trace(event).stack),
			Symptom: &journal.Symptom{Kind: journal.Logs, Text: bareMessage(crash)},
		}
	}
	severity := journal.Minor
	if warning.MatchString(headline(event.Text)) {
		severity = journal.Info
	}
	return journal.Finding{
		ID: journal.IDOf("console", gist(event.Text)), Kind: "console", Severity: severity,
		Title: consoleErrorLead + headline(event.Text), Evidence: withStack(event.Text, trace(event).stack),
		Symptom: &journal.Symptom{Kind: journal.Logs, Text: bareMessage(event.Text)},
	}
}

// echoes reports whether a logged message only repeats another event, which is judged by itself.
func echoes(message string, other page.Event) bool {
	switch other.Kind {
	case page.Exception:
		thrown := strings.TrimPrefix(strings.TrimPrefix(headline(other.Text), "Uncaught "), "(in promise) ")
		return strings.Contains(message, thrown) || strings.HasPrefix(message, "The above error occurred")
	case page.HTTPError, page.RequestFailed:
		return mentions(message, other)
	default:
		return false
	}
}
