// Package picture draws a screenshot in a terminal: in pixels, or as the page's
// words over coloured half-blocks or ASCII.
package picture

import (
	"image"
	"image/color"
	"image/draw"
	"io/fs"
	"math"
	"os"

	"github.com/disintegration/imaging"

	"github.com/peruse/peruse/internal/raster"
	"github.com/peruse/peruse/page"
)

// Mode is a way of drawing.
type Mode string

// The modes, best first.
const (
	Kitty  Mode = "kitty"
	ITerm2 Mode = "iterm2"
	Sixel  Mode = "sixel"
	Blocks Mode = "blocks"
	ASCII  Mode = "ascii"
)

// Request says what to draw and in how much room. Equal requests give equal
// pictures.
type Request struct {
	// Path names the screenshot among the run's files, or else the words of a page that has none.
	Path string
	// Target is marked unless it is empty. It is in the units of Viewport.
	Target   page.Box
	Viewport page.Size
	Mode     Mode
	// Room is in cells. Cell is the size of one in pixels.
	Room, Cell image.Point
	// MaxPixels and Colours are the terminal's limits for sixel; 0 is none.
	MaxPixels image.Point
	Colours   int
	// TrueColour is unset for a terminal whose cells have 256 colours or fewer.
	TrueColour bool
	// Slot tells apart, from 1, the pictures that are on the screen at once.
	Slot int
}

// Picture is a drawn screenshot.
type Picture struct {
	// Size is in cells, and Lines fill it exactly.
	Size  image.Point
	Lines []string
	// Pixels, if set, is to be painted over Lines. Erase takes them away where new text does not.
	Pixels, Erase string
}

// Folder is the files in a directory. No name or link leads out of it.
type Folder string

// Open implements fs.FS.
func (f Folder) Open(name string) (fs.File, error) { return os.OpenInRoot(string(f), name) }

// Draw reads the screenshot and fits it into the room, keeping its shape.
func Draw(files fs.FS, request Request) (Picture, error) {
	isPictured := request.Path != page.WordsFile(request.Path)
	wording, err := readWording(files, request.Path)
	var source image.Image
	if isPictured { // its words are not needed
		source, err = decode(files, request.Path)
	} else if err == nil {
		source, err = groundsOf(wording, request.Viewport)
	}
	if err != nil {
		return Picture{}, err
	}

	room := image.Pt(request.Room.X*request.Cell.X, request.Room.Y*request.Cell.Y)
	if isPictured && request.Mode != Blocks && request.Mode != ASCII {
		return drawPixels(source, room, request)
	}
	pixels := fitInto(source.Bounds().Size(), room)
	cells := image.Pt(nearest(pixels.X, request.Cell.X), nearest(pixels.Y, request.Cell.Y))
	if request.Room.X-cells.X <= 2 {
		cells.X = request.Room.X // the stretch shows less than a gap would
	}
	const leastRows = 10
	if isPictured && request.Room.Y < leastRows { // words would only jumble a thumbnail
		wording.Phrases = nil
	}
	if len(wording.Phrases) > 0 { // words gain more by room than they lose by a stretch
		cells = image.Pt(min(2*cells.X, request.Room.X), min(2*cells.Y, request.Room.Y))
	}
	if request.Mode == ASCII {
		return drawASCII(source, wording.Phrases, cells, request), nil
	}
	return drawBlocks(source, wording.Phrases, cells, request), nil
}

// Marked gives the screenshot at its own size, with the target framed.
func Marked(files fs.FS, request Request) (image.Image, error) {
	source, err := decode(files, request.Path)
	if err != nil {
		return nil, err
	}
	canvas := imaging.Clone(source)
	outline(canvas, request.targetIn(canvas.Rect.Size()), markPixels)
	return canvas, nil
}

func decode(files fs.FS, name string) (image.Image, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return imaging.Decode(file)
}

// resize first shrinks by a whole factor, which takes a tenth of the time and
// only one core, so that keys need not wait. The filter gets at least spare
// times the pixels that it is to give.
func resize(source image.Image, size image.Point, filter imaging.ResampleFilter, spare int) *image.NRGBA {
	if planes, isJPEG := source.(*image.YCbCr); isJPEG {
		source = raster.Shrink(planes, min(planes.Rect.Dx()/size.X, planes.Rect.Dy()/size.Y)/spare)
	}
	return imaging.Resize(source, size.X, size.Y, filter)
}

func fitInto(size, room image.Point) image.Point {
	scale := min(float64(room.X)/float64(size.X), float64(room.Y)/float64(size.Y))
	return image.Pt(max(int(math.Round(float64(size.X)*scale)), 1), max(int(math.Round(float64(size.Y)*scale)), 1))
}

func nearest(pixels, cell int) int { return max((pixels+cell/2)/cell, 1) }

func (r Request) targetIn(size image.Point) image.Rectangle { return r.boxIn(r.Target, size) }

// boxIn gives the part of an image of the viewport that the box covers, which
// is empty if the box is out of view.
func (r Request) boxIn(box page.Box, size image.Point) image.Rectangle {
	if box.Width <= 0 || box.Height <= 0 || r.Viewport.Width <= 0 || r.Viewport.Height <= 0 {
		return image.Rectangle{}
	}
	x := float64(size.X) / float64(r.Viewport.Width)
	y := float64(size.Y) / float64(r.Viewport.Height)
	return image.Rect(
		int(math.Floor(box.X*x)), int(math.Floor(box.Y*y)),
		int(math.Ceil((box.X+box.Width)*x)), int(math.Ceil((box.Y+box.Height)*y)),
	).Intersect(image.Rectangle{Max: size})
}

func markColour() color.NRGBA { return color.NRGBA{R: 0xff, G: 0x1f, B: 0x8f, A: 0xff} }

// outline draws a frame of the given thickness around the target.
func outline(canvas draw.Image, target image.Rectangle, thickness int) {
	if target.Empty() {
		return
	}
	ink := image.NewUniform(markColour())
	outer := target.Inset(-thickness).Intersect(canvas.Bounds())
	for _, side := range raster.Sides(outer, thickness) {
		draw.Draw(canvas, side, ink, image.Point{}, draw.Src)
	}
}

// rowBit reports whether a column holds a one when the row's number is spelled
// in binary from the left. Bubble Tea tells rows apart by their characters
// alone. If a picture's rows look alike, it scrolls them along with the text
// beside them.
func rowBit(row, column int) bool { return column < 8 && (row+1)>>column&1 == 1 }
