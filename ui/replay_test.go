//go:build unix

package ui_test

import (
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/session/journal"
)

func saveJournal(t testing.TB, dir string, records ...journal.Record) {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o750))
	writer, err := journal.Create(dir)
	must(t, err)
	for _, record := range records {
		must(t, writer.Append(record))
	}
	must(t, writer.Close())
}

// slowRun has 100 steps, 2 s apart, and findings at steps 30 and 60.
func slowRun() []journal.Record {
	records := []journal.Record{start()}
	for n := 1; n <= 100; n++ {
		step := click(n, map[int]string{1: "red.png", 50: "blue.png"}[n])
		step.Step.AtMS = int64(n) * 2000
		records = append(records, step)
		if title := map[int]string{30: "Early slip", 60: "Late slip"}[n]; title != "" {
			records = append(records, finding(journal.Minor, title))
		}
	}
	return append(records, journal.Record{End: &journal.End{Status: journal.Completed, AtMS: 200_000}})
}

func TestAReplayCanBePausedScrubbedAndSpedUp(t *testing.T) {
	s := open(t, setup{size: image.Pt(80, 24), saved: func(dir string) {
		saveJournal(t, dir, slowRun()...)
		must(t, os.WriteFile(filepath.Join(dir, "bugs.md"), []byte("# Bug report\n\nAs it was saved"), 0o600))
	}})
	s.see("replay of scan", "playing 1×", `"Item 1"`, "/3:20")
	s.press(" n")
	s.see("paused", "30 steps", "stack of Early slip")
	s.press("n")
	s.see("60 steps", "stack of Late slip")
	s.press("n")
	s.see("no later finding")
	s.press("N")
	s.see("30 steps", "stack of Early slip")
	s.miss("Late slip")
	s.press(",")
	s.see("29 steps", "None so far")
	s.seeColour(red)
	s.press("..")
	s.see("31 steps")
	s.press(">>>>>")
	s.see("56 steps", "1:52")
	s.seeColour(blue)
	s.press("<")
	s.see("51 steps")
	s.press(ansi.MouseSgr(0, 17, 1, false))
	s.see("0 steps")
	s.press(ansi.MouseSgr(32, 37, 1, false))
	s.see("80 steps")
	s.press("++++++- ")
	s.see("As it was saved")
	s.press("r")
	s.see("finished", "100 steps")
	s.press(" ")
	s.see("playing 32×")
	s.press("q")
	<-s.returned
	must(t, s.err)
	s.untilRestored()
}

func TestAGroupIsReplayedSideBySide(t *testing.T) {
	s := open(t, setup{saved: func(dir string) {
		group := start()
		group.Start.Members = []journal.Member{{Name: "Quick", Slug: "quick"}, {Name: "Slow", Slug: "slow"}}
		saveJournal(t, dir, group)
		saveJournal(t, filepath.Join(dir, "quick"), start(), click(7, ""), end(journal.Completed))
		saveJournal(t, filepath.Join(dir, "slow"), slowRun()...)
		must(t, os.Rename(filepath.Join(dir, "red.png"), filepath.Join(dir, "slow", "red.png")))
	}})
	s.see("replay of focus group", "1 Quick", "2 Slow", `click "Item 7"`, "finished · 7 steps")
	s.seeColour(red)
	s.press("n")
	s.see("stack of Early slip", "30 steps")
	s.press("0")
	s.see("37 steps", "1 of 2: Slow")
}
