package report

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"path/filepath"
	"slices"
	"testing"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/peruse/peruse/session/journal"
)

// shot is a page with a dark panel at the given place, and a line of small grey text.
type shot struct {
	panel   int
	text    string
	quality int
}

func stepsSelected(t *testing.T, limit int, shots ...shot) []int {
	t.Helper()
	dir := t.TempDir()
	screens := []journal.Screen{{Screenshot: "never-saved.jpg"}, {Screenshot: "../outside.jpg"}}
	for i, s := range shots {
		picture := imaging.New(640, 400, color.White)
		draw.Draw(picture, image.Rect(s.panel, 100, s.panel+200, 400), image.Black, image.Point{}, draw.Src)
		(&font.Drawer{Dst: picture, Src: image.NewUniform(color.Gray{Y: 0x77}), Face: basicfont.Face7x13, Dot: fixed.P(300, 50)}).DrawString(s.text)
		name := fmt.Sprintf("%d.jpg", i+1)
		if err := imaging.Save(picture, filepath.Join(dir, name), imaging.JPEGQuality(70+s.quality)); err != nil {
			t.Fatal(err)
		}
		screens = append(screens, journal.Screen{Step: i + 1, Screenshot: name})
	}
	var steps []int
	for _, screen := range selectScreens(dir, screens, limit) {
		steps = append(steps, screen.Step)
	}
	return steps
}

func TestScreensThatDifferOnlyInOneDigitAreBothKept(t *testing.T) {
	shots := []shot{{text: "Total 10"}, {text: "Total 10", quality: 20}}
	for digit := 1; digit <= 9; digit++ {
		shots = append(shots, shot{text: fmt.Sprintf("Total 1%d", digit)})
	}
	shots = append(shots, shot{text: "Total 13"})
	if got, want := stepsSelected(t, 0, shots...), []int{1, 3, 4, 5, 6, 7, 8, 9, 10, 11}; !slices.Equal(got, want) {
		t.Errorf("got steps %v, want %v", got, want)
	}
}

func TestScreensAreSpreadOverTheRunAndVaried(t *testing.T) {
	var shots []shot
	for i := range 12 {
		shots = append(shots, shot{text: fmt.Sprint("Page ", i)})
	}
	shots[6].panel, shots[11].panel = 400, 200
	if got, want := stepsSelected(t, 3, shots...), []int{1, 7, 12}; !slices.Equal(got, want) {
		t.Errorf("got steps %v, want %v", got, want)
	}
}
