package ui

import (
	"cmp"
	"context"
	"fmt"
	"image/png"
	"io"
	"os"
	"runtime"
	"sync"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"
	desktop "github.com/pkg/browser"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui/internal/picture"
)

// Recheck is a finding whose steps the user wants done again.
type Recheck struct {
	// Run is the one that met the finding.
	Run     journal.Start
	Finding journal.Finding
	// Visible asks for a window that stays open at the last step.
	Visible bool
}

// findingActions does what the keys on a finding ask for, in the panes and in the reader.
type findingActions struct {
	model *model
	fates map[string]fate
	// isRechecking is set until the latest re-check has a fate. closeWindow ends the latest visible one.
	isRechecking bool
	closeWindow  func()
	// working has the re-checks, and endings what else must be undone when the view closes.
	working sync.WaitGroup
	endings []func()
}

// fate is what a re-check has said of a finding so far.
type fate struct {
	word, reason string
	of           journal.Fate
}

func (f fate) String() string {
	if f.reason == "" {
		return f.word
	}
	return f.word + ": " + f.reason
}

func (f fate) colour(theme themes.Theme) themes.Colour {
	switch f.of {
	case journal.Fixed:
		return theme.Good
	case journal.StillThere:
		return theme.Major
	default:
		return theme.Minor
	}
}

type (
	// toldMsg is the outcome of a key, in a sentence.
	toldMsg      string
	recheckedMsg struct {
		Recheck
		fate fate
	}
)

// HasDisplay reports whether a program could open a window.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != ""
}

// target is the finding that the keys mean, and a run that met it. That is nil with none.
func (a *findingActions) target() (finding journal.Finding, in *tab) {
	m := a.model
	if m.reading {
		return m.findingInReader()
	}
	return m.finalFinding(m.tab, m.steering.pickedFinding())
}

// hints gives those of the keys that have something to work on, each with its meaning.
func (a *findingActions) hints() (hints []string) {
	finding, in := a.target()
	if in == nil {
		return nil
	}
	if finding.Cause.Source != nil {
		hints = append(hints, "E", "edit")
	}
	if a.model.options.Recheck != nil {
		hints = append(hints, "R", "re-check", "B", "browser")
	}
	return append(hints, "C", "copy", "P", "picture")
}

func (a *findingActions) tell(text string) {
	m := a.model
	switch prompt := &m.reader.prompt; {
	case !m.reading:
		m.notice = Clean(text)
	case prompt.asking == askNothing:
		prompt.remark, prompt.isNews = text, true
	}
}

func (a *findingActions) press(msg tea.KeyPressMsg) tea.Cmd {
	finding, in := a.target()
	switch keys := a.model.keys; {
	case in == nil && a.model.reading:
		a.tell("Go to a finding first, with f.")
	case in == nil:
		a.tell("Pick a finding first, in pane 3.")
	case key.Matches(msg, keys.edit):
		return findSource(finding.Cause.Source)
	case key.Matches(msg, keys.picture):
		return a.openPicture(finding, in)
	case key.Matches(msg, keys.clip):
		return copyFinding(finding)
	default:
		return a.recheck(Recheck{Run: in.run.start, Finding: finding, Visible: key.Matches(msg, keys.browse)})
	}
	return nil
}

func (a *findingActions) receive(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case toldMsg:
		a.tell(string(msg))
	case editMsg:
		return a.model.edit(msg)
	case recheckedMsg:
		a.isRechecking = false
		a.setFate(msg.Finding.ID, msg.fate)
		if msg.Visible && msg.fate.of != "" {
			a.tell(fmt.Sprintf("The browser stays open, with writes held · %s", msg.fate))
		} else {
			a.tell(fmt.Sprintf("%s · %s", msg.fate, msg.Finding.Title))
		}
	}
	return nil
}

// copyFinding asks the terminal too, which is the only way over SSH and gives no answer.
func copyFinding(finding journal.Finding) tea.Cmd {
	text := "### " + inert.Markdown(finding.Title) + "\n\n" + digest.Markdown(finding) + "\n"
	return tea.Batch(tea.SetClipboard(text), func() tea.Msg {
		if clipboard.WriteAll(text) != nil {
			return toldMsg("Copied as Markdown, if the terminal lets programs copy (OSC 52).")
		}
		return toldMsg("Copied as Markdown.")
	})
}

// openPicture hands the desktop a picture of its own making, since a journal could name any kind of file.
func (a *findingActions) openPicture(finding journal.Finding, in *tab) tea.Cmd {
	at := newFindingRow(finding, nil, "").shot
	switch {
	case at.path == "":
		a.tell("This finding has no picture.")
		return nil
	case !HasDisplay():
		a.model.zoomOn(finding, in)
		return nil
	}
	file, err := os.CreateTemp("", "peruse-*.png")
	if err != nil {
		a.tell(fmt.Sprintf("The picture cannot be opened: %v", err))
		return nil
	}
	a.endings = append(a.endings, func() { _ = os.Remove(file.Name()) }) // one that stays is harmless
	a.tell("Opening " + file.Name())
	desktop.Stdout, desktop.Stderr = io.Discard, io.Discard
	request := picture.Request{Path: at.path, Target: at.target, Viewport: in.run.start.Viewport}
	return func() tea.Msg {
		marked, err := picture.Marked(in.preview.files, request)
		if err == nil {
			err = png.Encode(file, marked)
		}
		if err = cmp.Or(err, file.Close()); err == nil {
			err = desktop.OpenFile(file.Name())
		}
		if err != nil {
			return toldMsg(fmt.Sprintf("The picture cannot be opened: %v", err))
		}
		return nil
	}
}

// zoomOn fills the view with a finding's picture.
func (m *model) zoomOn(finding journal.Finding, in *tab) {
	if m.reading {
		m.showStepOf(finding, in)
	}
	m.facet = pageFacet
	if !m.has(picturePane) {
		m.notice = "There is no display, and --preview is off."
		return
	}
	m.setFocus(findingsPane)
	m.focusedList().pick(m.run.indexOf(finding.ID))
	m.focus, m.zoomed = picturePane, true
}

func (a *findingActions) recheck(what Recheck) tea.Cmd {
	do := a.model.options.Recheck
	switch {
	case do == nil:
		a.tell("This view cannot reach the app.")
		return nil
	case a.isRechecking:
		a.tell("A re-check is still under way.")
		return nil
	case what.Visible && !HasDisplay():
		a.tell("There is no display for a browser's window; R re-checks without one.")
		return nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	if a.endings = append(a.endings, cancel); what.Visible {
		if a.closeWindow != nil {
			a.closeWindow()
		}
		a.closeWindow = cancel
	}
	a.isRechecking = true
	a.setFate(what.Finding.ID, fate{word: "re-checking…"})
	a.tell("Doing its steps again at " + what.Run.URL)

	fates := make(chan fate, 2)
	a.working.Go(func() {
		defer cancel()
		err := do(ctx, what, func(r journal.Recheck) {
			fates <- fate{word: Clean(r.Fate.String()), reason: Clean(r.Reason), of: r.Fate}
		})
		fates <- fate{word: "not checked", reason: Clean(fmt.Sprint(err))} // which nobody reads after a fate
	})
	return func() tea.Msg { return recheckedMsg{what, <-fates} }
}

func (a *findingActions) setFate(id string, now fate) {
	a.fates[id] = now
	for _, t := range a.model.tabs {
		t.showFindings()
	}
}

// end closes the browsers that the keys have opened, and waits for them.
func (a *findingActions) end() {
	for _, undo := range a.endings {
		undo()
	}
	a.working.Wait()
}
