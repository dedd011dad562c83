//go:build unix

package ui_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"github.com/disintegration/imaging"

	"github.com/peruse/peruse/internal/report/saved"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui"
)

const (
	patience   = 30 * time.Second
	cellWidth  = 8
	cellHeight = 16
	maxSixel   = 1000

	keyUp, keyDown, keyEsc, keyCtrlC = "\x1b[A", "\x1b[B", "\x1b", "\x03"
)

var (
	red  = color.NRGBA{R: 0xff, A: 0xff}
	blue = color.NRGBA{B: 0xff, A: 0xff}
)

// setup describes the terminal and the caller of Live.
type setup struct {
	size    image.Point
	preview string
	env     map[string]string
	theme   themes.Pair
	sixel   bool
	// version is the name that the terminal answers with.
	version    string
	recheck    func(context.Context, ui.Recheck, func(journal.Recheck)) error
	background color.Color
	documents  []report.Document
	reportErr  error
	accept     func(journal.Change) error
	// personas makes it a focus group.
	personas []string
	// saved makes it a replay of what it writes to the folder.
	saved func(dir string)
}

// session is ui.Live on a pseudo-terminal, with an emulator at the other end.
type session struct {
	t        *testing.T
	dir      string
	keyboard *os.File
	records  chan journal.Record
	personas map[string]chan journal.Record
	finish   func()
	abandon  func()

	cancels, reports atomic.Int32
	returned         chan struct{}
	err              error

	// mu guards the emulator and output. Holding it freezes the terminal.
	mu       sync.Mutex
	emulator *vt.Emulator
	output   bytes.Buffer
	// commands has a line for each steering command so far.
	commands []string
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, with setup) *session {
	t.Helper()
	for name, value := range map[string]string{"TERM": "xterm-256color", "COLORTERM": "truecolor", "TMUX": "", "NO_COLOR": "", "DISPLAY": "", "WAYLAND_DISPLAY": ""} {
		t.Setenv(name, value)
	}
	for name, value := range with.env {
		t.Setenv(name, value)
	}
	if with.size == (image.Point{}) {
		with.size = image.Pt(120, 36)
	}
	keyboard, terminal, err := pty.Open()
	must(t, err)
	s := &session{
		t: t, dir: t.TempDir(), keyboard: keyboard, emulator: vt.NewEmulator(with.size.X, with.size.Y),
		records: make(chan journal.Record), returned: make(chan struct{}),
	}
	s.finish = sync.OnceFunc(func() {
		close(s.records)
		for _, records := range s.personas {
			close(records)
		}
	})
	s.setSize(with.size)
	must(t, imaging.Save(imaging.New(1280, 800, red), filepath.Join(s.dir, "red.png")))
	must(t, imaging.Save(imaging.New(1280, 800, blue), filepath.Join(s.dir, "blue.png")))

	if with.background != nil {
		s.emulator.SetBackgroundColor(with.background)
	}
	if with.sixel {
		s.emulator.RegisterCsiHandler('c', func(ansi.Params) bool {
			_, err := io.WriteString(keyboard, ansi.PrimaryDeviceAttributes(62, 4))
			return err == nil
		})
		s.emulator.RegisterCsiHandler(ansi.Command('?', 0, 'S'), func(ansi.Params) bool {
			_, err := fmt.Fprintf(keyboard, "\x1b[?2;0;%[1]d;%[1]dS", maxSixel)
			return err == nil
		})
	}
	s.emulator.RegisterCsiHandler(ansi.Command('>', 0, 'q'), func(ansi.Params) bool {
		_, err := fmt.Fprintf(keyboard, "\x1bP>|%s\x1b\\", cmp.Or(with.version, "XTerm(379)"))
		return err == nil
	})
	// Both copies end when their source is closed.
	go func() { _, _ = io.Copy(keyboard, s.emulator) }()
	go func() { _, _ = io.Copy(s, keyboard) }()

	members := []ui.Member{{Dir: s.dir, Records: s.records, Steer: s.steerer("")}}
	if with.personas != nil {
		members, s.personas = nil, map[string]chan journal.Record{}
		for _, name := range with.personas {
			s.personas[name] = make(chan journal.Record)
			members = append(members, ui.Member{Name: name, Dir: s.dir, Records: s.personas[name], Steer: s.steerer(name)})
		}
	}
	var recording *saved.Session
	if with.saved != nil {
		with.saved(s.dir)
		recording, err = saved.Open(s.dir)
		must(t, err)
		t.Cleanup(func() { must(t, recording.Close()) })
	}
	ctx, abandon := context.WithCancel(t.Context())
	s.abandon = abandon
	go func() {
		defer close(s.returned)
		if recording != nil {
			s.err = ui.Replay(ctx, recording, ui.Options{Preview: with.preview, Terminal: terminal, Recheck: with.recheck})
			return
		}
		s.err = ui.Live(ctx, ui.Options{
			Members: members, Preview: with.preview, Theme: with.theme, Terminal: terminal, Accept: with.accept, Recheck: with.recheck,
			Cancel: func() { s.cancels.Add(1) },
			Reports: func() ([]report.Document, error) {
				s.reports.Add(1)
				return with.documents, with.reportErr
			},
		})
	}()
	t.Cleanup(func() {
		s.finish()
		<-s.returned
		must(t, terminal.Close())
		must(t, keyboard.Close())
		must(t, s.emulator.InputPipe().(io.Closer).Close())
	})
	return s
}

