//go:build unix

package ui_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui"
)

func documents() []report.Document {
	var long strings.Builder
	for n := 1; n <= 100; n++ {
		fmt.Fprintf(&long, "Paragraph **%03d**\n\n", n)
	}
	return []report.Document{{Title: "Bugs", Markdown: long.String()}, {Title: "Insights", Markdown: "Sales are up"}}
}

func TestTheViewShowsEachPartOfARun(t *testing.T) {
	for _, size := range []image.Point{{80, 24}, {160, 45}} {
		t.Run(size.String(), func(t *testing.T) {
			s := open(t, setup{size: size})
			s.send(task()...)
			s.see(app, "qwen3-vl", "task Buy tea", "note The model is slow.", "running", "2 steps", "2 pages", "1 held", "2.0k tokens",
				`click link "Item 2"`, "/cart", "Tea is in the cart", "opened the cart", "Try another way", "json · 1.2s", "held POST /cart",
				"1 major", "▲ major    Total is NaN")
			s.seeColour(red)
			s.press("4")
			s.see("/cart ◂")
			s.press("5")
			s.see(`skipped button "Delete"  says "delete"`, "blocked https://pay.example.test/")
			s.press("kk")
			s.see("--allow-request 'POST /cart'")
		})
	}
}

func TestReportsOpenWhenTheRunEnds(t *testing.T) {
	s := open(t, setup{documents: documents()})
	s.send(start(), click(1, ""), end(journal.Completed))
	s.finish()
	s.see("finished", "Paragraph 001")
	s.press(" ")
	s.miss("Paragraph 001")
	s.press("G")
	s.see("Paragraph 100", "100%")
	s.press("\t")
	s.see("Sales are up")
	s.press("r")
	s.see(`"Item 1"`, "No findings")
	s.press("r1")
	s.see("Paragraph 100")
	s.press("q")
	if err := s.result(); err != nil || s.cancels.Load() != 0 {
		t.Errorf("got %v and %d cancels, want neither", err, s.cancels.Load())
	}
}

func TestQStopsTheRunAndStillShowsItsReports(t *testing.T) {
	s := open(t, setup{documents: documents()})
	s.send(start())
	s.see("running")
	s.press("q")
	s.see("stopping")
	s.send(click(1, ""), end(journal.Cancelled))
	s.see(`"Item 1"`)
	s.finish()
	s.see("stopped", "Paragraph 001")
	s.press(keyCtrlC)
	if err := s.result(); err != nil || s.cancels.Load() != 1 {
		t.Errorf("got %v and %d cancels, want no error and one cancel", err, s.cancels.Load())
	}
}

func TestLeavingWaitsForTheLastRecord(t *testing.T) {
	for name, c := range map[string]struct {
		leave func(*session)
		want  error
	}{
		"ctrl-c":       {func(s *session) { s.press(keyCtrlC); s.see("stopping") }, ui.ErrInterrupted},
		"ctrl-c twice": {func(s *session) { s.press(keyCtrlC + keyCtrlC); s.untilRestored() }, ui.ErrInterrupted},
		"q twice":      {func(s *session) { s.press("qq?"); s.see("closes the help") }, nil},
		"context":      {func(s *session) { s.abandon(); s.see("stopping") }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, setup{documents: documents()})
			s.send(start())
			s.see("running")
			c.leave(s)
			s.send(append(clicks(1, 50), end(journal.Cancelled))...)
			if s.reports.Load() != 0 {
				t.Error("the reports were written before the run had ended")
			}
			s.finish()
			if err := s.result(); !errors.Is(err, c.want) || s.cancels.Load() != 1 {
				t.Errorf("got %v and %d cancels, want %v and one cancel", err, s.cancels.Load(), c.want)
			}
		})
	}
}

func TestAReportErrorIsShownAndReturned(t *testing.T) {
	full := errors.New("the disk is full")
	s := open(t, setup{reportErr: full})
	s.finish()
	s.see("the disk is full", "unfinished")
	s.press(keyEsc)
	s.see("Nothing was checked")
	s.press("q")
	if err := s.result(); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}

func TestAnUnknownPreviewStopsTheRun(t *testing.T) {
	s := open(t, setup{preview: "crayon"})
	s.until("the cancel", func() bool { return s.cancels.Load() == 1 })
	s.finish()
	if err := s.result(); err == nil || !strings.Contains(err.Error(), "auto, kitty, iterm2, sixel, blocks, ascii, off") {
		t.Errorf("got %v", err)
	}
}

