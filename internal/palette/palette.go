// Package palette gives a picture few colours, as a GIF and a sixel need.
package palette

import (
	"image"
	"image/color"
	"slices"

	"github.com/disintegration/imaging"
	"github.com/soniakeys/quant/median"
)

// Reduce keeps at most so many colours, and adds the mark as the last. It chooses them from a thumbnail, and looks
// up only the shades that the picture has. Left to an encoder, each takes a third of the time for a picture.
func Reduce(canvas *image.NRGBA, colours int, mark color.Color) *image.Paletted {
	const thumbnailWidth = 160
	chosen := median.Quantizer(colours).Palette(imaging.Resize(canvas, thumbnailWidth, 0, imaging.NearestNeighbor)).ColorPalette()
	picture := image.NewPaletted(canvas.Rect, append(slices.Clip(chosen), mark))
	// nearest holds an index plus one for each shade of five bits a channel.
	var nearest [1 << 15]uint8
	for i := range picture.Pix {
		r, g, b := canvas.Pix[4*i], canvas.Pix[4*i+1], canvas.Pix[4*i+2]
		shade := int(r>>3)<<10 | int(g>>3)<<5 | int(b>>3)
		if nearest[shade] == 0 {
			nearest[shade] = uint8(chosen.Index(color.RGBA{r, g, b, 0xff}) + 1)
		}
		picture.Pix[i] = nearest[shade] - 1
	}
	return picture
}
