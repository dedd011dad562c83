package picture

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/page"
)

const (
	// A cell is wider than a page's letter, so not all can fit. A word pushes its neighbour
	// aside to get fairCells, and is left out where a row has less than leastCells for each.
	fairCells, leastCells = 12, 5
	// The page's words are bounded when they are read, but a saved run may come from anywhere.
	maxPhrases, maxLetters = 2000, 400
)

// word is a line of a phrase, or as much of it as fits.
type word struct {
	phrase int
	text   string
	// box is where the phrase is on the page, and column where the word would be.
	box           page.Box
	column, width int
}

// layOut gives the words by their first cell, each as near to its place on the page as the others allow. None overlap or leave the cells.
func layOut(phrases []page.Patch, cells image.Point, request Request) map[image.Point]word {
	laid := map[image.Point]word{}
	for row, words := range intoRows(phrases[:min(len(phrases), maxPhrases)], cells, request) {
		for _, w := range share(words, cells.X) {
			laid[image.Pt(w.column, row)] = w
		}
	}
	return laid
}

// intoRows moves a line that would meet the one above it a row down, and drops it if that row is taken too.
func intoRows(phrases []page.Patch, cells image.Point, request Request) [][]word {
	order := make([]int, len(phrases))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(phrases[a].Box.Y, phrases[b].Box.Y) })
	rows := make([][]word, cells.Y)
	for _, i := range order {
		phrase, box := phrases[i], phrases[i].Box
		text, area := readable(phrase.Text), request.boxIn(box, cells)
		if text == "" || area.Empty() {
			continue
		}
		isTaken := func(row int) bool {
			return row >= cells.Y || slices.ContainsFunc(rows[row], func(w word) bool {
				return w.box.X < box.X+box.Width-1 && box.X < w.box.X+w.box.Width-1
			})
		}
		firstLine := box.Y + box.Height/float64(2*max(phrase.Lines, 1))
		row := max(int(firstLine*float64(cells.Y)/float64(request.Viewport.Height)), 0)
		if isTaken(row) {
			row++
		}
		lines := []string{text}
		if room := area.Max.Y - row; phrase.Lines > 1 && room > 1 {
			lines = strings.SplitN(ansi.Wrap(text, max(area.Dx(), fairCells), ""), "\n", room)
		}
		for ; len(lines) > 0 && !isTaken(row); row, lines = row+1, lines[1:] {
			line := strings.Join(strings.Fields(lines[0]), " ")
			rows[row] = append(rows[row], word{phrase: i, text: line, box: box, column: area.Min.X, width: ansi.StringWidth(line)})
		}
	}
	return rows
}

// readable leaves out what an icon font draws.
func readable(text string) string {
	return inert.Line(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Co, r) {
			return -1
		}
		return r
	}, inert.Cut(text, maxLetters)))
}

// share divides a row's columns among its words, with a gap after each.
func share(words []word, columns int) []word {
	words = slices.DeleteFunc(words, func(w word) bool { return w.width == 0 })
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.box.X, b.box.X) })
	needed := func(each int) (sum int) {
		for _, w := range words {
			sum += min(w.width, each) + 1
		}
		return sum - 1
	}
	for needed(leastCells) > columns {
		words = words[:len(words)-1]
	}
	due := fairCells
	for needed(due) > columns {
		due--
	}
	// Each is pushed right by those before it, and back by the edge.
	for i := 1; i < len(words); i++ {
		words[i].column = max(words[i].column, words[i-1].column+min(words[i-1].width, due)+1)
	}
	end := columns
	for i := len(words) - 1; i >= 0; i-- {
		w := &words[i]
		w.column = min(w.column, end-min(w.width, due))
		w.text, end = ansi.Truncate(w.text, end-w.column, "…"), w.column-1
	}
	return slices.DeleteFunc(words, func(w word) bool { return ansi.StringWidth(w.text) == 0 })
}
