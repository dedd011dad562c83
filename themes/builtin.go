package themes

import "strings"

// Auto names peruse's own theme, dark or light as the terminal is.
const Auto = "auto"

type namedPair struct {
	name string
	Pair
}

// builtIn lists the themes. Those named after a well-known palette take their
// hues from it, made lighter or darker where text would be hard to read.
func builtIn() []namedPair {
	return []namedPair{
		{Auto, own()},
		{"dark", Pair{own().dark, own().dark}},
		{"light", Pair{own().light, own().light}},
		{"high-contrast", Pair{
			dark: Theme{
				Text: "#ffffff", Muted: "#d0d0d0", Border: "#bcbcbc",
				Accent: "#00ffff", Link: "#87d7ff", Thought: "#ffafff", Good: "#5fff87",
				Critical: "#ffafaf", Major: "#ffaf5f", Minor: "#ffff5f",
			},
			light: Theme{
				Text: "#000000", Muted: "#3a3a3a", Border: "#444444",
				Accent: "#0000d7", Link: "#00507a", Thought: "#870087", Good: "#005f00",
				Critical: "#a00000", Major: "#7f3a00", Minor: "#524e00",
			},
		}},
		{"catppuccin", Pair{
			dark: Theme{
				Text: "#cdd6f4", Muted: "#9399b2", Border: "#585b70",
				Accent: "#cba6f7", Link: "#89b4fa", Thought: "#f5c2e7", Good: "#a6e3a1",
				Critical: "#f38ba8", Major: "#fab387", Minor: "#f9e2af",
			},
			light: Theme{
				Text: "#4c4f69", Muted: "#64677d", Border: "#acb0be",
				Accent: "#8839ef", Link: "#1a5fe6", Thought: "#a63d8a", Good: "#1f7a14",
				Critical: "#d20f2a", Major: "#b54500", Minor: "#8f5e0c",
			},
		}},
		{"dracula", Pair{
			dark: Theme{
				Text: "#f8f8f2", Muted: "#919dc4", Border: "#6272a4",
				Accent: "#bd93f9", Link: "#8be9fd", Thought: "#ff79c6", Good: "#50fa7b",
				Critical: "#ff6e6e", Major: "#ffb86c", Minor: "#f1fa8c",
			},
			light: Theme{
				Text: "#1f1f1f", Muted: "#6c664b", Border: "#bcbab3",
				Accent: "#644ac9", Link: "#036a96", Thought: "#a3144d", Good: "#14710a",
				Critical: "#c21807", Major: "#a34d14", Minor: "#7d6812",
			},
		}},
		{"gruvbox", Pair{
			dark: Theme{
				Text: "#ebdbb2", Muted: "#a89984", Border: "#665c54",
				Accent: "#8ec07c", Link: "#83a598", Thought: "#d3869b", Good: "#b8bb26",
				Critical: "#ff6655", Major: "#fe8019", Minor: "#fabd2f",
			},
			light: Theme{
				Text: "#3c3836", Muted: "#665c54", Border: "#bdae93",
				Accent: "#387049", Link: "#076678", Thought: "#8f3f71", Good: "#6b670a",
				Critical: "#9d0006", Major: "#af3a03", Minor: "#8a5a0c",
			},
		}},
		{"nord", Pair{
			dark: Theme{
				Text: "#eceff4", Muted: "#9aa5bb", Border: "#4c566a",
				Accent: "#88c0d0", Link: "#81a1c1", Thought: "#bf9cb8", Good: "#a3be8c",
				Critical: "#e88791", Major: "#dc9680", Minor: "#ebcb8b",
			},
			light: Theme{
				Text: "#2d2e2e", Muted: "#4c566a", Border: "#aeb7c8",
				Accent: "#2a6c80", Link: "#42648f", Thought: "#84537c", Good: "#226b18",
				Critical: "#a83e49", Major: "#a84e1c", Minor: "#80620f",
			},
		}},
		{"terminal", Pair{Terminal(), Terminal()}},
	}
}

func own() Pair {
	return Pair{
		dark: Theme{
			Text: "#e4e4e4", Muted: "#9096ad", Border: "#4a4f66",
			Accent: "#a995ff", Link: "#62cfe8", Thought: "#d9a8f0", Good: "#5fdc9c",
			Critical: "#ff6685", Major: "#ff9f5a", Minor: "#ecd06f",
		},
		light: Theme{
			Text: "#262626", Muted: "#646a82", Border: "#b9bdcf",
			Accent: "#5f3fe0", Link: "#08708f", Thought: "#8f3aab", Good: "#0d7a48",
			Critical: "#d7005f", Major: "#b54d00", Minor: "#6b6400",
		},
	}
}

// Names lists the built-in themes.
func Names() []string {
	var names []string
	for _, theme := range builtIn() {
		names = append(names, theme.name)
	}
	return names
}

func named(name string) (Pair, bool) {
	name = strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(name)))
	for _, theme := range builtIn() {
		if theme.name == name {
			return theme.Pair, true
		}
	}
	return Pair{}, false
}
