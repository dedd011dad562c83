package browser

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/redact"
)

// Limits on what one step keeps of a noisy page.
const (
	maxEventsOfAKind = 100
	maxMessage       = 2000
	maxStackFrames   = 8
)

// recorded is an event that has not been collected yet.
type recorded struct {
	Event
	// exception lets a rejection that is handled late be taken back.
	exception int
	thrower   *target
	// document was the top one at the time.
	document proto.NetworkLoaderID
	// asked is the tab's taint when the request that failed was sent. Nothing later can have caused that.
	asked *losses
	// afterStandIn is set if the page had got one.
	afterStandIn bool
}

// Events returns what has happened since the last call, without repeats.
func (c *Context) Events() []Event {
	c.browser.root.conn.flush()
	var events []Event
	c.locked(func() {
		c.gate.weighStandIns()
		for _, r := range c.events {
			events = append(events, r.Event)
		}
		c.events, events = nil, c.turnedBack.withoutCutOff(events)
	})
	return redact.Value(c.redactor, events)
}

func (c *Context) record(from *tab, event Event) { c.keep(from, recorded{Event: event}) }

func (c *Context) keep(from *tab, r recorded) {
	if from == nil || !from.used {
		from = cmp.Or(c.windows.active, from)
	}
	if from != nil {
		r.Page, r.document = from.top.url, from.top.document
		r.afterStandIn = slices.ContainsFunc(c.gate.held, (*heldCall).gotStandIn)
		c.gate.excuse(&r.Event, from, *cmp.Or(r.asked, &from.losses))
	}
	r.Text, r.URL = shorten(r.Text), shorten(r.URL)
	alike := 0
	for _, earlier := range c.events {
		if earlier.Event == r.Event {
			return
		}
		if earlier.Kind == r.Kind {
			alike++
		}
	}
	if alike < maxEventsOfAKind {
		c.events = append(c.events, r)
	}
}

func shorten(text string) string {
	if len(text) <= maxMessage {
		return text
	}
	return strings.ToValidUTF8(text[:maxMessage], "") + "…"
}

func (t *target) exceptionThrown(event *proto.RuntimeExceptionThrown) {
	details := event.ExceptionDetails
	if t.worlds[details.ExecutionContextID].isOutside() || isFromDevTools(details.StackTrace) {
		return
	}
	thrown := Event{Kind: Exception, Text: exceptionText(details)}
	thrown.Stack, thrown.URL = stackOf(details.StackTrace)
	if thrown.Stack == "" && details.URL != "" && details.URL != scriptURL {
		thrown.Stack, thrown.URL = fmt.Sprintf("at %s:%d:%d", details.URL, details.LineNumber+1, details.ColumnNumber+1), details.URL
	}
	t.context.gate.lastThrown = thrown.Text
	t.context.keep(t.tab, recorded{Event: thrown, exception: details.ExceptionID, thrower: t})
}

func (t *target) exceptionRevoked(event *proto.RuntimeExceptionRevoked) {
	t.context.events = slices.DeleteFunc(t.context.events, func(r recorded) bool {
		return r.thrower == t && r.exception == event.ExceptionID
	})
}

// exceptionText reads as the console does: "Uncaught (in promise) TypeError: …".
func exceptionText(details *proto.RuntimeExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	lead := "Uncaught "
	if strings.HasPrefix(details.Text, "Uncaught (in promise)") {
		lead += "(in promise) "
	}
	return lead + valueText(details.Exception)
}

func (t *target) consoleCalled(event *proto.RuntimeConsoleAPICalled) {
	t.context.network.watch.logged(event)
	isError := event.Type == proto.RuntimeConsoleAPICalledTypeError || event.Type == proto.RuntimeConsoleAPICalledTypeAssert
	if !isError || t.worlds[event.ExecutionContextID].isOutside() {
		return
	}
	logged := Event{Kind: ConsoleError, Text: consoleText(event.Args)}
	if devClientMessage.MatchString(logged.Text) {
		return
	}
	logged.Stack, logged.URL = stackOf(event.StackTrace)
	logged.Stack = strings.TrimSpace(stackOfError(event.Args) + "\n" + logged.Stack)
	t.context.record(t.tab, logged)
}

