package start

import (
	"errors"
	"strings"
	"testing"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/peruse/peruse/report/archive"
	"github.com/peruse/peruse/session/journal"
)

func TestAnyTextAndKeysStayInsideTheWindow(t *testing.T) {
	keys := []tea.KeyPressMsg{{Code: tea.KeyTab}, {Code: tea.KeyEnter}, {Code: tea.KeyEscape}, {Code: tea.KeyUp}, {Code: tea.KeyDown}, {Code: tea.KeyLeft}}
	for _, letter := range "/sGa 茶dD" {
		keys = append(keys, tea.KeyPressMsg{Code: letter, Text: string(letter)})
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"\x1b]0;owned\a", "\u009b2J", "\n", "茶茶茶", "a long word ", "x"}), 0, 30).Draw(t, "text"), "")
		m := newModel(Options{OutputDir: text})
		messages := []tea.Msg{tea.PasteMsg{Content: text}}
		if rapid.Bool().Draw(t, "form") {
			m.form = newForm(Form{Logins: func(string) ([]string, string) { return []string{text, "b" + text, "c" + text}, text }, Request: Request{URL: text, Task: text}, Personas: rapid.SliceOfN(rapid.Just(Persona{Name: text, About: text}), 0, 12).Draw(t, "personas")})
			m.focusOn(urlField)
			messages = append(messages, modelMsg{name: text}, modelMsg{err: errors.New(text)})
		}
		entry := archive.Entry{
			Dir: text, Command: text, URL: text, Task: text, Model: text, Personas: []string{text}, Status: journal.Status(text), Message: text,
			Findings: []archive.Finding{{Severity: journal.Severity(text), Title: text}},
		}
		messages = append(messages, runsMsg{entries: rapid.SliceOfN(rapid.Just(entry), 0, 30).Draw(t, "runs")}, runsMsg{err: errors.New(text)})
		for _, key := range keys {
			messages = append(messages, key)
		}
		size := tea.WindowSizeMsg{Width: rapid.IntRange(minWidth, 200).Draw(t, "width"), Height: rapid.IntRange(minHeight, 50).Draw(t, "height")}
		messages = append(messages, tea.MouseClickMsg{Button: tea.MouseLeft, Y: rapid.IntRange(0, size.Height).Draw(t, "click")})

		for _, msg := range append([]tea.Msg{size}, rapid.SliceOfN(rapid.SampledFrom(messages), 0, 15).Draw(t, "messages")...) {
			m.Update(msg)
			content := m.View().Content
			lines := strings.Split(ansi.Strip(content), "\n")
			if len(lines) > size.Height || strings.Contains(content, "\x1b]") || strings.Contains(content, "\u009b") {
				t.Fatalf("%d lines, or an escape sequence, in %q", len(lines), content)
			}
			for _, line := range lines {
				if ansi.StringWidth(line) > size.Width || strings.ContainsFunc(line, unicode.IsControl) {
					t.Fatalf("this line is too wide or not plain: %q", line)
				}
			}
		}
	})
}
