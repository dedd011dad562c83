package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// echoWindow is how long repeats count as the first signal: timeout(1) and
// similar wrappers signal the process and then its whole group.
const echoWindow = 250 * time.Millisecond

// untilSignal returns a context that the first signal cancels, so that the run
// can save what it has. A second signal exits at once.
func untilSignal() (ctx context.Context, stop func()) {
	// Without a listener, a reader that closes our output would kill the run.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}

	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		var first time.Time
		for range signals {
			if first.IsZero() {
				first = time.Now()
				cancel()
			} else if time.Since(first) > echoWindow {
				os.Exit(int(exitCancelled))
			}
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		<-done
		cancel()
	}
}
