package browser

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/peruse/peruse/internal/redact"
)

//go:embed script/*.js
var scriptFiles embed.FS

const (
	probeWorld    = "peruse"
	socketBinding = "__peruseAsk"
	answerBinding = "__peruseTell"
	// scriptURL names our scripts, so that their frames can be left out of stacks.
	scriptURL = "peruse://script"
)

var (
	// A popup's first page takes over the window of the blank one before it, hooks included.
	pageScript = sync.OnceValue(func() string {
		return pageBundle(`if ("__peruseVerdict" in window) return; guardSockets(); watchStandIns(); watchWaiting(); ` +
			`throttleConsole(); watchBlobs(); watchWork(); watchListeners(); watchEffects(); watchQueries(); watchFocusHandlers()`)
	})
	workerScript = sync.OnceValue(func() string { return pageBundle("guardSockets(); watchStandIns(); throttleConsole()") })
	probeScript  = sync.OnceValue(func() string { return bundle("script/probe_*.js", "exportProbe()") })
)

// keptGlobals are those that the page scripts use once the page has begun to run; see page_builtins.js.
const keptGlobals = "Array,ArrayBuffer,Blob,Boolean,CustomEvent,Element,HTMLElement,HTMLScriptElement,Map,Math,Node,Number,Object,Promise,Proxy,Reflect," +
	"Set,String,URL,Uint8Array,WeakMap,WeakSet,WritableStream,dispatchEvent,globalThis,origin"

func pageBundle(main string) string {
	return bundleAfter(fmt.Sprintf(`const {%s} = keepBuiltIns(this, %[1]q.split(","));`, keptGlobals), "script/page_*.js", main)
}

// bundle joins script files in one function, so that they declare no globals.
func bundle(pattern, main string) string { return bundleAfter("", pattern, main) }

func bundleAfter(prelude, pattern, main string) string {
	var source strings.Builder
	source.WriteString(prelude)
	names, _ := fs.Glob(scriptFiles, pattern) // embedded files cannot fail to read
	for _, name := range names {
		text, _ := scriptFiles.ReadFile(name)
		writeBare(&source, string(text))
	}
	return fmt.Sprintf("(() => {\"use strict\";\n%s\n%s})()\n//# sourceURL=%s", source.String(), main, scriptURL)
}

// writeBare leaves out what only readers and tsc need: imports, exports, indentation and lines of comment.
// Each new tab is sent the scripts, and that is a third of them.
func writeBare(source *strings.Builder, script string) {
	skipsUntil := ""
	for line := range strings.Lines(script) {
		line = strings.TrimSpace(line)
		switch {
		case skipsUntil != "", strings.HasPrefix(line, "//"):
		case strings.HasPrefix(line, "import {"):
			skipsUntil = ";"
		case strings.HasPrefix(line, "/*") && !strings.Contains(strings.TrimSuffix(line, "*/"), "*/"):
			skipsUntil = "*/"
		case line != "":
			source.WriteString(strings.TrimPrefix(line, "export ") + "\n")
		}
		if strings.HasSuffix(line, skipsUntil) {
			skipsUntil = ""
		}
	}
}

// probe reaches one JavaScript world of one document. It is zero while there is none.
type probe struct {
	target *target
	world  proto.RuntimeExecutionContextID
}

// hangTimeout is how long a page may keep its thread before it counts as hung.
const hangTimeout = 15 * time.Second

var (
	errHung       = errors.New("the page does not answer")
	errUnreadable = errors.New("cannot read the page")
)

// IsUnreadable reports whether an error is that of a page which is there and cannot be read. The context stays usable.
func IsUnreadable(err error) bool { return errors.Is(err, errUnreadable) }

// ScriptError is the failure of one of peruse's own scripts in a page that is still there.
type ScriptError struct {
	// Page is the address of the top document.
	Page              string
	Function, Message string
}

func (e *ScriptError) Error() string {
	return fmt.Sprintf("%s: peruse's script %s failed (%s)", errUnreadable, e.Function, e.Message)
}

func (e *ScriptError) Unwrap() error { return errUnreadable }

