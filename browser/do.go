package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/page"
)

// Do guards an action, carries it out, waits for the page to settle, and observes it. All that
// acts on a page does so through this. An action that cannot be done gives a Failed step and no error.
func (c *Context) Do(ctx context.Context, action Action) (page.Step, error) {
	return c.do(ctx, action, c.Observe)
}

// DoAndPicture is Do for a step that is sure to be pictured, which it begins while it observes.
func (c *Context) DoAndPicture(ctx context.Context, action Action) (page.Step, error) {
	return c.do(ctx, action, c.camera.observeAndBeginScreenshot)
}

func (c *Context) do(ctx context.Context, action Action, observe func(context.Context) (*Page, error)) (page.Step, error) {
	step := page.Step{Action: action, Before: c.Page()}
	var err error
	began := time.Now()
	step.Result, err = c.Act(ctx, action)
	step.Waited = time.Since(began)
	if refusal, refused := errors.AsType[*ActionError](err); refused {
		step.Result, step.Failed = refusal.Reason, true
	} else if err != nil {
		return step, err
	}
	if step.Page, err = observe(ctx); err != nil {
		return step, err
	}
	step.Events = c.Events()
	c.locked(func() { step.Reads = slices.Clone(c.network.traffic.reads) })
	step.Reads = redact.Value(c.redactor, step.Reads)
	return step, nil
}

// Page is the latest observation, or a blank page before the first.
func (c *Context) Page() *Page { return c.latest }
