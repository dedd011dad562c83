package ui

import (
	"bytes"
	"image"
	"io"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/peruse/peruse/ui/internal/picture"
)

// screen is the terminal as Bubble Tea writes to it, with pictures in pixels on top.
// Bubble Tea knows nothing of them and sees only filler in their place, so
// screen paints them again after any frame that rewrote some of the filler.
type screen struct {
	term.File
	overlays []*overlay
}

func (s *screen) Write(frame []byte) (int, error) {
	n, err := s.File.Write(frame)
	if bytes.Contains(frame, []byte(picture.Filler)) {
		for _, o := range s.overlays {
			if err == nil {
				_, err = io.WriteString(s.File, o.String())
			}
		}
	}
	return n, err
}

// overlay is one picture in pixels at its place on the screen.
type overlay struct {
	mu sync.Mutex
	// paint draws the picture or, once that has been put away, is its erase.
	paint, erase string
}

// hold sets the picture whose top left corner is at the given cell, and reports whether the terminal must be told.
func (o *overlay) hold(drawn picture.Picture, at image.Point) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if drawn.Pixels == "" {
		isNews := o.paint != o.erase && o.erase != ""
		o.paint = o.erase
		return isNews
	}
	o.paint, o.erase = ansi.SaveCursor+ansi.CursorPosition(at.X+1, at.Y+1)+drawn.Pixels+ansi.RestoreCursor, drawn.Erase
	return true
}

// String paints the picture. Given to tea.Raw, it is called in the event loop, so
// that a late command cannot paint a picture that has been put away since.
func (o *overlay) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.paint
}
