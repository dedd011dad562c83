//go:build unix

package ui_test

import (
	"image/color"
	"testing"

	"charm.land/lipgloss/v2"

	"github.com/peruse/peruse/themes"
)

func TestAChosenThemeFollowsTheBackground(t *testing.T) {
	gruvbox, err := themes.Load("gruvbox")
	must(t, err)
	for dark, background := range map[bool]color.Color{true: color.Black, false: color.White} {
		s := open(t, setup{theme: gruvbox, background: background})
		s.send(start())
		s.seeColour(lipgloss.Color(string(gruvbox.For(dark).Accent)))
	}
}
