package picture

import (
	"image"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/disintegration/imaging"
	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/inert/inerttest"
	"github.com/peruse/peruse/page"
)

func laptop() Request { return Request{Viewport: page.Size{Width: 1280, Height: 800}} }

func TestWordsMakeRoomForEachOther(t *testing.T) {
	at := func(text string, x, y, width float64, lines int) page.Patch {
		return page.Patch{Text: text, Box: page.Box{X: x, Y: y, Width: width, Height: 20 * float64(lines)}, Lines: lines}
	}
	got := drawASCII(imaging.New(1, 1, markColour()), []page.Patch{
		at("Home", 0, 0, 40, 1), at("Products", 60, 0, 60, 1), at("Your cart", 1200, 0, 70, 1),
		at("Lamp", 640, 100, 40, 1), at("$12", 640, 120, 40, 1),
		at("A lamp of brass that lights a whole desk and much more", 0, 320, 500, 6),
	}, image.Pt(40, 8), laptop()).Lines
	const want = `Home Products                  Your cart
                    Lamp
                    $12
A lamp of brass
that lights a whole desk and much more`
	for i := range got {
		got[i] = strings.TrimRight(got[i], " ")
	}
	if got := strings.TrimSpace(strings.Join(got, "\n")); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestAnyWordsFillTheCellsExactly(t *testing.T) {
	inerttest.Check(t, func(t *rapid.T) {
		place := rapid.Float64Range(-100, 1400)
		phrases := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) page.Patch {
			return page.Patch{Text: inerttest.Text().Draw(t, "text"), Lines: rapid.IntRange(-1, 5).Draw(t, "lines"),
				Box: page.Box{X: place.Draw(t, "x"), Y: place.Draw(t, "y"), Width: place.Draw(t, "width"), Height: place.Draw(t, "height")}}
		}), 0, 20).Draw(t, "phrases")
		cells := image.Pt(rapid.IntRange(1, 40).Draw(t, "columns"), rapid.IntRange(1, 6).Draw(t, "rows"))
		for _, draw := range []func(image.Image, []page.Patch, image.Point, Request) Picture{drawASCII, drawBlocks} {
			for _, line := range draw(imaging.New(8, 8, markColour()), phrases, cells, laptop()).Lines {
				if ansi.StringWidth(line) != cells.X || strings.Contains(line, Filler) {
					t.Fatalf("%q does not fill %d cells", line, cells.X)
				}
			}
		}
	})
}
