package themes

import "charm.land/glamour/v2/ansi"

// Markdown returns the theme as a glamour style.
func (t Theme) Markdown() ansi.StyleConfig {
	heading := func(colour Colour, prefix string) ansi.StyleBlock {
		return ansi.StyleBlock{StylePrimitive: ansi.StylePrimitive{Color: colour.glamour(), Prefix: prefix}}
	}
	barred := func(colour Colour) ansi.StyleBlock {
		return ansi.StyleBlock{StylePrimitive: colour.primitive(), Indent: new(uint(1)), IndentToken: new("│ ")}
	}
	return ansi.StyleConfig{
		Document:   ansi.StyleBlock{StylePrimitive: t.Text.primitive()},
		BlockQuote: barred(t.Muted),
		List:       ansi.StyleList{LevelIndent: 2},

		Heading: ansi.StyleBlock{StylePrimitive: ansi.StylePrimitive{Bold: new(true), BlockSuffix: "\n"}},
		H1:      heading(t.Accent, ""),
		H2:      heading(t.Accent, "━━ "),
		H3:      heading(t.Text, "▍"),

		Emph:           ansi.StylePrimitive{Italic: new(true)},
		Strong:         ansi.StylePrimitive{Bold: new(true)},
		Strikethrough:  ansi.StylePrimitive{CrossedOut: new(true)},
		HorizontalRule: ansi.StylePrimitive{Color: t.Border.glamour(), Format: "\n────────\n"},
		Item:           ansi.StylePrimitive{BlockPrefix: "• "},
		Enumeration:    ansi.StylePrimitive{BlockPrefix: ". "},
		Task:           ansi.StyleTask{Ticked: "[✓] ", Unticked: "[ ] "},

		Link:      t.Link.primitive(),
		LinkText:  t.Link.primitive(),
		Image:     t.Muted.primitive(),
		ImageText: ansi.StylePrimitive{Color: t.Muted.glamour(), Format: "{{.text}}:"},
		Code:      ansi.StyleBlock{StylePrimitive: t.Link.primitive()},
		CodeBlock: ansi.StyleCodeBlock{StyleBlock: ansi.StyleBlock{StylePrimitive: t.Thought.primitive(), Margin: new(uint(2))}},
	}
}

func (c Colour) primitive() ansi.StylePrimitive { return ansi.StylePrimitive{Color: c.glamour()} }

func (c Colour) glamour() *string {
	if c == "" {
		return nil
	}
	return new(string(c))
}
