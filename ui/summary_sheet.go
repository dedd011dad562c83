package ui

import (
	"fmt"
	"image"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

// sheet is the closing lines, which on a terminal must not scroll their own head away.
type sheet struct {
	// screen is zero where there is no terminal, and so no limit.
	screen     image.Point
	head, foot []string
	sections   []summarySection
}

type summarySection struct {
	// about goes on from the title, and count is how many things there are, listed in lines or not.
	title, about string
	count        int
	lines        []string
	// isWhole is set for what the user ran the command for, which is never cut.
	isWhole bool
}

func screenOf(w io.Writer) (size image.Point) {
	if file, ok := w.(term.File); ok {
		size.X, size.Y, _ = term.GetSize(file.Fd()) // a pipe has none
	}
	return size
}

func (s *sheet) add(section summarySection) {
	if len(section.lines) > 0 {
		s.sections = append(s.sections, section)
	}
}

// listing has the section's title and its first n lines.
func (s summarySection) listing(n int) []string {
	lines := strings.Split(s.title+s.about, "\n")
	for _, line := range s.lines[:n] {
		lines = append(lines, "  "+line)
	}
	if n < len(s.lines) {
		lines = append(lines, fmt.Sprintf("  and %d more", s.count-n))
	}
	return lines
}

// rows counts those that the lines take once the terminal has wrapped them.
func (s *sheet) rows(lines []string) int {
	return strings.Count(ansi.Hardwrap(strings.Join(lines, "\n"), s.screen.X, true), "\n") + 1
}

// lines gives each section one line at least, and the rows that are left to the first that can use them.
func (s *sheet) lines() []string {
	whole := slices.Clone(s.head)
	for _, section := range s.sections {
		whole = append(append(whole, ""), section.listing(len(section.lines))...)
	}
	whole = append(append(whole, ""), s.foot...)
	const prompt = 4 // the shell's, and the offer to resume that may come before it
	room := s.screen.Y - prompt
	if s.screen.X <= 0 || s.rows(whole) <= room {
		return whole
	}

	lines := append(slices.Clone(s.head), "")
	for i, section := range s.sections {
		spare := room - s.rows(slices.Concat(lines, s.foot)) - len(s.sections[i+1:])
		shown := []string{ansi.Truncate(fmt.Sprintf("%s (%d): %s", section.title, section.count, section.lines[0]), s.screen.X, "…")}
		for n := len(section.lines); n > 0; n-- {
			if listing := section.listing(n); section.isWhole || s.rows(listing) <= spare {
				shown = listing
				break
			}
		}
		lines = append(lines, shown...)
	}
	return append(lines, s.foot...)
}
