package check

import (
	"path"
	"regexp"
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/session/journal"
)

// automationError matches what fails only because nobody grants a permission
// and there is no GPU, camera or speaker, and what browsers raise for work that
// was cancelled.
var automationError = regexp.MustCompile(`(?i)NotAllowedError|AbortError|CanceledError|clipboard|WebGL|geolocation|getUserMedia|` +
	`Requested device not found|ResizeObserver loop|Transition was skipped|fullscreen|Permissions check failed`)

// codingError matches mistakes in the code, whatever words its names have.
var codingError = regexp.MustCompile(`ReferenceError|is not a (function|constructor)|Cannot (read|set) propert`)

func isAutomationError(message string) bool {
	return automationError.MatchString(message) && !codingError.MatchString(message)
}

func exception(step Step, event browser.Event) journal.Finding {
	if isAutomationError(event.Text) || step.has(func(e browser.Event) bool { return mentions(event.Text, e) && step.accountsFor(e) }) {
		return journal.Finding{}
	}
	return journal.Finding{
		ID: identify("exception", gist(event.Text), thrower(event)), Kind: "exception", Severity: journal.Major,
		Title: headline(event.Text), Evidence: withStack(event),
	}
}

var (
	scriptFile = regexp.MustCompile(`\.([cm]?[jt]sx?|vue|svelte)$`)
	position   = regexp.MustCompile(`:\d+:\d+\)?$`)
	buildHash  = regexp.MustCompile(`[.-]([\da-f]{8,}|[\w-]{8})$`)
)

// thrower names the function and file that threw. An inline script has no file
// of its own, since a template repeats it on many pages.
func thrower(event browser.Event) string {
	function, _, named := strings.Cut(strings.TrimPrefix(event.Stack, "at "), " (")
	if !named {
		function = ""
	}
	file, _, _ := strings.Cut(event.URL, "?")
	if !scriptFile.MatchString(file) {
		return function
	}
	name := scriptFile.ReplaceAllString(path.Base(file), "")
	if hash := buildHash.FindString(name); hash != strings.ToLower(hash) || strings.ContainsAny(hash, "0123456789") {
		name = strings.TrimSuffix(name, hash)
	}
	return function + " " + name
}

// siteOf is the exact place of a throw in a script file, or "".
func siteOf(event browser.Event) string {
	if file, _, _ := strings.Cut(event.URL, "?"); event.Kind != browser.Exception || !scriptFile.MatchString(file) {
		return ""
	}
	top, _, _ := strings.Cut(event.Stack, "\n")
	return position.FindString(top)
}

func withStack(event browser.Event) string {
	if event.Stack == "" {
		return event.Text
	}
	return event.Text + "\n    " + strings.ReplaceAll(event.Stack, "\n", "\n    ")
}
