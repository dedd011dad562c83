//go:build unix

package ui_test

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
)

// reading opens the real bug report of a run with 60 steps, two bugs and a barrier.
func reading(t *testing.T, more ...report.Document) *session {
	t.Helper()
	early, late := finding(journal.Major, "Total is NaN"), finding(journal.Minor, "Logo is missing \x1b]0;owned\a")
	early.Finding.ID, early.Finding.Step, late.Finding.ID, late.Finding.Step = "a1", 7, "http-776c08cc", 31
	records := append([]journal.Record{start()}, clicks(1, 6)...)
	records = append(append(records, click(7, "blue.png"), early, click(8, "red.png")), clicks(9, 31)...)
	barrier := finding(journal.Minor, "A field has no label")
	barrier.Finding.ID, barrier.Finding.Kind, barrier.Finding.Subject = "a11y-1a2b3c4d", journal.Accessibility, "the search field"
	barrier.Finding.Step, barrier.Finding.Evidence = 30, ""
	records = append(append(append(records, late, barrier), clicks(32, 60)...), end(journal.Completed))

	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "blue.png"), []byte("picture"), 0o600))
	writer, err := journal.Create(dir)
	must(t, err)
	for _, record := range records {
		must(t, writer.Append(record))
	}
	must(t, writer.Close())
	documents, err := report.Write(dir, report.Options{Kinds: []string{"bugs"}})
	must(t, err)

	s := open(t, setup{size: image.Pt(80, 24), documents: append(documents, more...)})
	s.send(records...)
	s.finish()
	s.see("Verdict")
	return s
}

func (s *session) seeCurrentMatch(width, height int) {
	s.t.Helper()
	s.until("the match to be marked", func() bool {
		return s.cells(func(cell *uv.Cell) bool { return cell.Style.Underline != uv.UnderlineNone }).Size() == image.Pt(width, height)
	})
}

func TestSearchGoesThroughEveryReport(t *testing.T) {
	s := reading(t, report.Document{Title: "Other", Markdown: strings.Repeat("filler\n\n", 40) + "茶 the last Stack Of all\n\n" + strings.Repeat("x", 68) + " quick brown"})
	s.press("/STACK of")
	s.see("STACK of 1 of 3", "stack of Total")
	s.seeCurrentMatch(len("stack of"), 1)
	s.press("\rn")
	s.see("2 of 3", "stack of Logo")
	s.press("n")
	s.see("3 of 3", "the last Stack Of all")
	s.press("n")
	s.see("1 of 3", "stack of Total")
	s.press("N")
	s.see("3 of 3")

	s.press("/quick brown\r") // q is a letter here, and the phrase is wrapped
	s.see("quick brown 1 of 1")
	s.seeCurrentMatch(74, 2)
	s.press("/(\r")
	s.press("/no[such\r")
	s.see("no match for no[such")
	s.press(keyEsc)
	s.miss("no match")
	s.see("/ search")
}

func TestAFindingLeadsToItsStep(t *testing.T) {
	s := reading(t)
	s.see("› ▍1. Total is NaN", "enter step 7")
	s.press("\r")
	s.see(`▌   7 click link "Item 7"`)
	s.seeColour(blue)
	s.press("rf")
	s.see("› ▍2. Logo is missing", "enter step 31")
	s.press("\r")
	s.see(`▌  31 click link "Item 31"`)
	s.press("rf")
	s.see("› • the search field", "enter step 30")
	s.press("C")
	s.see("● Copied as Markdown")
	s.press("F?")
	s.see("next or previous finding")
	if strings.Contains(s.written(), "\x1b]0;owned") {
		t.Error("a finding's escape sequence reached the terminal")
	}
}

func TestExportAsksBeforeItReplaces(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	mine := filepath.Join(home, "q.md")
	must(t, os.WriteFile(mine, []byte("mine"), 0o600))
	holds := func(path, want string) {
		t.Helper()
		if got, err := os.ReadFile(path); !strings.Contains(string(got), want) {
			t.Errorf("%s holds %q, %v; want %s", path, got, err, want)
		}
	}

	s := reading(t)
	s.press("e~/q.md/a\r")
	s.see("✗ cannot write", "Export to ~/q.md/a")
	s.press("\x7f\x7f\r")
	s.see("Replace it?")
	s.press("\r")
	s.see("Export to ~/q.md")
	holds(mine, "mine")
	s.press("\r")
	s.see("Replace it?")
	s.press("y")
	s.see("✓ Exported to")
	holds(mine, "![Screenshot](q_files/blue.png)")
	holds(filepath.Join(home, "q_files/blue.png"), "picture")
}

func TestAGroupsReportsAreChosenByPersonaAndKind(t *testing.T) {
	var more []report.Document
	for _, title := range []string{"Bug report", "Data insights", "UX review"} {
		for _, name := range []string{"mobile", "keyboard", "screen-reader", "low-vision", "impatient", "international", "newcomer"} {
			more = append(more, report.Document{Title: title, Persona: name, Markdown: title + " of " + name})
		}
	}
	s := reading(t, more...)
	s.see("All   mobile   keyboard", "2›")
	s.press("]3")
	s.see("Bug report   Data insights   UX review", "UX review of mobile")
	s.press("]")
	s.see("UX review of keyboard")
	s.press("\t")
	s.see("Bug report of screen-reader")
	s.press("[[[[")
	s.see("Bug report of newcomer", "‹")
}

func TestAFindingLeadsToAStepThatIsNotYetReplayed(t *testing.T) {
	s := open(t, setup{size: image.Pt(80, 24), saved: func(dir string) {
		late := finding(journal.Major, "Total is NaN")
		late.Finding.ID, late.Finding.Step = "a1", 80
		ann, bo := filepath.Join(dir, "ann"), filepath.Join(dir, "bo")
		group := start()
		group.Start.Version, group.Start.Members = journal.Version, []journal.Member{{Name: "Ann", Slug: "ann"}, {Name: "Bo", Slug: "bo"}}
		saveJournal(t, dir, group)
		saveJournal(t, ann, slowRun()...)
		saveJournal(t, bo, slices.Insert(slowRun(), 83, late)...)
		_, err := report.Write(dir, report.Options{})
		must(t, err)
	}})
	s.see("playing")
	s.press("r")
	s.see("Verdict")
	s.press("F")
	s.see("enter step 80")
	s.press("\r")
	s.see(`▌  80 click link "Item 80"`, "paused", "▲ major")
}
