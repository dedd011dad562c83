package picture

import (
	"image"
	"image/color"
	"strings"

	"github.com/disintegration/imaging"
	"github.com/mattn/go-sixel"
	"github.com/soniakeys/quant/median"
)

// Filler is the invisible character in the cells under a sixel. Output that
// holds it has damaged the sixel, which must then be painted again.
const Filler = "\u205f"

const (
	otherFiller    = "\u00a0"
	sixelBand      = 6 // a sixel is painted in bands of this many pixels
	markPixels     = 3
	maxColours     = 256
	thumbnailWidth = 160
)

func drawSixel(source image.Image, room image.Point, request Request) (Picture, error) {
	if limit := request.MaxPixels; limit.X > 0 && limit.Y > 0 {
		room = image.Pt(min(room.X, limit.X), min(room.Y, limit.Y))
	}
	size := fitInto(source.Bounds().Size(), room)
	size.Y = max(size.Y-size.Y%sixelBand, sixelBand)
	canvas := imaging.Resize(source, size.X, size.Y, imaging.CatmullRom)
	outline(canvas, request.targetIn(size), markPixels)

	var data strings.Builder
	encoder := sixel.NewEncoder(&data)
	encoder.Palette = paletteOf(canvas, request.Colours)
	if err := encoder.Encode(canvas); err != nil {
		return Picture{}, err
	}

	cells := image.Pt((size.X+request.Cell.X-1)/request.Cell.X, (size.Y+request.Cell.Y-1)/request.Cell.Y)
	lines := make([]string, cells.Y)
	for row := range lines {
		var line strings.Builder
		for column := range cells.X {
			if rowBit(row, column) {
				line.WriteString(otherFiller)
			} else {
				line.WriteString(Filler)
			}
		}
		lines[row] = line.String()
	}
	return Picture{Size: cells, Lines: lines, Sixel: data.String()}, nil
}

// paletteOf chooses colours from a thumbnail. Left to the encoder, choosing
// them takes a third of the time for a picture.
func paletteOf(canvas image.Image, registers int) color.Palette {
	const kept = 2 // one for the mark, and one that the encoder keeps for itself
	if registers <= kept || registers > maxColours {
		registers = maxColours
	}
	thumbnail := imaging.Resize(canvas, thumbnailWidth, 0, imaging.NearestNeighbor)
	return append(median.Quantizer(registers-kept).Palette(thumbnail).ColorPalette(), markColour())
}
