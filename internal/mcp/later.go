package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// usualReply comes before the minute after which many clients give up on a call.
const usualReply = 52 * time.Second

const (
	waitTool = "wait"
	// running is the status of a call that goes on after its reply.
	running = "running"
)

// job is a call of a tool, which may outlast its reply.
type job struct {
	tool   string
	cancel func()
	// replied is closed once the call has had a reply, and ended once result and err are set.
	replied, ended chan struct{}
	result         sdk.Result
	err            error
	// done is set if the tool counts its steps.
	done atomic.Pointer[tally]
}

type jobKey struct{}

// replyInTime answers each call of a tool within the limit. One that takes longer goes on, and wait gives its result.
func (s *server) replyInTime(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		call, isCall := request.(*sdk.CallToolRequest)
		if !isCall || call.Params == nil || call.Params.Name == waitTool {
			return next(ctx, method, request)
		}
		j := &job{tool: call.Params.Name, replied: make(chan struct{}), ended: make(chan struct{})}
		working, cancel := context.WithCancel(context.WithValue(context.WithoutCancel(ctx), jobKey{}, j))
		j.cancel = cancel
		s.visits.Go(func() {
			defer close(j.ended)
			defer cancel()
			j.result, j.err = next(working, method, request)
		})
		defer close(j.replied)
		if s.outwait(ctx, j) {
			return j.result, j.err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.tickets++
		s.jobs[s.tickets] = j
		return j.goesOn(s.tickets), nil
	}
}

// outwait reports whether the job has ended in time for a reply. A call that is cancelled ends it.
func (s *server) outwait(ctx context.Context, j *job) bool {
	defer context.AfterFunc(ctx, j.cancel)()
	select {
	case <-j.ended:
		return true
	case <-time.After(s.ReplyWithin):
		return false
	}
}

// goesOn has the form of a summary too, which some tools promise.
func (j *job) goesOn(ticket int) *sdk.CallToolResult {
	text := j.tool + " is still at work"
	if done := j.done.Load(); done != nil {
		text += " (" + done.String() + ")"
	}
	text += fmt.Sprintf(". Call wait with ticket %d for its result.", ticket)
	result := textResult(text)
	if slices.Contains([]string{"scan", "compare", "recheck", "verify", "run", "check", "close"}, j.tool) {
		result.StructuredContent = summary{Status: running, Summary: text, Findings: []listed{}, Caution: caution}
	}
	return result
}

func (s *server) wait(ctx context.Context, request *sdk.CallToolRequest, call waitCall) (*sdk.CallToolResult, any, error) {
	s.mu.Lock()
	j, tickets := s.jobs[call.Ticket], slices.Sorted(maps.Keys(s.jobs))
	s.mu.Unlock()
	if j == nil {
		return nil, nil, fmt.Errorf("no call waits under the ticket %d; those that do are %v, and report gives a run that has ended",
			call.Ticket, tickets)
	}
	if done := j.done.Load(); done != nil {
		defer showProgress(ctx, request, 0, done)()
	}
	if call.Stop {
		j.cancel()
	}
	if !s.outwait(ctx, j) {
		return j.goesOn(call.Ticket), nil, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.jobs, call.Ticket)
	result, _ := j.result.(*sdk.CallToolResult) // it is nil with an error
	return result, nil, j.err
}
