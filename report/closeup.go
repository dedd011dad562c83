package report

import (
	"image"
	"image/color"
	"image/draw"
	"path"
	"path/filepath"
	"strconv"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/peruse/peruse/browser"
)

const (
	tileWidth, tileHeight = 420, 150
	tileGap, tilesAcross  = 8, 2
)

// closeUps saves one picture with a numbered tile for each place, and returns
// its name. That is empty if no place has a screenshot, or it cannot be saved.
func closeUps(dir, name string, places []browser.Place) string {
	var tiles []image.Image
	folder := ""
	for i, place := range places {
		if screenshot, ok := openScreenshot(dir, place.Screenshot); ok {
			tiles, folder = append(tiles, tile(screenshot, place.Box, i+1)), path.Dir(place.Screenshot)
		}
	}
	if len(tiles) == 0 {
		return ""
	}
	across, down := min(len(tiles), tilesAcross), (len(tiles)+tilesAcross-1)/tilesAcross
	sheet := imaging.New(across*(tileWidth+tileGap)+tileGap, down*(tileHeight+tileGap)+tileGap, color.Gray{Y: 0xd8})
	for i, t := range tiles {
		corner := image.Pt(tileGap+i%across*(tileWidth+tileGap), tileGap+i/across*(tileHeight+tileGap))
		draw.Draw(sheet, t.Bounds().Add(corner), t, image.Point{}, draw.Src)
	}
	name = path.Join(folder, name+".png")
	if imaging.Save(sheet, filepath.Join(dir, name)) != nil {
		return ""
	}
	return name
}

// tile cuts out the surroundings of a box, outlines the box and numbers the result.
func tile(screenshot image.Image, box browser.Box, number int) image.Image {
	const margin, line = 4, 2
	mark := image.NewUniform(color.NRGBA{R: 0xe0, B: 0xb0, A: 0xff})
	bounds, target := screenshot.Bounds(), rectangleOf(box).Inset(-margin)
	// A box larger than the tile is shown from its start, where its text is.
	corner := target.Min.Sub(image.Pt(max(30, (tileWidth-target.Dx())/2), max(10, (tileHeight-target.Dy())/2)))
	corner.X, corner.Y = max(0, min(corner.X, bounds.Dx()-tileWidth)), max(0, min(corner.Y, bounds.Dy()-tileHeight))
	picture := imaging.Crop(screenshot, image.Rect(0, 0, tileWidth, tileHeight).Add(corner))

	inner := target.Sub(corner)
	kept := imaging.Clone(picture)
	draw.Draw(picture, inner.Inset(-line), mark, image.Point{}, draw.Src)
	draw.Draw(picture, inner, kept, inner.Min, draw.Src)

	badge := imaging.New(13, 13, mark.C)
	(&font.Drawer{Dst: badge, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(3, 11)}).DrawString(strconv.Itoa(number))
	return imaging.Paste(picture, imaging.Resize(badge, 26, 26, imaging.NearestNeighbor), image.Point{})
}

func rectangleOf(box browser.Box) image.Rectangle {
	return image.Rect(int(box.X), int(box.Y), int(box.X+box.Width), int(box.Y+box.Height))
}
