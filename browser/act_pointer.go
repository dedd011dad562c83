package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-rod/rod/lib/proto"
	"github.com/peruse/peruse/page"
)

// aim brings the control into view and returns a point at which a click reaches it.
func (a *actor) aim(ctx context.Context, e element, press bool) (Point, error) {
	aimed, err := run[struct {
		Point
		Problem          string
		Stale, Downloads bool
	}](ctx, e.probe, "aim", editRequest{Index: e.Index, Press: press})
	switch {
	case err != nil:
		return Point{}, staleIfGone(err)
	case aimed.Stale:
		return Point{}, errStale
	case aimed.Problem != "":
		return Point{}, &ActionError{Reason: aimed.Problem}
	}
	if press && aimed.Downloads && !a.hasDownloadTurn {
		if err := a.awaitDownloadTurn(ctx); err != nil {
			return Point{}, err
		}
		return a.aim(ctx, e, press) // the page may have moved meanwhile
	}
	if press && aimed.Downloads {
		a.locked(a.settler.expectWork) // nothing announces its request
	}
	place, err := a.observer.placeOf(ctx, e.frame, &aimed.Point)
	return Point{X: aimed.X + place.X, Y: aimed.Y + place.Y}, staleIfGone(err)
}

// pointAt resolves either kind of target.
func (a *actor) pointAt(ctx context.Context, target Target, press bool) (Point, element, error) {
	if target.Locator == nil && target.Point != nil {
		return *target.Point, element{}, refusePoint(a.view.page, *target.Point)
	}
	e, err := a.find(target)
	if err != nil {
		return Point{}, e, err
	}
	at, err := a.aim(ctx, e, press)
	return at, e, err
}

// click moves the pointer to the target and clicks so many times.
func (a *actor) click(ctx context.Context, target Target, clicks int) error {
	if a.emulation.Input == Keyboard {
		return a.pressWithKeyboard(ctx, target, clicks)
	}
	at, e, err := a.pointAt(ctx, target, clicks > 0)
	if failure := new(ActionError); errors.As(err, &failure) && !failure.passing && e.ID != 0 && e.InPicker == "" && !e.Focused {
		// What covers it may be the picker of the field before.
		left, leaving := a.leavePicker(ctx)
		if leaving != nil {
			return leaving
		}
		if left {
			if err = a.settler.settle(ctx, a.frame); err == nil {
				at, err = a.aim(ctx, e, clicks > 0)
			}
		}
	}
	if err != nil {
		return err
	}
	if e.Role == RoleMedia && clicks == 1 && a.emulation.Input != Touch {
		return a.pressKey(ctx, target, "Space") // where its play button lies is the browser's secret
	}
	events := []proto.Request{mouse(proto.InputDispatchMouseEventTypeMouseMoved, at, false, 0)}
	for count := 1; count <= clicks; count++ {
		events = append(events,
			mouse(proto.InputDispatchMouseEventTypeMousePressed, at, true, count),
			mouse(proto.InputDispatchMouseEventTypeMouseReleased, at, false, count))
	}
	if err := a.input(ctx, events...); err != nil || clicks == 0 {
		return err
	}
	return a.confirmHit(ctx, e)
}

func (a *actor) confirmHit(ctx context.Context, e element) error {
	if e.probe.target == nil {
		return nil // it was aimed at a point
	}
	a.browser.root.conn.flush()
	leaving := false
	a.locked(func() { leaving = !a.tab.navigating.IsZero() })
	if leaving {
		return nil // the click took effect, and scripts are blocked until the new page is there
	}
	obstacle, err := run[string](ctx, e.probe, "release", struct{}{})
	if obstacle != "" {
		return &ActionError{Reason: obstacle + " came in the way", passing: true}
	}
	return err
}

// input sends the events together, which is many times faster than one by one.
func (a *actor) input(ctx context.Context, events ...proto.Request) error {
	events, err := translate(a.emulation, events)
	if err != nil {
		return err
	}
	return a.tab.target.doPatiently(ctx, events...)
}

func mouse(kind proto.InputDispatchMouseEventType, at Point, held bool, clicks int) proto.Request {
	event := proto.InputDispatchMouseEvent{Type: kind, X: at.X, Y: at.Y, ClickCount: clicks, Buttons: new(int)}
	if held || clicks > 0 {
		event.Button = proto.InputMouseButtonLeft
	}
	if held {
		*event.Buttons = 1
	}
	return event
}

func (a *actor) scrollThrough(ctx context.Context, afresh bool) (string, error) {
	request := struct {
		Afresh bool `json:"afresh"`
	}{afresh}
	var top probe
	a.locked(func() { top = a.tab.top.probe })
	if stopped, err := run[bool](ctx, top, "scrollOnward", request); stopped || err != nil {
		return "", err
	}
	return page.ScrolledThrough, nil
}

func (a *actor) scroll(ctx context.Context, target Target, direction string) (string, error) {
	if direction == page.Through || direction == page.Onward {
		return a.scrollThrough(ctx, direction == page.Through)
	}
	if !slices.Contains([]string{"up", "down", "left", "right", "top", "bottom"}, direction) {
		return "", &ActionError{Reason: "the direction must be up, down, left, right, top or bottom"}
	}
	pane := handle{Index: -1}
	a.locked(func() { pane.probe = a.tab.top.probe })
	if target.Locator != nil {
		e, err := a.find(target)
		if err != nil {
			return "", err
		}
		pane = e.handle
	}
	moved, err := run[int](ctx, pane.probe, "scrollPane", editRequest{Index: pane.Index, Direction: direction})
	if moved == 0 {
		return "it does not scroll any further", err
	}
	return fmt.Sprintf("moved %d px", moved), err
}
