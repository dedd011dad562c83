package agent

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/peruse/peruse/page"
)

const (
	// menuLength is how many labels in a row are taken for a menu.
	menuLength = 3
	gap        = "…"
	// pieceLength cuts long paragraphs, so that one cannot use up the budget.
	pieceLength = 500
)

// excerpt gives the page's text in at most limit characters. A long page keeps
// the lines that are new since before, those near the task's words, and those
// near where it is scrolled to, each with its heading and its column names.
func excerpt(page, before *page.Page, content *page.Content, task string, limit int) []string {
	lines := withoutMenus(structured(linesOf(page, before), content, page), page.Controls)
	worth, above := lineWorth(lines, page, task), titles(lines)
	order := make([]int, len(lines))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worth[b], worth[a]) })
	kept := make([]bool, len(lines))
	for _, i := range order {
		for ; i >= 0 && !kept[i] && limit > 0; i = above[i] {
			length := len([]rune(lines[i].text))
			if length >= limit {
				lines[i].text = plain(lines[i].text, limit)
			}
			kept[i], limit = true, limit-length
		}
	}
	var shown []string
	for i, line := range lines {
		if kept[i] {
			shown = append(shown, line.text)
		} else if i == 0 || kept[i-1] {
			shown = append(shown, gap)
		}
	}
	return shown
}

func linesOf(page, before *page.Page) (lines []line) {
	old := map[string]bool{}
	sameView := before != nil && before.URL == page.URL
	if sameView {
		for _, text := range textLines(before.Text) {
			old[text] = true
		}
	}
	for _, text := range textLines(page.Text) {
		lines = append(lines, line{text: text, isNew: sameView && !old[text]})
	}
	return lines
}

func textLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		rest := []rune(plain(strings.ReplaceAll(strings.TrimSpace(line), "\t", " | "), page.MaxText))
		for len(rest) > 0 {
			end := min(len(rest), pieceLength)
			if space := slices.Index(rest[end:], ' '); space >= 0 && space < maxName {
				end += space
			}
			lines, rest = append(lines, strings.TrimSpace(string(rest[:end]))), rest[end:]
		}
	}
	return lines
}

// withoutMenus drops runs of lines that only repeat the list of controls. A
// label on its own stays, as it ties the lines around it together.
func withoutMenus(lines []line, controls []page.Control) []line {
	labels := map[string]bool{}
	for _, c := range controls {
		labels[plain(c.Name, maxName)] = true
	}
	var kept []line
	for len(lines) > 0 {
		run := slices.IndexFunc(lines, func(l line) bool { return l.kind != prose || !labels[l.text] })
		if run < 0 {
			run = len(lines)
		}
		if run < menuLength {
			run = max(run, 1)
			kept = append(kept, lines[:run]...)
		}
		lines = lines[run:]
	}
	return kept
}

func lineWorth(lines []line, page *page.Page, task string) []float64 {
	height := float64(max(page.Above+page.Viewport.Height+page.Below, 1))
	// Lines have no positions, so they are taken to be spread evenly.
	top := float64(page.Above) / height * float64(len(lines))
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.text
	}
	matches := relevance(task, texts)
	worth := make([]float64, len(lines))
	for i, line := range lines {
		distance := float64(i) - top
		if distance < 0 && page.Below > 0 {
			distance *= -4 // what is above the viewport has been seen
		}
		worth[i] = 0.3/(1+math.Abs(distance)/20) + slices.Max(matches[max(i-2, 0):min(i+2, len(lines))])
		if line.isNew {
			worth[i]++
		}
	}
	return worth
}
