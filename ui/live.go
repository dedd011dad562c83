// Package ui shows a run in the terminal: live in split panes, or as plain
// lines. All that it shows comes from the journal's records.
package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui/internal/picture"
)

// ErrInterrupted is what Live returns when Ctrl-C stopped the run.
var ErrInterrupted = errors.New("interrupted")

const (
	previewAuto = "auto"
	previewOff  = "off"
	// A key waits for the next redraw, which at the usual 60 is 16 ms alone.
	redrawsPerSecond = 120
)

// Previews lists the values of Options.Preview.
func Previews() []string {
	return []string{previewAuto, string(picture.Kitty), string(picture.ITerm2), string(picture.Sixel),
		string(picture.Blocks), string(picture.ASCII), previewOff}
}

// The names of a comparison's members.
const (
	OldBuild = "old build"
	NewBuild = "new build"
)

// Member is one run in the view: the only one, or a persona of a focus group.
type Member struct {
	// Name labels the persona. Dir is its folder, which holds the screenshots.
	Name, Dir string
	// Records must be closed by the run when it has ended.
	Records <-chan journal.Record
	// Steer passes a command to the run, and must not block. If it is nil, the
	// run can only be watched.
	Steer func(journal.Steering)
}

// Options connects the live view to a run or a focus group.
type Options struct {
	// Members has at least one entry. Several get a tab each, and a grid.
	Members []Member
	// Cancel asks every run to stop. It must not block.
	Cancel func()
	// Reports writes the reports, once every Records is closed.
	Reports func() ([]report.Document, error)
	// Accept, if set, saves that a comparison's change is meant.
	Accept func(journal.Change) error
	// Recheck, if set, does a finding's steps again and tells its fate, once. For a
	// visible browser it returns only when that has been closed, or ctx has ended.
	Recheck func(ctx context.Context, what Recheck, tell func(journal.Recheck)) error
	// Preview is one of Previews; empty is auto.
	Preview string
	// Theme gives the colours; the zero value is peruse's own.
	Theme themes.Pair
	// Terminal stands in for standard input and output if it is set.
	Terminal *os.File
}

// Live shows the run and then its reports, until the user quits.
//
// However it ends, it has restored the terminal, read all Records to the end and
// called Reports exactly once. After Ctrl-C during the run, or when ctx is
// done, it cancels the run and returns without showing the reports. The error
// matches ErrInterrupted for Ctrl-C and wraps any error of Reports. The end of
// ctx is no error, and signals are left to the caller.
func Live(ctx context.Context, options Options) error {
	options.Cancel = sync.OnceFunc(options.Cancel)
	options.Reports = sync.OnceValues(options.Reports)

	var tabs []*tab
	for _, member := range options.Members {
		t := newTab(member.Name, picture.Folder(member.Dir))
		t.steer = member.Steer
		go t.feed.drain(member.Records)
		tabs = append(tabs, t)
	}
	err := show(ctx, newModel(options, tabs))
	for _, t := range tabs {
		if !t.feed.closed() {
			options.Cancel()
		}
		<-t.feed.done
	}
	_, reportErr := options.Reports()
	return errors.Join(err, reportErr)
}

func show(ctx context.Context, view *model) error {
	options, screen := view.options, view.screen
	if !slices.Contains(Previews(), options.Preview) {
		return fmt.Errorf("there is no preview called %q; choose from %s", options.Preview, strings.Join(Previews(), ", "))
	}
	defer view.actions.end()
	witness := Witnessed(view)
	program := tea.NewProgram(witness,
		tea.WithInput(cmp.Or(options.Terminal, os.Stdin)), tea.WithOutput(screen),
		tea.WithColorProfile(colourProfile(screen)), tea.WithoutSignalHandler(), tea.WithFPS(redrawsPerSecond))
	defer context.AfterFunc(ctx, func() { program.Send(abandonMsg{}) })()

	if _, err := program.Run(); err != nil {
		return witness.Explain(fmt.Errorf("the live view failed (%w); use --plain instead", err))
	}
	if view.interrupted {
		return ErrInterrupted
	}
	return nil
}
