//go:build unix

package ui_test

import (
	"fmt"
	"image"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/session/journal"
)

func eightPersonas() []string {
	return []string{"mobile", "keyboard", "screen-reader", "low-vision", "impatient", "international", "設計者", "a senior UX designer"}
}

func TestAGroupHasAGridAndATabForEachPersona(t *testing.T) {
	s := open(t, setup{personas: []string{"mobile", "keyboard"}, documents: documents()})
	s.as("mobile").send(start(), click(1, "red.png"), finding(journal.Major, "Both meet this"), finding(journal.Minor, "Tiny button"))
	s.as("keyboard").send(start(), click(7, "blue.png"), finding(journal.Major, "Both meet this"))
	s.see("focus group", "2 findings", "8 steps", "1 page", `click "Item 1"`, `click "Item 7"`, "everyone", "1 of 2: mobile")
	s.until("the pictures side by side", func() bool {
		left, right := s.painted(red), s.painted(blue)
		return !left.Empty() && left.Max.X < right.Min.X && left.Min.Y == right.Min.Y
	})

	s.press("l\r")
	s.see("2 Steps", `click link "Item 7"`, "7 steps")
	s.miss("Tiny button")
	s.press("[")
	s.see(`click link "Item 1"`, "Tiny button")
	s.until("one picture", func() bool { return s.painted(blue).Empty() && !s.painted(red).Empty() })
	s.press("0")
	s.see("everyone")
	s.press(ansi.MouseSgr(0, 100, 10, false))
	s.see(`click link "Item 7"`)
	s.press(ansi.MouseSgr(0, 2, 2, false))
	s.see("everyone")

	s.as("mobile").send(end(journal.Failed))
	s.as("keyboard").send(end(journal.Completed))
	s.finish()
	s.see("finished", "Paragraph 001")
	s.press("r")
	s.see("✗ failed")
	s.press("q")
	must(t, s.result())
}

func TestEightPersonasFitASmallWindow(t *testing.T) {
	s := open(t, setup{personas: eightPersonas(), size: image.Pt(80, 24)})
	for i, name := range eightPersonas() {
		s.as(name).send(start(), click(i+1, "red.png"))
	}
	for i, name := range eightPersonas()[:7] {
		s.see(fmt.Sprint(i+1, " ", name[:6]), fmt.Sprintf(`click "Item %d"`, i+1))
	}
	s.see(`click "Item 8"`, "36 steps")
	s.resize(image.Pt(60, 16))
	s.miss(`"Item 8"`)
	s.press("h")
	s.see(`"Item 8"`)
}

func TestEachCardGetsItsOwnSixel(t *testing.T) {
	s := open(t, setup{personas: []string{"one", "two"}, sixel: true})
	s.as("one").send(start(), click(1, "red.png"))
	s.as("two").send(start(), click(1, "blue.png"))
	s.until("two sixels over the filler", func() bool {
		areas := s.sixels()
		n := len(areas)
		return n >= 2 && !areas[n-1].Overlaps(areas[n-2]) && areas[n-1].Union(areas[n-2]) == s.filler()
	})
	s.press("2")
	s.see("Steps")
	s.seeSixel()
}