func (s *session) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.output.Write(p)
	return s.emulator.Write(p)
}

func (s *session) setSize(size image.Point) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.emulator.Resize(size.X, size.Y)
	must(s.t, pty.Setsize(s.keyboard, &pty.Winsize{
		Cols: uint16(size.X), Rows: uint16(size.Y), X: uint16(size.X * cellWidth), Y: uint16(size.Y * cellHeight),
	}))
}

// resize signals this process itself, as the terminal is not its controlling one.
// Bubble Tea may draw before it listens for the signal, so that is sent until the screen is drawn anew.
func (s *session) resize(size image.Point) {
	s.t.Helper()
	s.setSize(size)
	before := len(s.written())
	var sent time.Time
	s.until(fmt.Sprint("a redraw at ", size), func() bool {
		if time.Since(sent) > time.Second {
			must(s.t, syscall.Kill(os.Getpid(), syscall.SIGWINCH))
			sent = time.Now()
		}
		return strings.Contains(s.written()[before:], ansi.EraseEntireScreen)
	})
}

func (s *session) send(records ...journal.Record) {
	s.t.Helper()
	deadline := time.After(patience)
	for _, record := range records {
		select {
		case s.records <- record:
		case <-deadline:
			s.t.Error("the view stopped taking records")
			return
		}
	}
}

// as directs send to one persona of the group.
func (s *session) as(name string) *session {
	return &session{t: s.t, records: s.personas[name]}
}

func (s *session) steerer(name string) func(journal.Steering) {
	return func(command journal.Steering) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.commands = append(s.commands, fmt.Sprintf("%s:%s:%s:%d", name, command.Kind, command.Text, command.Step))
	}
}

// steered waits for exactly these commands since it was last called.
func (s *session) steered(want ...string) {
	s.t.Helper()
	var got []string
	s.until(fmt.Sprint(want), func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		got, s.commands = append(got, s.commands...), nil
		return len(got) >= len(want)
	})
	if !slices.Equal(got, want) {
		s.t.Fatalf("got the commands %q, want %q", got, want)
	}
}

func (s *session) press(keys string) {
	_, err := io.WriteString(s.keyboard, keys)
	must(s.t, err)
}

func (s *session) screen() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.emulator.String()
}

func (s *session) written() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.String()
}

// cells finds the rectangle around the cells that match.
func (s *session) cells(match func(*uv.Cell) bool) image.Rectangle {
	s.mu.Lock()
	defer s.mu.Unlock()
	var found image.Rectangle
	for y := range s.emulator.Height() {
		for x := range s.emulator.Width() {
			if cell := s.emulator.CellAt(x, y); cell != nil && match(cell) {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}

func same(a, b color.Color) bool {
	return a != nil && color.RGBAModel.Convert(a) == color.RGBAModel.Convert(b)
}

func (s *session) painted(c color.Color) image.Rectangle {
	return s.cells(func(cell *uv.Cell) bool { return same(cell.Style.Bg, c) || same(cell.Style.Fg, c) })
}

func (s *session) until(what string, condition func() bool) {
	s.t.Helper()
	deadline := time.After(patience)
	for poll := time.Tick(5 * time.Millisecond); !condition(); {
		select {
		case <-poll:
		case <-deadline:
			s.t.Fatalf("waited in vain for %s. The screen:\n%s", what, s.screen())
		}
	}
}

func (s *session) see(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		s.until(text, func() bool { return strings.Contains(s.screen(), text) })
	}
}

func (s *session) miss(text string) {
	s.t.Helper()
	s.until(text+" to go", func() bool { return !strings.Contains(s.screen(), text) })
}

func (s *session) seeColour(c color.Color) {
	s.t.Helper()
	s.until("a colour", func() bool { return !s.painted(c).Empty() })
}

func (s *session) untilRestored() {
	s.t.Helper()
	s.until("the terminal to be restored", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return !s.emulator.IsAltScreen()
	})
}

// result waits for Live and checks what it promises for any ending.
func (s *session) result() error {
	s.t.Helper()
	select {
	case <-s.returned:
	case <-time.After(patience):
		s.t.Fatalf("Live did not return. The screen:\n%s", s.screen())
	}
	s.untilRestored()
	if n := s.reports.Load(); n != 1 {
		s.t.Errorf("Reports was called %d times, want once", n)
	}
	return s.err
}
