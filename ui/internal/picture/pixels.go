package picture

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/draw"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/iterm2"
	"github.com/charmbracelet/x/ansi/kitty"
	"github.com/disintegration/imaging"
	"github.com/mattn/go-sixel"

	"github.com/peruse/peruse/internal/palette"
)

// Filler is the invisible character in the cells under pixels. Output that
// holds it may have damaged them, so they must be painted again.
const Filler = "\u205f"

const (
	otherFiller = "\u00a0"
	sixelBand   = 6 // a sixel is painted in bands of this many pixels
	markPixels  = 3
	maxColours  = 256
)

func drawPixels(source image.Image, room image.Point, request Request) (_ Picture, err error) {
	if limit := request.MaxPixels; request.Mode == Sixel && limit.X > 0 && limit.Y > 0 {
		room = image.Pt(min(room.X, limit.X), min(room.Y, limit.Y))
	}
	size := fitInto(source.Bounds().Size(), room)
	size.Y = max(size.Y-size.Y%sixelBand, sixelBand)
	cells := image.Pt((size.X+request.Cell.X-1)/request.Cell.X, (size.Y+request.Cell.Y-1)/request.Cell.Y)
	if request.Mode != Sixel && size.X > source.Bounds().Dx() { // those terminals scale a picture to its cells
		size = source.Bounds().Size()
	}
	resized := resize(source, size, imaging.CatmullRom, 1)
	var canvas draw.Image = resized
	if request.Mode == Sixel {
		canvas = paletted(resized, request.Colours)
	}
	outline(canvas, request.targetIn(size), markPixels)

	var data strings.Builder
	drawn := Picture{Size: cells, Lines: fillerLines(cells)}
	switch request.Mode {
	case Kitty:
		const silent = 2
		err = kitty.EncodeGraphics(&data, canvas, &kitty.Options{
			Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: kitty.PNG, Chunk: true, Quiet: silent,
			ID: request.Slot, PlacementID: request.Slot, Columns: cells.X, Rows: cells.Y, DoNotMoveCursor: true,
		})
		erase := kitty.Options{Action: kitty.Delete, Delete: kitty.DeleteID, DeleteResources: true, ID: request.Slot, Quiet: silent}
		drawn.Erase = ansi.KittyGraphics(nil, erase.Options()...)
	case ITerm2:
		var file bytes.Buffer
		err = imaging.Encode(&file, canvas, imaging.JPEG, imaging.JPEGQuality(85))
		data.WriteString(ansi.ITerm2(iterm2.File{
			Inline: true, Width: iterm2.Cells(cells.X), Height: iterm2.Cells(cells.Y), IgnoreAspectRatio: true,
			Size: int64(file.Len()), Content: base64.StdEncoding.AppendEncode(nil, file.Bytes()),
		}))
	default:
		err = sixel.NewEncoder(&data).Encode(canvas)
	}
	drawn.Pixels = data.String()
	return drawn, err
}

func fillerLines(cells image.Point) []string {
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
	return lines
}

func paletted(canvas *image.NRGBA, registers int) *image.Paletted {
	const kept = 2 // one for the mark, and one that the encoder keeps for itself
	if registers <= kept || registers > maxColours {
		registers = maxColours
	}
	return palette.Reduce(canvas, registers-kept, markColour())
}
