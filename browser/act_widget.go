package browser

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/input"

	"github.com/peruse/peruse/page"
)

// typeSegments spreads a date, a time or a code over the boxes of its field.
func (a *actor) typeSegments(ctx context.Context, e element, text string) (string, error) {
	parts := page.Words(page.DateAs(text, e.Facts.Placeholder))
	if e.Facts.MaxLength > 0 {
		parts = strings.Split(strings.NewReplacer(" ", "", "-", "").Replace(text), "")
	}
	if len(parts) > e.Facts.Segments {
		return "", &ActionError{Reason: fmt.Sprintf("it has only %d parts", e.Facts.Segments)}
	}
	if err := a.click(ctx, e.Target(), 1); err != nil && !isActionError(err) {
		return "", err
	}
	// Emptying a box may move those after it up.
	for i := e.Facts.Segments - 1; i >= 0 && e.Value != ""; i-- {
		if err := a.typeSegment(ctx, e, i, ""); err != nil {
			return "", err
		}
	}
	for i, part := range parts {
		if err := a.typeSegment(ctx, e, i, part); err != nil {
			return "", err
		}
	}
	now, err := e.edit(ctx, "readBack", editRequest{})
	return holding(now.Value), err
}

func (a *actor) typeSegment(ctx context.Context, e element, i int, text string) error {
	if _, err := e.edit(ctx, "focusSegment", editRequest{Option: i}); err != nil {
		return err
	}
	switch text {
	case "":
		return a.input(ctx, keystroke(input.Backspace, 0)...)
	case "am", "pm":
		text = text[:1]
	}
	return a.input(ctx, keystrokesFor(text)...)
}

// slideTo moves a slider by its keys, the longest strides first, for as long as that brings it nearer.
func (a *actor) slideTo(ctx context.Context, e element, text string) (string, error) {
	const mostPresses = 150
	wanted, isNumber := page.FirstNumber(text)
	if !isNumber {
		return "", &ActionError{Reason: "it takes a number"}
	}
	if _, err := e.edit(ctx, "focusControl", editRequest{}); err != nil {
		return "", staleIfGone(err)
	}
	now, _ := page.FirstNumber(e.Value)
	ways := [][2]input.Key{{input.PageUp, input.PageDown}, {input.ArrowUp, input.ArrowDown}, {input.ArrowRight, input.ArrowLeft}}
	least, _ := page.FirstNumber(e.Facts.Min)
	if most, hasEnd := page.FirstNumber(e.Facts.Max); hasEnd && (wanted >= most || wanted <= least) {
		wanted, ways[0] = max(least, min(wanted, most)), [2]input.Key{input.End, input.Home}
	}
	for _, keys := range ways {
		for presses, stride := 0, 0.0; presses < mostPresses && math.Abs(wanted-now) > stride/2; presses++ {
			key := keys[0]
			if wanted < now {
				key = keys[1]
			}
			if err := a.input(ctx, keystroke(key, 0)...); err != nil {
				return "", err
			}
			// Keys that come faster than frames make some kits throw.
			if _, err := run[*struct{}](ctx, e.probe, "awaitScrolling", struct{}{}); err != nil {
				return "", err
			}
			read, err := e.edit(ctx, "readBack", editRequest{})
			if err != nil {
				return "", err
			}
			before := now
			now, _ = page.FirstNumber(read.Value)
			if stride = math.Abs(now - before); stride == 0 {
				break
			}
		}
	}
	return holding(fmt.Sprint(now)), nil
}

// month is what readCalendar answers.
type month struct {
	Year, Month int
	// Days and Arrows are indexes in the frame's observation. The arrows go from left to right.
	Days   map[int]int
	Arrows []int
}

// arrowFor picks the arrow that turns towards a month so far ahead. Of four, the outer ones turn the year.
func (m *month) arrowFor(ahead int) int {
	n := len(m.Arrows)
	switch {
	case n >= 4 && ahead >= 12, n < 4 && ahead > 0:
		return m.Arrows[n-1]
	case n < 4 || ahead > 0:
		return m.Arrows[max(0, n-2)]
	case ahead <= -12:
		return m.Arrows[n-4]
	}
	return m.Arrows[n-3]
}

// pickDay turns the open calendar to the date's month, and clicks its day.
func (a *actor) pickDay(ctx context.Context, field element, text string) (string, error) {
	readings := page.ReadDates([]string{text})
	if len(readings) != 1 || readings[0].IsCyclic {
		return "", &ActionError{Reason: `it opens a calendar, and takes a date that can be read in one way only, such as "2030-06-15"`}
	}
	date := readings[0].Times[0]
	click := func(index int) error {
		i := slices.Index(a.view.handles, handle{field.frame, field.probe, index})
		if i < 0 {
			return errStale
		}
		return a.click(ctx, a.view.page.Controls[i].Target(), 1)
	}
	const mostTurns = 600
	for turn, distance := 0, math.MaxInt; turn < mostTurns; turn++ {
		shown, err := run[*month](ctx, field.probe, "readCalendar", struct{}{})
		if err != nil {
			return "", err
		}
		if shown == nil || shown.Year == 0 || shown.Month == 0 {
			break
		}
		ahead := 12*(date.Year()-shown.Year) + int(date.Month()) - shown.Month
		if day, found := shown.Days[date.Day()]; found && ahead == 0 {
			if err := click(day); err != nil {
				return "", err
			}
			return "chose " + date.Format(time.DateOnly), a.closePicker(ctx, field)
		}
		if ahead == 0 || max(ahead, -ahead) >= distance || len(shown.Arrows) == 0 {
			break
		}
		distance = max(ahead, -ahead)
		if err := click(shown.arrowFor(ahead)); err != nil {
			return "", err
		}
		if _, err := a.lookAgain(ctx); err != nil {
			return "", err
		}
	}
	return "", &ActionError{Reason: "its calendar does not offer " + date.Format(time.DateOnly)}
}

// closePicker closes a list or calendar that stays open for more choices, and would cover the rest of its form.
func (a *actor) closePicker(ctx context.Context, field element) error {
	if err := a.settler.settle(ctx, a.frame); err != nil {
		return err
	}
	if !a.isPickerOpen(ctx, field) {
		return nil
	}
	return a.input(ctx, keystroke(input.Escape, 0)...)
}

func (a *actor) isPickerOpen(ctx context.Context, field element) bool {
	isOpen, _ := run[bool](ctx, field.probe, "isPickerOpen", struct{}{}) // a page that has gone has none open
	return isOpen
}

// leavePicker moves the focus on from a field whose picker is open, which closes that and keeps what was typed.
func (a *actor) leavePicker(ctx context.Context) (left bool, err error) {
	controls := a.view.page.Controls
	if !slices.ContainsFunc(controls, func(c Control) bool { return c.InPicker != "" }) ||
		!slices.ContainsFunc(controls, func(c Control) bool { return c.Focused && (c.Editable() || c.Role == "combobox") }) {
		return false, nil
	}
	return true, a.input(ctx, keystroke(input.Tab, 0)...)
}
