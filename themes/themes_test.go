package themes_test

import (
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"

	"github.com/peruse/peruse/themes"
)

func textColours(t themes.Theme) []themes.Colour {
	return []themes.Colour{t.Text, t.Muted, t.Accent, t.Link, t.Thought, t.Good, t.Critical, t.Major, t.Minor}
}

func parse(t *testing.T, colour themes.Colour) colorful.Color {
	t.Helper()
	parsed, err := colorful.Hex(string(colour))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// luminance is as WCAG defines it.
func luminance(t *testing.T, colour themes.Colour) float64 {
	t.Helper()
	r, g, b := parse(t, colour).LinearRgb()
	return 0.2126*r + 0.7152*g + 0.0722*b
}

func TestTextIsReadableOnCommonBackgrounds(t *testing.T) {
	for background, dark := range map[themes.Colour]bool{
		"#000000": true, "#282c34": true, "#002b36": true, "#ffffff": false, "#fdf6e3": false,
	} {
		for _, colour := range textColours(themes.For(dark)) {
			a, b := luminance(t, colour)+0.05, luminance(t, background)+0.05
			if contrast := max(a/b, b/a); contrast < 4.5 {
				t.Errorf("%s on %s has a contrast of %.1f, want 4.5 or more", colour, background, contrast)
			}
		}
	}
}

// The conversion turns some reds grey.
func TestColoursSurviveATerminalWith256(t *testing.T) {
	for _, colour := range append(textColours(themes.For(true)), textColours(themes.For(false))...) {
		shown, _ := colorful.MakeColor(ansi.Convert256(parse(t, colour)))
		if shown.DistanceRgb(parse(t, colour)) > 0.2 {
			t.Errorf("%s shows as %s", colour, shown.Hex())
		}
	}
}
