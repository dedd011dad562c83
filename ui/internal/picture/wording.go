package picture

import (
	"encoding/json"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"io/fs"

	"github.com/disintegration/imaging"

	"github.com/peruse/peruse/internal/userfile"
	"github.com/peruse/peruse/page"
)

// readWording gives no words with its error. A run that nobody watched has none.
func readWording(files fs.FS, picture string) (wording page.Wording, err error) {
	content, err := userfile.ReadIn(files, page.WordsFile(picture))
	if err == nil {
		err = json.Unmarshal(content, &wording)
	}
	if err != nil {
		return page.Wording{}, err
	}
	return wording, nil
}

// groundsOf stands in for the screenshot of a page of which only the words were read.
func groundsOf(wording page.Wording, viewport page.Size) (image.Image, error) {
	if viewport.Width <= 0 || viewport.Height <= 0 {
		return nil, errors.New("the run has no viewport")
	}
	const side = 640
	size := fitInto(image.Pt(viewport.Width, viewport.Height), image.Pt(side, side))
	canvas := imaging.New(size.X, size.Y, color.White)
	for _, ground := range wording.Grounds {
		fill(canvas, Request{Viewport: viewport}.boxIn(ground.Box, size), colourOf(ground))
	}
	return canvas, nil
}

func colourOf(patch page.Patch) color.NRGBA {
	return color.NRGBA{R: patch.Colour[0], G: patch.Colour[1], B: patch.Colour[2], A: 0xff}
}

func fill(canvas draw.Image, area image.Rectangle, colour color.Color) {
	draw.Draw(canvas, area, image.NewUniform(colour), image.Point{}, draw.Src)
}

// ink is how a cell is written.
type ink struct {
	front, back color.NRGBA
	bold        bool
}

// unwritten shrinks the page with its phrases painted over, since they would
// only be smudges, and gives the ink of each.
func unwritten(source image.Image, phrases []page.Patch, size image.Point, request Request) (*image.NRGBA, []ink) {
	if len(phrases) == 0 {
		return resize(source, size, imaging.Box, 2), nil
	}
	const finer = 4
	canvas := resize(source, size.Mul(finer), imaging.Box, 1)
	inks := make([]ink, len(phrases))
	var tones tones
	for i, phrase := range phrases {
		area := request.boxIn(phrase.Box, source.Bounds().Size())
		inks[i] = ink{front: colourOf(phrase), back: tones.of(commonest(source, area, colourOf(phrase))), bold: phrase.Bold}
		fill(canvas, request.boxIn(phrase.Box, canvas.Rect.Size()), inks[i].back)
		if request.marks(phrase) {
			inks[i] = ink{front: color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}, back: markColour(), bold: true}
		}
		inks[i].front = legible(inks[i].front, inks[i].back)
	}
	// An average would smear each edge over a cell, and the words would stand among smears.
	shrunk := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			shrunk.SetNRGBA(x, y, tones.of(commonest(canvas, image.Rect(x*finer, y*finer, (x+1)*finer, (y+1)*finer), color.NRGBA{})))
		}
	}
	return shrunk, inks
}

// marks reports whether the phrase is the target's own label, and not one of many in it.
func (r Request) marks(phrase page.Patch) bool {
	const mostLines = 4
	size := image.Pt(r.Viewport.Width, r.Viewport.Height)
	target, own := r.targetIn(size), r.boxIn(phrase.Box, size)
	return own.Min.Add(own.Size().Div(2)).In(target) && target.Dy() <= mostLines*own.Dy()
}

// tones are the colours met so far. A JPEG has many for each of the page's, which a terminal of 256 would tell apart.
type tones []color.NRGBA

func (t *tones) of(c color.NRGBA) color.NRGBA {
	const most, alike = 64, 6
	for _, known := range *t {
		if distance(known, c) <= alike {
			return known
		}
	}
	if len(*t) < most {
		*t = append(*t, c)
	}
	return c
}

func distance(a, b color.NRGBA) int {
	apart := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B), apart(a.A, b.A))
}

// commonest samples the area for the colour that most of it has, other than that of its letters.
func commonest(source image.Image, area image.Rectangle, letters color.NRGBA) color.NRGBA {
	const across, alike, likeLetters = 4, 8, 48
	var samples [across * across]color.NRGBA
	for i := range samples {
		x, y := area.Min.X+area.Dx()*(i%across)/across, area.Min.Y+area.Dy()*(i/across)/across
		samples[i] = color.NRGBAModel.Convert(source.At(x, y)).(color.NRGBA)
	}
	best, most := samples[0], 0
	for _, c := range samples {
		count := 0
		for _, other := range samples {
			if distance(c, other) <= alike {
				count++
			}
		}
		if count > most && distance(c, letters) > likeLetters {
			best, most = c, count
		}
	}
	return best
}

// legible gives black or white in place of a colour that would be lost on its ground.
func legible(front, back color.NRGBA) color.NRGBA {
	const leastApart, middle = 64, 128
	light := func(c color.NRGBA) int { return int(color.GrayModel.Convert(c).(color.Gray).Y) }
	switch apart := light(front) - light(back); {
	case max(apart, -apart) >= leastApart:
		return front
	case light(back) >= middle:
		return color.NRGBA{A: 0xff}
	}
	return color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}
}
