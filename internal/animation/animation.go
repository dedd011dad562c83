// Package animation makes a small GIF of a few screenshots, each with a caption.
package animation

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/palette"
	"github.com/peruse/peruse/internal/raster"
	"github.com/peruse/peruse/page"
)

const (
	// A longer series of steps is shown from where so many are left.
	mostScenes = 10
	// A screenshot is shrunk by the least whole factor that makes it no wider than this.
	widest = 720

	captionHeight, captionSize, captionMargin = 28, 15, 8
	markMargin, markLine                      = 3, 2

	// Times are in hundredths of a second.
	sceneTime, lastTime = 150, 350
)

// Scene is one frame. Its Mark, if any, is outlined.
type Scene struct {
	JPEG    []byte
	Mark    *page.Box
	Caption string
}

// Encode gives a GIF that loops, and stays longest on its last scene.
func Encode(scenes []Scene) ([]byte, error) {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: captionSize, DPI: 72})
	if err != nil {
		return nil, err
	}
	var film gif.GIF
	for _, scene := range scenes[max(0, len(scenes)-mostScenes):] {
		frame, err := scene.draw(face)
		if err != nil {
			return nil, err
		}
		film.Image, film.Delay = append(film.Image, frame), append(film.Delay, sceneTime)
		film.Config.Width, film.Config.Height = max(film.Config.Width, frame.Rect.Dx()), max(film.Config.Height, frame.Rect.Dy())
	}
	if n := len(film.Delay); n > 0 {
		film.Delay[n-1] = lastTime
	}
	var out bytes.Buffer
	if err := gif.EncodeAll(&out, &film); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func (s Scene) draw(face font.Face) (*image.Paletted, error) {
	screenshot, err := jpeg.Decode(bytes.NewReader(s.JPEG))
	if err != nil {
		return nil, err
	}
	factor := (screenshot.Bounds().Dx() + widest - 1) / widest
	small := raster.Shrink(raster.Planes(screenshot), factor)
	canvas := imaging.Paste(imaging.New(small.Rect.Dx(), small.Rect.Dy()+captionHeight, color.Black), small, image.Point{})

	caption := font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(captionMargin, canvas.Rect.Dy()-captionMargin-1)}
	text := inert.Line(s.Caption)
	for n := len(text); n > 1 && caption.MeasureString(text).Ceil() > canvas.Rect.Dx()-2*captionMargin; n = n * 19 / 20 {
		text = inert.Cut(text, n)
	}
	caption.DrawString(text)

	const colours = 128
	mark := color.RGBA{R: 0xe0, B: 0xb0, A: 0xff}
	frame := palette.Reduce(canvas, colours, mark)
	if s.Mark != nil {
		box := s.Mark.Rectangle()
		box = image.Rectangle{Min: box.Min.Div(factor), Max: box.Max.Div(factor)}.Inset(-markMargin).Intersect(small.Rect)
		for _, side := range raster.Sides(box, markLine) {
			draw.Draw(frame, side.Intersect(box), image.NewUniform(mark), image.Point{}, draw.Src)
		}
	}
	return frame, nil
}
