package animation_test

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/animation"
	"github.com/peruse/peruse/page"
)

func TestALongSeriesIsShownSmallFromNearItsEnd(t *testing.T) {
	var scenes []animation.Scene
	for n := range 12 {
		picture := image.NewGray(image.Rect(0, 0, 800, 60))
		copy(picture.Pix, bytes.Repeat([]byte{byte(20 * n)}, len(picture.Pix)))
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, picture, nil); err != nil {
			t.Fatal(err)
		}
		scenes = append(scenes, animation.Scene{JPEG: encoded.Bytes(), Caption: strings.Repeat("long 日本語 ", 10*n),
			Mark: &page.Box{X: 106, Y: 10, Width: 5000, Height: 20}})
	}
	encoded, err := animation.Encode(scenes)
	if err != nil {
		t.Fatal(err)
	}
	film, err := gif.DecodeAll(bytes.NewReader(encoded))
	if err != nil || len(film.Image) != 10 || film.Config.Width != 400 {
		t.Fatalf("got %+v (%v)", film.Config, err)
	}
	first := film.Image[0]
	if grey, mark := color.GrayModel.Convert(first.At(5, 5)).(color.Gray), first.At(50, 10); grey.Y/8 != 40/8 || mark != (color.RGBA{R: 0xe0, B: 0xb0, A: 0xff}) {
		t.Errorf("the first frame is %v, and %v at its mark", grey, mark)
	}
	if _, err := animation.Encode([]animation.Scene{{JPEG: []byte("no picture")}}); err == nil {
		t.Error("a broken picture is no error")
	}
}