func TestAPickedStepStaysWhileTheRunGoesOn(t *testing.T) {
	s := open(t, setup{})
	s.send(start(), click(1, "blue.png"), click(2, ""), click(3, "red.png"))
	s.seeColour(red)
	s.press(keyUp + keyUp)
	s.see("2 of 3", "step 1") // step 2 has no screenshot of its own
	s.seeColour(blue)
	s.send(clicks(4, 200)...)
	s.see("2 of 200", `"Item 2"`)
	s.press(keyEsc)
	s.see(`"Item 200"`, "step 3")
	s.seeColour(red)
	s.press("g")
	s.see(`"Item 1"`)
	s.press("G")
	s.see(`"Item 200"`)
}

func TestAPickedFindingKeepsItsPlaceAmongWorseOnes(t *testing.T) {
	s := open(t, setup{})
	s.send(start(), click(1, "red.png"), finding(journal.Minor, "Slip"))
	s.see("1 minor")
	s.press("\t" + keyDown)
	s.see("stack of Slip", "1. way to Slip")
	s.seeColour(blue)
	s.send(finding(journal.Critical, "Crash"))
	s.see("2 of 2", "stack of Slip")
	s.press("z")
	s.see("stack of Crash")
	s.miss("Steps")
	s.press(keyEsc)
	s.see("Steps", "2 of 2")
}

func TestTheMousePicksARow(t *testing.T) {
	s := open(t, setup{})
	s.send(append([]journal.Record{start()}, clicks(1, 5)...)...)
	s.see(`"Item 5"`)
	s.press(ansi.MouseSgr(0, 100, 5, false))
	s.see("3 of 5")
	s.press(ansi.MouseSgr(64, 100, 5, false))
	s.see("2 of 5")
}

func TestHelpCoversThePanesUntilAKey(t *testing.T) {
	s := open(t, setup{size: image.Pt(80, 24)})
	s.send(task()...)
	s.see("Findings")
	s.press("?")
	s.see("next or previous pane", "re-check it now", "pick a pane or a row")
	s.press("q")
	s.see("Findings", "running")
}

func TestTheViewFillsTheWindowAtAnySize(t *testing.T) {
	s := open(t, setup{})
	s.send(task()...)
	s.see("Findings")
	for _, size := range []image.Point{{80, 24}, {200, 50}, {81, 70}, {250, 24}, {60, 16}} {
		s.resize(image.Pt(30, 8))
		s.see("peruse needs a window")
		s.resize(size)
		s.until(fmt.Sprint("closed borders at ", size), func() bool {
			lines := strings.Split(s.screen(), "\n")
			for _, line := range lines[4 : size.Y-1] {
				if ansi.StringWidth(line) != size.X || !strings.ContainsAny(ansi.TruncateLeft(line, size.X-1, ""), "│╮╯") {
					return false
				}
			}
			return strings.Contains(lines[size.Y-1], "? help")
		})
		s.seeColour(red)
	}
}

func TestAFrozenTerminalDoesNotHoldUpTheRun(t *testing.T) {
	s := open(t, setup{})
	s.send(start())
	s.see("running")
	s.mu.Lock()
	s.send(clicks(1, 30_000)...)
	s.mu.Unlock()
	s.see("30000 steps", `"Item 30000"`)
	s.press("g")
	s.see("1 of 5000", `"Item 25001"`)
}

func TestTheThemeFollowsTheBackground(t *testing.T) {
	for dark, background := range map[bool]color.Color{true: color.Black, false: color.White} {
		t.Run(fmt.Sprint("dark ", dark), func(t *testing.T) {
			open(t, setup{background: background}).seeColour(lipgloss.Color(string((themes.Pair{}).For(dark).Accent)))
		})
	}
}

func TestOutsideEscapesNeverReachTheTerminal(t *testing.T) {
	const text = "A\x1b]0;own\aB\x1bP+qown\x1b\\C\x1b[38;5;199mD\u009b5nE\u205f&#27;]0;own&#7;Z"
	s := open(t, setup{size: image.Pt(160, 45), documents: []report.Document{{
		Title: text, Markdown: strings.Join([]string{inert.Markdown(text), inert.Code(text), inert.Block("text", text), text, "The end"}, "\n\n"),
	}}})
	s.send(runSaying(text)...)
	s.see("task A�]0;own�B")
	for _, keys := range []string{"2g", "3g", "4g", "5g"} {
		s.press(keys + "?")
		s.see("closes the help")
		s.press("?")
		s.see("1 of ")
	}
	s.finish()
	s.see("The end")
	for _, sequence := range []string{"\x1b]0;own", "\x1bP+qown", "\x1b[38;5;199m", "\u009b", "\u205f"} {
		if strings.Contains(s.written(), sequence) {
			t.Errorf("%q reached the terminal", sequence)
		}
	}
}
