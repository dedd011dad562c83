package themes_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/themes"
)

func load(t rapid.TB, dir, content string) (themes.Pair, error) {
	t.Helper()
	path := filepath.Join(dir, "mine.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return themes.Load(path)
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	nord, err := themes.Load("Nord")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "form") }
		lines := []string{"base: nord", pick(`accent: "#ff8800"`, "accent: ff8800"), "link: 33", "text: default", "", "# mine"}
		content := strings.Join(rapid.Permutation(lines).Draw(t, "lines"), pick("\n", "\r\n", "\n---\n"))
		pair, err := load(t, dir, pick("", "\ufeff")+pick(content, strings.ToUpper(content)))
		for _, dark := range []bool{true, false} {
			want := nord.For(dark)
			want.Accent, want.Link, want.Text = "#ff8800", "33", ""
			if err != nil || pair.For(dark) != want {
				t.Fatalf("got %v, %v; want %v", pair.For(dark), err, want)
			}
		}
	})
}

func TestABadFileGetsItsLineAndAFix(t *testing.T) {
	for content, want := range map[string]string{
		"text: 7\naccent: #ff8800": `mine.yaml line 2: accent has no colour; YAML takes # for a comment, so use quotes`,
		"\r\nacent: 1":             `mine.yaml line 2: "acent" is not part of a theme; use base, accent,`,
		"link: 256":                `mine.yaml line 1: link cannot be "256"; use "#rrggbb"`,
		`link: "\e[31m"`:           `mine.yaml line 1: link cannot be "\x1b[31m"`,
		"link: [1]":                `mine.yaml line 1: link cannot be`,
		"link: 1\nLINK: 2":         `mine.yaml line 2 repeats link from line 1; keep one`,
		"base: neon":               `mine.yaml line 1: base cannot be "neon"; use one of auto,`,
		"- red":                    `mine.yaml line 1 names no role; write one`,
		"text: 1\nlink: a: b":      `mine.yaml is not valid YAML (line 2`,
		"# nothing":                `mine.yaml has no colours; write one`,
	} {
		if _, err := load(t, t.TempDir(), content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestAThemeIsANameOrAPath(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	want, _ := load(t, home, "accent: 9")
	if got, err := themes.Load("~/mine.yaml"); err != nil || got != want {
		t.Errorf("a path under ~ gave %v, %v", got, err)
	}
	for _, wrong := range []string{"neon", "gone.yaml", home} {
		if _, err := themes.Load(wrong); err == nil || !strings.Contains(err.Error(), "neither a theme nor a file; use auto, dark") {
			t.Errorf("%s: got %v", wrong, err)
		}
	}
}