// stackOfError says where a logged error was thrown, which is seldom where it is logged.
func stackOfError(args []*proto.RuntimeRemoteObject) string {
	var lines []string
	for _, value := range args {
		for line := range strings.SplitSeq(value.Description, "\n") {
			if value.Subtype == proto.RuntimeRemoteObjectSubtypeError && strings.HasPrefix(line, "    at ") && !strings.Contains(line, scriptURL) {
				lines = append(lines, shorten(strings.TrimSpace(line)))
			}
		}
	}
	return strings.Join(lines[:min(len(lines), maxStackFrames/2)], "\n")
}

var formatSpecifier = regexp.MustCompile(`%[sdifoOc]`)

func consoleText(args []*proto.RuntimeRemoteObject) string {
	if len(args) == 0 {
		return ""
	}
	rest := args[1:]
	parts := []string{formatSpecifier.ReplaceAllStringFunc(valueText(args[0]), func(specifier string) string {
		if len(rest) == 0 {
			return specifier
		}
		value := rest[0]
		rest = rest[1:]
		if specifier == "%c" {
			return ""
		}
		return valueText(value)
	})}
	for _, value := range rest {
		parts = append(parts, valueText(value))
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

func valueText(value *proto.RuntimeRemoteObject) string {
	switch {
	case value.Subtype == proto.RuntimeRemoteObjectSubtypeError:
		message, _, _ := strings.Cut(value.Description, "\n    at ")
		return message
	case value.Preview != nil && value.Subtype == "":
		fields := make([]string, len(value.Preview.Properties))
		for i, field := range value.Preview.Properties {
			fields[i] = field.Name + ": " + field.Value
		}
		return strings.TrimPrefix(value.Description+" {", "Object ") + strings.Join(fields, ", ") + "}"
	case value.Description != "":
		return value.Description
	case value.Type == proto.RuntimeRemoteObjectTypeString:
		return value.Value.Str()
	case value.Type == proto.RuntimeRemoteObjectTypeUndefined:
		return "undefined"
	}
	return value.Value.JSON("", "")
}

// stackOf also returns the URL of the script at the top.
func stackOf(trace *proto.RuntimeStackTrace) (stack, script string) {
	if trace == nil {
		return "", ""
	}
	var lines []string
	for _, f := range trace.CallFrames {
		if f.URL == scriptURL || len(lines) == maxStackFrames {
			continue
		}
		script = cmp.Or(script, f.URL)
		lines = append(lines, fmt.Sprintf("at %s (%s:%d:%d)",
			cmp.Or(f.FunctionName, "<anonymous>"), shorten(f.URL), f.LineNumber+1, f.ColumnNumber+1))
	}
	return strings.Join(lines, "\n"), script
}

// dialogOpening answers at once, since an open dialog blocks every command. A
// confirmation usually guards a change, so it is accepted only if changes are allowed.
func (t *target) dialogOpening(event *proto.PageJavascriptDialogOpening) {
	c := t.context
	answer := proto.PageHandleJavaScriptDialog{Accept: true, PromptText: cmp.Or(event.DefaultPrompt, "Sample")}
	switch event.Type {
	case proto.PageDialogTypeConfirm:
		answer.Accept = c.guard.AllowsWrites() && c.guard.Forbids(guard.Control{Label: event.Message}) == "" ||
			c.gate.permit.Presses(guard.Control{Label: event.Message})
	case proto.PageDialogTypePrompt:
		answer.Accept = c.guard.Forbids(guard.Control{Label: event.Message}) == ""
	default:
	}
	t.send(answer)
	if event.Type == proto.PageDialogTypeBeforeunload {
		return
	}
	outcome := "dismissed"
	if answer.Accept {
		outcome = "accepted"
	}
	c.record(t.tab, Event{Kind: Dialog, Text: fmt.Sprintf("%s %q, %s", event.Type, event.Message, outcome)})
	c.windows.countDialog(t.tab)
}
