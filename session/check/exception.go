package check

import (
	"path"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func exceptionCheck() *Check {
	return &Check{
		Kind: "exception", Event: onEvent(page.Exception, exception),
		Doc: "An uncaught exception or unhandled rejection, in a page, frame or worker. Major.",
	}
}

// automationError matches what fails only because nobody grants a permission
// and there is no GPU, camera or speaker, and what browsers raise for work that
// was cancelled.
var automationError = lazyregexp.New(`(?i)NotAllowedError|AbortError|CanceledError|clipboard|WebGL|geolocation|getUserMedia|` +
	`Requested device not found|ResizeObserver loop|Transition was skipped|fullscreen|Permissions check failed`)

// codingError matches mistakes in the code, whatever words its names have.
var codingError = lazyregexp.New(`ReferenceError|is not a (function|constructor)|Cannot (read|set) propert`)

const byAutomation = "it comes from cancelled work, or from having no user or device"

func isAutomationError(message string) bool {
	return automationError.MatchString(message) && !codingError.MatchString(message)
}

func exception(step Step, event page.Event, trace tracer) journal.Finding {
	switch {
	case isAutomationError(event.Text):
		return step.excuse(event, byAutomation)
	case step.has(func(e page.Event) bool { return mentions(event.Text, e) && step.accountsFor(e) }):
		return step.excuse(event, "folded into the failed request that it is about")
	}
	traced := trace(event)
	finding := journal.Finding{
		ID:   journal.IDOf("exception", errorGist(withoutValue(event.Text, traced.lead)), thrower(event, traced)),
		Kind: "exception", Severity: journal.Major,
		Title: headline(event.Text), Evidence: withStack(event.Text, traced.stack),
		Symptom: &journal.Symptom{Kind: journal.Throws, Text: bareMessage(event.Text)},
	}
	// A bundle's map leads to the id that the exception has on a dev server, which serves each file by itself.
	if id := journal.IDOf("exception", errorGist(withoutValue(traced.message, traced.lead)), traced.place); traced.place != "" && id != finding.ID {
		finding.ID, finding.BundleID = id, finding.ID
	}
	return finding
}

var (
	errorLead = lazyregexp.New(`^(Uncaught )?(\(in promise\) )?(\w*Error: )?`)
	// quotedCode matches the part of the engine's messages that quotes the script, with the words on either side.
	quotedCode = lazyregexp.New(`(Error: |access '|' of ')([^']+?)( is not (?:defined|a function|a constructor|iterable)|' before|' as it)`)
	identifier = lazyregexp.New(`[\w$]+`)
)

// bareMessage is the first line of an error's message, as a script that catches it sees it.
func bareMessage(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSuffix(errorLead.ReplaceAllString(line, ""), "…")
}

// errorGist is gist without the names that the next build may change.
func errorGist(message string) string {
	parts := quotedCode.FindStringSubmatch(message)
	if parts == nil {
		return gist(message)
	}
	code := identifier.ReplaceAllStringFunc(parts[2], func(name string) string {
		if isMinifiedName(name) && name != "$" {
			return "_"
		}
		return name
	})
	return gist(strings.Replace(message, parts[0], parts[1]+code+parts[3], 1))
}

// withoutValue cuts a message after its fixed lead, so that one throw is one
// finding whichever row it names. A reason after a colon stays, since a helper may pass on many.
func withoutValue(message, lead string) string {
	const longestValue = 2 // words
	before, rest, found := strings.Cut(headline(message), lead)
	if lead == "" || !found || strings.HasSuffix(strings.TrimSpace(lead), ":") && len(strings.Fields(rest)) > longestValue {
		return message
	}
	return before + lead
}

func isMinifiedName(name string) bool { return len(name) <= 2 }

var (
	scriptFile = lazyregexp.New(`\.([cm]?[jt]sx?|vue|svelte)$`)
	buildHash  = lazyregexp.New(`(^|[.-])([\da-f]{8,}|[\w-]{8})$`)
)

const anonymous = "<anonymous>"

// thrower names the place that threw: by function and file where people chose
// their names, and else by the code there. An inline script has no file of its
// own, since a template repeats it on many pages.
func thrower(event page.Event, traced trace) string {
	top, _, _ := strings.Cut(event.Stack, "\n")
	at, _ := parseFrame(top)
	if file, _, _ := strings.Cut(event.URL, "?"); !scriptFile.MatchString(file) {
		return at.function
	}
	isNamed := at.function != anonymous && !isMinifiedName(at.function) && !traced.minified
	switch {
	case !isNamed && traced.code != "":
		return traced.code
	case isMinifiedName(at.function):
		return " " + baseName(event.URL)
	}
	return at.function + " " + baseName(event.URL)
}

// baseName is a script's name without its extension and its build's hash.
func baseName(address string) string {
	file, _, _ := strings.Cut(address, "?")
	name := scriptFile.ReplaceAllString(path.Base(file), "")
	hash := buildHash.FindString(name)
	if hasDigit := strings.ContainsAny(hash, "0123456789"); hasDigit || hash != name && hash != strings.ToLower(hash) {
		name = strings.TrimSuffix(name, hash)
	}
	return name
}

func withStack(message, stack string) string {
	if stack == "" {
		return message
	}
	return message + "\n    " + strings.ReplaceAll(stack, "\n", "\n    ")
}
