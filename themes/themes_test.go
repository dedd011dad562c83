package themes_test

import (
	"slices"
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

// eachBuiltIn visits the themes that have colours of their own, on each kind of
// background that they are meant for.
func eachBuiltIn(t *testing.T, visit func(name string, dark bool, theme themes.Theme)) {
	t.Helper()
	for _, name := range themes.Names() {
		pair, err := themes.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		for dark, unsuited := range map[bool]string{true: "light", false: "dark"} {
			if name != unsuited && name != "terminal" {
				visit(name, dark, pair.For(dark))
			}
		}
	}
}

func TestTextIsReadableOnCommonBackgrounds(t *testing.T) {
	common := map[bool][]themes.Colour{true: {"#000000", "#282c34", "#002b36"}, false: {"#ffffff", "#fdf6e3"}}
	native := map[string]map[bool][]themes.Colour{
		"catppuccin": {true: {"#1e1e2e"}, false: {"#eff1f5"}},
		"dracula":    {true: {"#282a36"}, false: {"#fffbeb"}},
		"gruvbox":    {true: {"#282828"}, false: {"#fbf1c7"}},
		"nord":       {true: {"#2e3440"}, false: {"#eceff4"}},
	}
	eachBuiltIn(t, func(name string, dark bool, theme themes.Theme) {
		least := 4.5
		if name == "high-contrast" {
			least = 7
		}
		for _, background := range slices.Concat(common[dark], native[name][dark]) {
			for _, colour := range textColours(theme) {
				a, b := luminance(t, colour)+0.05, luminance(t, background)+0.05
				if contrast := max(a/b, b/a); contrast < least {
					t.Errorf("%s: %s on %s has a contrast of %.2f, want %.1f or more", name, colour, background, contrast, least)
				}
			}
		}
	})
}

// The conversion turns some reds grey.
func TestColoursSurviveATerminalWith256(t *testing.T) {
	eachBuiltIn(t, func(name string, _ bool, theme themes.Theme) {
		for _, colour := range textColours(theme) {
			shown, _ := colorful.MakeColor(ansi.Convert256(parse(t, colour)))
			if shown.DistanceRgb(parse(t, colour)) > 0.2 {
				t.Errorf("%s: %s shows as %s", name, colour, shown.Hex())
			}
		}
	})
}
