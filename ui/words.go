package ui

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
)

// maxShown bounds the characters of one text that the view keeps and measures.
const maxShown = 2000

// Clean makes outside text one line that is safe to print and cheap to lay out.
func Clean(text string) string {
	return inert.Line(fmt.Sprintf("%.*s", maxShown, text))
}

func shortURL(address, start string) string {
	return Clean(digest.ShortURL(start, address))
}

func took(ms int64) string {
	if ms < 1000 {
		return fmt.Sprintf("%dms", ms)
	}
	return fmt.Sprintf("%.1fs", float64(ms)/1000)
}

func clock(d time.Duration) string {
	seconds := int(max(d, 0).Seconds())
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

func compact(n int) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 1_000_000:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1fM", float64(n)/1e6)
}

// Fit cuts or pads a styled line to exactly width cells.
func Fit(line string, width int) string {
	if room := width - ansi.StringWidth(line); room >= 0 {
		return line + spaces(room)
	}
	line = ansi.Truncate(line, max(width, 0), "…")
	return line + spaces(width-ansi.StringWidth(line))
}

// tail keeps the end of unstyled text, which of a path says the most.
func tail(text string, width int) string {
	if over := ansi.StringWidth(text) - width; over > 0 {
		return ansi.TruncateLeft(text, over+1, "…")
	}
	return text
}

// Spread puts left and right at the two ends of a line. Left gives way first.
func Spread(left, right string, width int) string {
	room := width - ansi.StringWidth(right) - 1
	if right == "" || room < 1 {
		return Fit(left, width)
	}
	return Fit(left, room) + " " + right
}

// Wrap breaks unstyled text into at most limit lines.
func Wrap(text string, width, limit int) []string {
	width = max(width, 2)
	lines := strings.Split(ansi.Wrap(text, width, ""), "\n")
	if len(lines) > limit {
		lines = lines[:limit]
		lines[limit-1] = ansi.Truncate(lines[limit-1], width-1, "") + "…"
	}
	return lines
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
