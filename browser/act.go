package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/peruse/peruse/page"
)

// Act carries out the action on the latest observation's page, waits for the
// page to settle, and reads back what it did, which may be "". An *ActionError
// leaves the context usable; any other error does not.
func (c *Context) Act(ctx context.Context, action Action) (string, error) {
	if err := c.account.awaitRefreshes(ctx); err != nil {
		return "", err
	}
	active, err := c.windows.currentTab(ctx)
	if err != nil {
		return "", err
	}
	c.view.screenshot = (pendingScreenshot{})
	if c.view.page == nil {
		c.view.page = &Page{Viewport: c.viewport}
	}
	isFirst := false
	c.locked(func() {
		c.actions++
		isFirst = !active.operated
		c.windows.opened = opened{}
		c.byAddress, c.turnedBack = action.Kind == Navigate || action.Kind == Reload || action.Kind == page.FailRead && action.Text != "", nil
		c.network.traffic.reads = nil
		c.gate.input, c.gate.actedOn, c.gate.lacks = describeAction(c.view.page, action, c.gate.input), active.top.url, nil
		if active.losses.isUnanswered {
			active.losses.damage |= breaksOutcome
		}
		active.operated = active.operated || !c.byAddress && action.Kind != Wait
		for asked, times := range active.requested {
			if times <= pollingAfter {
				delete(active.requested, asked)
			}
		}
	})

	a := &actor{Context: c, tab: active, exact: action.Exact}
	defer a.endDownloadTurn()
	if on := action.On.Locator; on != nil {
		a.meant, _ = c.view.page.Find(*on)
	}
	var result string
	if err = a.awaitHandler(ctx, action, isFirst); err == nil {
		result, err = a.perform(ctx, action)
	}
	if failure := new(ActionError); errors.As(err, &failure) && failure.passing {
		if err = a.findAgain(ctx); err == nil {
			result, err = a.perform(ctx, action)
		}
	}
	if errors.Is(err, errUnreadable) { // one odd control must not end the run
		err = &ActionError{Reason: err.Error()}
	}
	if err != nil && !isActionError(err) {
		// A page that left or froze under the action has still received it.
		if err = c.settler.recover(active, err); err != nil {
			return "", err
		}
	}
	if settling := c.settler.settle(ctx, a.frame); settling != nil {
		return "", settling
	}
	attached, choosing := a.answerChooser(ctx)
	if choosing != nil {
		return "", choosing
	}
	if loading := c.settler.awaitCode(ctx); loading != nil {
		return "", loading
	}
	downloaded, saving := c.files.saveDownloads(ctx)
	if saving != nil || downloaded && action.Kind == Navigate { // the address of a file leads to no page
		return "", saving
	}
	return cmp.Or(attached, result), err
}

var errStale = &ActionError{Reason: "it changed or went away before it could be used", passing: true}

// actor performs one action.
type actor struct {
	*Context
	tab *tab
	// frame is the one that the action's control is in, once that is known.
	frame *frame
	// file is what the action uploads, or nil for a sample.
	file *givenFile
	// exact is Action.Exact, and meant the control as it was when the action was chosen.
	exact bool
	meant Control
	// hasDownloadTurn is set once it has filled Browser.downloadTurn.
	hasDownloadTurn bool
}

// element is a control that an action is about to use.
type element struct {
	Control
	handle
}

func (a *actor) perform(ctx context.Context, action Action) (string, error) {
	a.locked(func() { a.gate.switchFailing(action) })
	if err := a.keepZone(ctx, action); err != nil {
		return "", err
	}
	switch action.Kind {
	case Click:
		return "", a.click(ctx, action.On, 1)
	case DoubleClick:
		return "", a.click(ctx, action.On, 2)
	case RightClick:
		return "", a.rightClick(ctx, action.On)
	case LongPress:
		return "", a.pressAndHold(ctx, action.On)
	case Wheel:
		return "", a.turnWheel(ctx, action.On, action.Text)
	case Hover:
		return "", a.click(ctx, action.On, 0)
	case Type:
		return a.typeText(ctx, action.On, action.Text)
	case Select:
		return a.choose(ctx, action.On, action.Text)
	case Check, Uncheck:
		return a.setChecked(ctx, action.On, action.Kind == Check)
	case Key:
		return "", a.pressKey(ctx, action.On, action.Text)
	case Scroll:
		return a.scroll(ctx, action.On, action.Text)
	case Drag:
		return "", a.drag(ctx, action)
	case Upload:
		return a.upload(ctx, action.On, action.Text)
	case Navigate:
		return "", a.navigate(ctx, action.Text)
	case Back:
		return "", a.back(ctx)
	case Forward:
		return "", a.forward(ctx)
	case Reload:
		return "", a.reload(ctx)
	case page.FailRead, page.DelayRead:
		return "", a.troubleReads(ctx, action)
	case page.Translate:
		return "", a.translate(ctx)
	case TurnBack:
		return "", a.turnBack(ctx, action)
	case SwitchTab:
		return "", a.switchTab(action.Text)
	case Wait:
		return "", a.wait(ctx)
	}
	return "", &ActionError{Reason: fmt.Sprintf("there is no action %q", action.Kind)}
}

// lookAgain observes the page once it has settled, in the middle of an action.
func (a *actor) lookAgain(ctx context.Context) (*Page, error) {
	if err := a.settler.settle(ctx, a.frame); err != nil {
		return nil, err
	}
	page, err := a.Observe(ctx)
	if err == nil {
		a.observer.unreported = page.Notices
	}
	return page, err
}

// find looks the target up, and refuses a control that must not or cannot be used.
func (a *actor) find(target Target) (element, error) {
	if target.Locator == nil {
		return element{}, &ActionError{Reason: "the action needs a control to act on"}
	}
	control, found := a.view.page.Find(*target.Locator)
	switch {
	case !found:
		return element{}, &ActionError{Reason: fmt.Sprintf("there is no %s on the page", target)}
	case control.Forbidden != "" && !a.gate.permit.Presses(forGuard(control)):
		return element{}, refusal(control.Locator, control.Forbidden)
	case control.Disabled:
		return element{}, &ActionError{Reason: "it is disabled"}
	}
	e := element{control, a.view.handles[control.ID-1]}
	a.frame = e.frame
	return e, nil
}

// edit is what the functions of probe_edit.js answer.
type edit struct {
	Value, Problem         string
	Checked, Typing, Stale bool
}

// editRequest is what they are asked.
type editRequest struct {
	Index     int        `json:"index"`
	Text      string     `json:"text,omitempty"`
	Option    int        `json:"option"`
	Direction string     `json:"direction,omitempty"`
	Press     bool       `json:"press,omitempty"`
	File      *givenFile `json:"file,omitempty"`
}

func (e element) edit(ctx context.Context, function string, request editRequest) (edit, error) {
	request.Index = e.Index
	done, err := run[edit](ctx, e.probe, function, request)
	if done.Stale {
		err = errStale
	} else if done.Problem != "" {
		err = &ActionError{Reason: done.Problem}
	}
	return done, err
}

// staleIfGone is for calls made before any input, when the action can still be tried again.
func staleIfGone(err error) error {
	if isGone(err) {
		return errStale
	}
	return err
}

// ActionError says why an action was not carried out. The page is still
// usable, so a planner can choose something else.
type ActionError struct {
	Reason string
	// Refused is set when the guard forbade the action.
	Refused bool
	// passing is set when the page moved under the action, so that another try may work.
	passing bool
}

func (e *ActionError) Error() string { return e.Reason }

func isActionError(err error) bool {
	var failure *ActionError
	return errors.As(err, &failure)
}