// IsGone reports whether an error only says that the page, its tab or the browser went away during the call.
func IsGone(err error) bool { return isGone(err) || errors.Is(err, ErrClosed) }

func (p probe) failure(function, message string) error {
	c := p.target.context
	message, _, _ = strings.Cut(c.redactor.Text(message), "\n")
	failure := &ScriptError{Function: function, Message: shorten(message)}
	if tab := p.target.tab; tab != nil {
		c.locked(func() { failure.Page = c.redactor.Text(withoutCredentials(tab.top.url)) })
	}
	c.log.Debug("script failed", "function", function, "page", failure.Page, "error", failure.Message)
	return failure
}

// run calls a function of probe_api.js with JSON arguments.
func run[Result, Argument any](ctx context.Context, p probe, function string, argument Argument) (Result, error) {
	return runOn[Result](ctx, p, function, "", argument)
}

// runOn is run with a page object, if one is given, as the first argument.
func runOn[Result, Argument any](ctx context.Context, p probe, function string,
	object proto.RuntimeRemoteObjectID, argument Argument) (Result, error) {
	var result Result
	if p.target == nil {
		return result, errGone
	}
	encoded, err := json.Marshal(argument)
	if err != nil {
		return result, err
	}
	request := callFunction{World: p.world, AwaitPromise: true, ReturnByValue: true}
	// One string crosses the protocol several times faster than a tree of values.
	// An Error would come back as an object, and not as its message.
	request.Function = "async (...given) => { try { return JSON.stringify(await __peruse." +
		function + "(...given) ?? null) } catch (error) { throw String(error) } }"
	if object != "" {
		request.Arguments = append(request.Arguments, callArgument{Object: object})
	}
	request.Arguments = append(request.Arguments, callArgument{Value: encoded})

	reply, err := askPage[callResult](ctx, p.target, request)
	switch {
	case err != nil:
		return result, err
	case reply.Exception != nil:
		return result, p.failure(function, strings.TrimPrefix(exceptionText(reply.Exception), "Uncaught (in promise) "))
	}
	if err = json.Unmarshal([]byte(reply.Result.Value), &result); err != nil {
		err = p.failure(function, err.Error())
	}
	// All that is read from a page passes here, so nothing later has a secret to cut, fold or leak.
	return redact.Value(p.target.context.redactor, result), err
}

// callFunction is Runtime.callFunctionOn with arguments that are JSON already.
type callFunction struct {
	Function      string                          `json:"functionDeclaration"`
	World         proto.RuntimeExecutionContextID `json:"executionContextId"`
	Arguments     []callArgument                  `json:"arguments"`
	AwaitPromise  bool                            `json:"awaitPromise"`
	ReturnByValue bool                            `json:"returnByValue"`
}

func (callFunction) ProtoReq() string { return "Runtime.callFunctionOn" }

type callArgument struct {
	Value  json.RawMessage             `json:"value,omitempty"`
	Object proto.RuntimeRemoteObjectID `json:"objectId,omitempty"`
}

type callResult struct {
	Result struct {
		Value string `json:"value"`
	} `json:"result"`
	Exception *proto.RuntimeExceptionDetails `json:"exceptionDetails"`
}

// askPage is call for a command that the page's own thread must answer.
func askPage[Result any](ctx context.Context, t *target, request proto.Request) (Result, error) {
	ctx, cancel := t.patience(ctx)
	defer cancel()
	return call[Result](ctx, t.endpoint, request)
}

// doPatiently is do for commands that the page's own thread must answer.
func (t *target) doPatiently(ctx context.Context, requests ...proto.Request) error {
	ctx, cancel := t.patience(ctx)
	defer cancel()
	return t.do(ctx, requests...)
}

// patience returns a context that ends with errHung after hangTimeout, and with
// errGone when the target closes.
func (t *target) patience(ctx context.Context) (context.Context, func()) {
	ctx, stopTimer := context.WithTimeoutCause(ctx, hangTimeout, errHung)
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		select {
		case <-t.detached:
			cancel(errGone)
		case <-ctx.Done():
		}
	}()
	return ctx, stopTimer
}
