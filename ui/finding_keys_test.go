//go:build linux

package ui_test

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/disintegration/imaging"

	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/ui"
)

// install puts a shell script of that name first on the PATH.
func install(t *testing.T, name, script string) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o700))
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

func picking(t *testing.T, with setup, change func(*journal.Finding)) (*session, journal.Finding) {
	found := finding(journal.Major, "Total is NaN")
	change(found.Finding)
	s := open(t, with)
	s.send(start(), click(1, "red.png"), found)
	s.see("▲ major    Total")
	s.press("C")
	s.see("Pick a finding first")
	s.press("3j")
	s.see("C copy")
	return s, *found.Finding
}

func TestAFindingOpensItsSourceLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, code := range map[string]string{"web/src/cart.js": "\nsum(lines)\n", "old/src/cart.js": "\n\n", "node_modules/x/src/cart.js": "\nsum(lines)\n"} {
		must(t, errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(code), 0o600)))
	}
	install(t, "vim", `test -t 1 && echo "editing $*" && read line`)
	s, _ := picking(t, setup{env: map[string]string{"EDITOR": "vim"}}, func(f *journal.Finding) {
		f.Cause.Source = &journal.Source{File: "webpack://shop/./src/cart.js", Line: 2, First: 2, Code: []string{"sum(lines)"}}
	})
	s.press("E")
	s.see("editing +2 ./web/src/cart.js")
	s.press("\r")
	s.see("Opened web/src/cart.js:2", "2 Steps")

	outside := finding(journal.Critical, "Outside")
	outside.Finding.Cause.Source = &journal.Source{File: "../../etc/passwd", Line: 1}
	s.send(outside)
	s.see("1 critical")
	s.press("gE")
	s.see("../../etc/passwd:1 is not in this folder")
}

func TestAFindingIsCopiedAndItsPictureOpened(t *testing.T) {
	opened := filepath.Join(t.TempDir(), "opened.png")
	install(t, "xdg-open", `cp "${1#file://}" `+opened)
	s, found := picking(t, setup{}, func(f *journal.Finding) { f.Box = &page.Box{X: 100, Y: 100, Width: 50, Height: 50} })
	s.press("C")
	s.see("Copied as Markdown")
	s.until("the clipboard", func() bool {
		return strings.Contains(s.written(), ansi.SetSystemClipboard("### Total is NaN\n\n"+digest.Markdown(found)+"\n"))
	})
	s.press("P") // with no display
	s.miss("2 Steps")
	s.seeColour(blue)

	t.Setenv("DISPLAY", ":none")
	s.press("P")
	s.until("the picture with its mark", func() bool {
		picture, err := imaging.Open(opened)
		return err == nil && same(picture.At(120, 120), blue) && !same(picture.At(99, 120), blue)
	})
}

func TestAFindingIsRecheckedAndShownInABrowser(t *testing.T) {
	fates, windows := make(chan journal.Recheck), new(atomic.Int32)
	recheck := func(ctx context.Context, what ui.Recheck, tell func(journal.Recheck)) error {
		fate := <-fates
		if fate.Fate == "" {
			return errors.New("nothing answers at " + what.Run.URL)
		}
		if tell(fate); what.Visible {
			windows.Add(1)
			<-ctx.Done()
			windows.Add(-1)
		}
		return nil
	}
	s, _ := picking(t, setup{size: image.Pt(80, 24), recheck: recheck}, func(*journal.Finding) {})
	s.press("B")
	s.see("There is no display")
	s.press("RR")
	s.see("re-checking…", "still under way")
	fates <- journal.Recheck{}
	s.see("not checked: nothing answers at " + app)
	s.press("R")
	fates <- journal.Recheck{Fate: journal.Fixed}
	s.see("fixed · Total is NaN")

	t.Setenv("DISPLAY", ":none")
	s.press("B")
	fates <- journal.Recheck{Fate: journal.StillThere}
	s.see("The browser stays open")
	s.press(keyEsc)
	s.see("/cart still there")
	s.until("a window", func() bool { return windows.Load() == 1 })
	s.abandon()
	s.finish()
	must(t, s.result())
	if windows.Load() != 0 {
		t.Error("the browser outlasts the view")
	}
}
