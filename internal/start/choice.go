package start

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui"
)

// choice is a field that holds one of a few options.
type choice struct {
	options []option
	picked  int
}

// option has an empty value for none.
type option struct{ value, about string }

func writesChoice() choice {
	return choice{options: []option{
		{"hold", "the app's writes are held back"},
		{"own", "a scan makes, changes and deletes its own records"},
		{"all", "anything may be changed or deleted"},
	}}
}

// loginChoice picks the wanted login, or else none.
func loginChoice(names []string, wanted string) choice {
	c := choice{options: []option{{"", "as a guest"}}}
	if len(names) == 0 {
		c.options[0].about = "`peruse login URL` saves one"
	}
	for _, name := range names {
		c.options = append(c.options, option{name, "starts signed in"})
	}
	c.picked = slices.Index(names, wanted) + 1
	return c
}

func (c *choice) value() string { return c.options[c.picked].value }

func (c *choice) press(pressed string) {
	switch count := len(c.options); pressed {
	case "left", "h":
		c.picked = (c.picked + count - 1) % count
	case "right", "l", "space":
		c.picked = (c.picked + 1) % count
	}
}

// view is one line, which begins late enough to hold the picked option.
func (c *choice) view(theme themes.Theme, colour themes.Colour, width int, focused bool) string {
	var line string
	for i, option := range c.options {
		name := chipName(option.value)
		if option.value == "" {
			name = "none"
		}
		chip := theme.Muted.Paint("○ " + name)
		if i == c.picked {
			chip = colour.Style().Bold(true).Reverse(focused).Render("● " + name)
		}
		if i <= c.picked && ansi.StringWidth(line+chip) >= width {
			line = "… "
		}
		line += chip + "  "
	}
	return ansi.Truncate(line+theme.Muted.Paint(c.options[c.picked].about), width, "…")
}

func chipName(name string) string {
	const longest = 24
	return ansi.Truncate(ui.Clean(name), longest, "…")
}
