package picture

import (
	"image"
	"image/color"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/disintegration/imaging"

	"github.com/peruse/peruse/page"
)

// drawBlocks gives each cell two pixels, one above the other, or else a letter of the page's words.
func drawBlocks(source image.Image, phrases []page.Patch, cells image.Point, request Request) Picture {
	canvas, inks := unwritten(source, phrases, image.Pt(cells.X, cells.Y*2), request)
	outline(canvas, request.targetIn(canvas.Bounds().Size()), 1)
	words := layOut(phrases, cells, request)

	shade := func(c color.NRGBA) color.Color {
		if request.TrueColour {
			return c
		}
		return nearestOf256(c)
	}

	lines := make([]string, cells.Y)
	for row := range lines {
		var line strings.Builder
		var pen ink
		for column := 0; column < cells.X; {
			glyph, next := "▀", ink{front: canvas.NRGBAAt(column, 2*row), back: canvas.NRGBAAt(column, 2*row+1)}
			if word, found := words[image.Pt(column, row)]; found {
				glyph, next = word.text, inks[word.phrase]
				column += ansi.StringWidth(glyph) - 1
			} else if rowBit(row, column) {
				glyph, next.front, next.back = "▄", next.back, next.front
			}
			if next != pen {
				pen = next
				weight := ansi.NewStyle().Normal()
				if pen.bold {
					weight = weight.Bold()
				}
				line.WriteString(weight.ForegroundColor(shade(pen.front)).BackgroundColor(shade(pen.back)).String())
			}
			line.WriteString(glyph)
			column++
		}
		lines[row] = line.String() + ansi.ResetStyle
	}
	return Picture{Size: cells, Lines: lines}
}

// nearestOf256 picks from the colour cube and the grey ramp by plain distance.
// ansi.Convert256 goes by hue, which turns some reds grey and tints off-whites.
func nearestOf256(c color.NRGBA) color.Color {
	level := func(v uint8) int {
		if v < 48 {
			return 0
		}
		return max((int(v)-35)/40, 1)
	}
	cube := ansi.IndexedColor(16 + 36*level(c.R) + 6*level(c.G) + level(c.B))
	grey := ansi.IndexedColor(232 + min(((int(c.R)+int(c.G)+int(c.B))/3-3)/10, 23))
	return color.Palette{cube, grey}.Convert(c)
}

// drawASCII inks a cell by how far it is from the page's usual brightness, so
// that the background is blank on a light page and on a dark one.
func drawASCII(source image.Image, phrases []page.Patch, cells image.Point, request Request) Picture {
	const ramp, faintest = " .:-=+*%", 48
	canvas := imaging.Grayscale(resize(source, cells, imaging.Box, 2))
	levels := make([]int, cells.X*cells.Y)
	for i := range levels {
		levels[i] = int(canvas.Pix[4*i])
	}
	sorted := slices.Sorted(slices.Values(levels))
	ground := sorted[len(sorted)/2]
	contrast := max(ground-sorted[0], sorted[len(sorted)-1]-ground, faintest)

	target, words := request.targetIn(cells), layOut(phrases, cells, request)
	lines := make([]string, cells.Y)
	for row := range lines {
		var line strings.Builder
		for column := 0; column < cells.X; column++ {
			level, at := levels[row*cells.X+column], image.Pt(column, row)
			switch word, found := words[at]; {
			case found:
				line.WriteString(word.text)
				column += ansi.StringWidth(word.text) - 1
			case at.In(target) || len(words) > 0 && !target.Empty() && at.In(target.Inset(-1)): // a word may fill it
				line.WriteByte('#')
			case len(words) > 0: // which stipples would make hard to read
				line.WriteByte(' ')
			default:
				line.WriteByte(ramp[(max(level-ground, ground-level)*(len(ramp)-1)+contrast/2)/contrast])
			}
		}
		lines[row] = line.String()
	}
	return Picture{Size: cells, Lines: lines}
}
