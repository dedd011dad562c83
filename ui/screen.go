package ui

import (
	"bytes"
	"image"
	"io"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/peruse/peruse/ui/picture"
)

// screen is the terminal as Bubble Tea writes to it, with a sixel on top.
// Bubble Tea knows nothing of the sixel and sees only filler in its place, so
// screen paints it again after any frame that rewrote some of the filler.
type screen struct {
	term.File

	mu    sync.Mutex
	sixel string
}

// hold sets the sixel whose top left corner is at the given cell.
func (s *screen) hold(sixel string, at image.Point) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sixel = ""
	if sixel != "" {
		s.sixel = ansi.SaveCursor + ansi.CursorPosition(at.X+1, at.Y+1) + sixel + ansi.RestoreCursor
	}
}

// String paints the sixel. Given to tea.Raw, it is called in the event loop, so
// that a late command cannot paint a picture that has been put away since.
func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sixel
}

func (s *screen) Write(frame []byte) (int, error) {
	n, err := s.File.Write(frame)
	if err == nil && bytes.Contains(frame, []byte(picture.Filler)) {
		_, err = io.WriteString(s.File, s.String())
	}
	return n, err
}
