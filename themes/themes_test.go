package themes_test

import (
	"testing"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/peruse/peruse/themes"
)

// luminance is as WCAG defines it.
func luminance(t *testing.T, colour themes.Colour) float64 {
	t.Helper()
	parsed, err := colorful.Hex(string(colour))
	if err != nil {
		t.Fatal(err)
	}
	r, g, b := parsed.LinearRgb()
	return 0.2126*r + 0.7152*g + 0.0722*b
}

func TestTextIsReadableOnCommonBackgrounds(t *testing.T) {
	for background, dark := range map[themes.Colour]bool{
		"#000000": true, "#282c34": true, "#002b36": true, "#ffffff": false, "#fdf6e3": false,
	} {
		theme := themes.For(dark)
		for _, colour := range []themes.Colour{
			theme.Text, theme.Muted, theme.Accent, theme.Link, theme.Thought, theme.Good, theme.Critical, theme.Major, theme.Minor,
		} {
			a, b := luminance(t, colour)+0.05, luminance(t, background)+0.05
			if contrast := max(a/b, b/a); contrast < 4.5 {
				t.Errorf("%s on %s has a contrast of %.1f, want 4.5 or more", colour, background, contrast)
			}
		}
	}
}
