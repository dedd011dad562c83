package ui

import (
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/ui/internal/picture"
)

const (
	sixelAttribute = 4
	cellSizeOp     = 16
	// XTSMGRAPHICS asks for the number of colours and for the largest size.
	// xterm cuts off a sixel beyond 1000 pixels unless it is told otherwise.
	requestSixelLimits = "\x1b[?1;1;0S\x1b[?2;4;0S"
)

// terminal is what the terminal has said that it can do.
type terminal struct {
	// multiplexed is set in tmux and screen, which may claim sixel but lose it.
	multiplexed bool
	colourless  bool
	trueColour  bool
	sixel       bool
	// protocol is the one for true-colour pictures that the terminal is known by its name to have, if any.
	protocol  picture.Mode
	cell      image.Point
	maxPixels image.Point
	colours   int
}

func newTerminal() terminal {
	name := os.Getenv("TERM")
	return terminal{multiplexed: os.Getenv("TMUX") != "" || strings.HasPrefix(name, "tmux") || strings.HasPrefix(name, "screen")}
}

// colourProfile honours any value of NO_COLOR; Detect wants a true one.
func colourProfile(w io.Writer) colorprofile.Profile {
	profile := colorprofile.Detect(w, os.Environ())
	if os.Getenv("NO_COLOR") != "" {
		return min(profile, colorprofile.ASCII)
	}
	return profile
}

func askTerminal() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, tea.RequestTerminalVersion, tea.Raw(ansi.RequestPrimaryDeviceAttributes))
}

// learn takes in an answer from the terminal and asks what follows from it.
func (t *terminal) learn(msg tea.Msg, fd uintptr) tea.Cmd {
	switch msg := msg.(type) {
	case tea.ColorProfileMsg:
		t.trueColour = msg.Profile == colorprofile.TrueColor
		t.colourless = msg.Profile <= colorprofile.ASCII
	case tea.WindowSizeMsg:
		t.setCell(cellSize(fd))
		if t.sixel || t.protocol != "" {
			return tea.Raw(ansi.WindowOp(cellSizeOp)) // the font may have changed
		}
	case tea.TerminalVersionMsg:
		if t.protocol = protocolOf(msg.Name); t.protocol != "" {
			return tea.Raw(ansi.WindowOp(cellSizeOp))
		}
	case uv.PrimaryDeviceAttributesEvent:
		// The first number is the terminal's class, not an attribute.
		if len(msg) > 1 && slices.Contains(msg[1:], sixelAttribute) && !t.sixel {
			t.sixel = true
			return tea.Raw(ansi.WindowOp(cellSizeOp) + requestSixelLimits)
		}
	case uv.CellSizeEvent:
		t.setCell(image.Pt(msg.Width, msg.Height))
	case uv.UnknownCsiEvent:
		// An answer of another kind matches neither, and changes nothing.
		_, _ = fmt.Sscanf(string(msg), "\x1b[?1;0;%dS", &t.colours)
		_, _ = fmt.Sscanf(string(msg), "\x1b[?2;0;%d;%dS", &t.maxPixels.X, &t.maxPixels.Y)
	}
	return nil
}

// protocolOf goes by the name, such as "kitty(0.35.2)", since iTerm2's protocol
// has no query and kitty's shows as text in terminals that do not know it.
func protocolOf(version string) picture.Mode {
	name, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(version), "(", " "), " ")
	return map[string]picture.Mode{"kitty": picture.Kitty, "ghostty": picture.Kitty, "iterm2": picture.ITerm2, "wezterm": picture.ITerm2}[name]
}

func (t *terminal) setCell(size image.Point) {
	if size.X > 0 && size.Y > 0 {
		t.cell = size
	}
}

// cellOrUsual falls back on a small cell: a sixel then errs on the small side.
func (t *terminal) cellOrUsual() image.Point {
	if t.cell == (image.Point{}) {
		return image.Pt(8, 16)
	}
	return t.cell
}

func (t *terminal) mode(preview string) picture.Mode {
	switch {
	case preview != previewAuto:
		return picture.Mode(preview)
	case t.colourless:
		return picture.ASCII
	case t.protocol != "" && !t.multiplexed:
		return t.protocol
	case t.sixel && !t.multiplexed && t.cell != (image.Point{}):
		return picture.Sixel
	}
	return picture.Blocks
}

// DescribeTerminal says what the live view can show on a terminal of this
// size, and what to do if that falls short.
func DescribeTerminal(w io.Writer, columns, rows int) (detail, fix string) {
	detail = fmt.Sprintf("%d×%d, ", columns, rows)
	switch profile := colourProfile(w); {
	case profile <= colorprofile.ASCII:
		detail += "no colour, so the page is drawn in letters"
	case profile == colorprofile.ANSI:
		detail, fix = detail+"16 colours", "for a truer picture of the page, set TERM=xterm-256color"
	case profile == colorprofile.ANSI256:
		detail += "256 colours"
	default:
		detail += "true colour"
	}
	if newTerminal().multiplexed {
		detail += "; in tmux or screen the page is drawn as its words"
	}
	if columns < minWidth || rows < minHeight {
		fix = fmt.Sprintf("the live view needs %d×%d; enlarge the window, or pass --plain", minWidth, minHeight)
	}
	return detail, fix
}
