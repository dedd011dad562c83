package llm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	// longestPause is the most that a server may ask peruse to wait, and the time allowed for a cold start.
	longestPause = 2 * time.Minute
	// shortestPoll keeps a zero cool-down from flooding a server that is starting.
	shortestPoll = 100 * time.Millisecond
)

// pauses is the retry policy. It decides from the last failure.
type pauses struct {
	cooldown time.Duration
	allowed  int
	last     error
	retries  int
	starting time.Duration
}

// Reset implements [backoff.BackOff]. A policy serves one call, so there is nothing to reset.
func (*pauses) Reset() {}

// NextBackOff implements [backoff.BackOff].
func (p *pauses) NextBackOff() time.Duration {
	asked := asProblem(p.last).retryAfter
	switch {
	case asked > longestPause:
		return backoff.Stop
	case errors.Is(p.last, errColdStart) && p.starting < longestPause:
		// Waiting for a start uses up no retries.
		pause := max(asked, p.cooldown, shortestPoll)
		p.starting += pause
		return pause
	case (errors.Is(p.last, errTransient) || errors.Is(p.last, errUnreachable)) && p.retries < p.allowed:
		const mostDoublings = 4
		pause := max(asked, p.cooldown<<min(p.retries, mostDoublings))
		p.retries++
		return pause
	}
	return backoff.Stop
}

type noticeKey struct{}

// WithRetryNotice returns a context whose calls to a model tell notice of each
// pause before it starts. It goes by context because sessions share a Client.
func WithRetryNotice(ctx context.Context, notice func(cause error, pause time.Duration)) context.Context {
	return context.WithValue(ctx, noticeKey{}, notice)
}

// retry repeats attempt while the server starts, and up to retries times after other passing failures.
func retry[T any](ctx context.Context, cfg Config, retries int, attempt func() (T, error)) (T, error) {
	notify, _ := ctx.Value(noticeKey{}).(func(error, time.Duration))
	policy := &pauses{cooldown: cfg.Cooldown, allowed: retries}
	result, err := backoff.Retry(ctx, func() (T, error) {
		result, err := attempt()
		policy.last = err
		return result, err
	}, backoff.WithBackOff(policy), backoff.WithMaxElapsedTime(0), backoff.WithNotify(notify))
	if p, ok := errors.AsType[*problem](err); ok && p.retryAfter > longestPause {
		p.fix = fmt.Sprintf("it asks for a pause of %s, so try again after that", p.retryAfter.Round(time.Second))
	}
	return result, err
}
