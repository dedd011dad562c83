package mcp

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/peruse/peruse/session/journal"
)

// tally counts a run's records as they come.
type tally struct{ steps, findings atomic.Int64 }

func (t *tally) add(record journal.Record) {
	if record.Step != nil {
		t.steps.Store(int64(record.Step.N))
	} else if record.Finding != nil {
		t.findings.Add(1)
	}
}

func (t *tally) String() string {
	return journal.Count(int(t.steps.Load()), "step") + ", " + journal.Count(int(t.findings.Load()), "finding") + " so far"
}

// showProgress tells a client that asked for it, each second until stop returns. It counts
// seconds, since progress must grow, and clients wait longer for a call that makes some.
func showProgress(ctx context.Context, request *sdk.CallToolRequest, limit time.Duration, done *tally) (stop func()) {
	var replied chan struct{}
	if j, isJob := ctx.Value(jobKey{}).(*job); isJob {
		j.done.Store(done)
		replied = j.replied
	}
	token := request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	stopped := make(chan struct{})
	var showing sync.WaitGroup
	showing.Go(func() {
		tick := time.NewTicker(time.Second)
		defer tick.Stop()
		for seconds := 0.0; ; seconds++ {
			progress := &sdk.ProgressNotificationParams{ProgressToken: token, Progress: seconds, Message: done.String()}
			if limit > 0 {
				progress.Total = max(limit.Seconds(), seconds)
			}
			_ = request.Session.NotifyProgress(ctx, progress) // a client that has gone cancels the call
			select {
			case <-tick.C:
			case <-replied: // its token has expired
				return
			case <-stopped:
				return
			}
		}
	})
	return func() {
		close(stopped)
		showing.Wait()
	}
}
