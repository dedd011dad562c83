//go:build unix

package ui_test

import (
	"image/color"
	"testing"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func visit(n int, path string, progress ...journal.Progress) journal.Record {
	step := click(n, "")
	step.Step.URL, step.Step.Progress = app+path, progress
	return step
}

func TestTheMapShowsHowMuchOfEachPageIsTried(t *testing.T) {
	s := open(t, setup{})
	s.send(start(), visit(1, "/shop/tea"), visit(2, "/shop", journal.Progress{URL: app + "/shop/tea", Tried: 1, Total: 4}), visit(3, "/shopping"))
	s.see("└ /tea", "1/4 ━━──────", " /shopping ◂", "25% tried")
	s.send(visit(4, "/shop", journal.Progress{URL: app + "/shop/tea", Tried: 4, Total: 4}))
	s.see("4/4 ━━━━━━━━", "/shop ◂", "2 steps")
	s.press("4jj")
	s.see("→ /shop/tea")
}

func TestAPageSeenBeforeShowsItsOwnPicture(t *testing.T) {
	s := open(t, setup{})
	cart := visit(2, "/cart")
	cart.Step.Screenshot = "blue.png"
	s.send(start(), click(1, "red.png"), cart)
	s.seeColour(blue)
	s.send(click(3, ""))
	s.seeColour(red)
}

func TestAStepThatLeftItsPageShowsItsTargetOnThatPage(t *testing.T) {
	s := open(t, setup{})
	step := click(2, "blue.png")
	step.Step.Aim = &journal.Aim{Screenshot: "red.png", Box: page.Box{X: 100, Y: 100, Width: 300, Height: 200}}
	s.send(start(), click(1, "red.png"), step)
	s.seeColour(blue) // the run goes on from the new page
	s.press(keyUp)
	s.see("step 2 · t its target")
	s.seeColour(blue)
	s.press("t")
	s.see("target of step 2")
	s.seeColour(red)
	s.seeColour(color.NRGBA{R: 0xff, G: 0x1f, B: 0x8f, A: 0xff})
}

func TestTheMapGoesByRoute(t *testing.T) {
	s := open(t, setup{})
	s.send(start(), visit(1, "/orders"), visit(2, "/orders?sort=total"), visit(3, "/orders/17"),
		visit(4, "/orders/18", journal.Progress{URL: app + "/orders/17", Tried: 1, Total: 2}, journal.Progress{URL: app + "/orders/18", Total: 2}))
	s.see("/orders ×2", "└ /:id ◂ ×2", "1/4")
	s.press("4j")
	s.see("→ /orders/17, /orders/18")
}
