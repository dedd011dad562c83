package spec

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func asIs(text string) string { return text }

func texts(all []Requirement) (words []string) {
	for _, r := range all {
		words = append(words, r.Text)
	}
	return words
}

func load(t *testing.T, content string) (Document, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "spec.md")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path, asIs)
}

const readme = "# Notes\n\nA small app. It keeps [notes](x.md).\n\nAdmins can:\n\n- [x] **delete** a\n  note\n  1. even old ones\n" +
	"- Save works\n  ```\n  Click \"Save\". Expect \"Saved\".\n  ```\n\n```sh\n- npm start\n```\n\n• Notizen lassen sich löschen\n"

func TestEachListItemIsARequirement(t *testing.T) {
	for name, content := range map[string]string{
		"plain": readme, "CRLF and a mark": "\ufeff" + strings.ReplaceAll(readme, "\n", "\r\n"), "CR": strings.ReplaceAll(readme, "\n", "\r"),
	} {
		d, err := load(t, content)
		if want := []string{"delete a note", "even old ones", "Save works", "Notizen lassen sich löschen"}; err != nil || !slices.Equal(texts(d.Items), want) {
			t.Fatalf("%s: got %q, %v", name, texts(d.Items), err)
		}
		if d.Items[0].lead != "Admins can:" || !strings.Contains(d.Items[2].Steps, "Saved") ||
			!slices.Equal(texts(d.prose), []string{"A small app.", "It keeps notes."}) {
			t.Errorf("%s: got %+v", name, d)
		}
	}
}

func TestABadSpecIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"": "has no requirement", "# Title\n\n---\n": "has no requirement",
		strings.Repeat("word ", maxBytes):          "is larger than",
		strings.Repeat("- one more\n", maxItems+1): "more than 200 list items",
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", content, err, want)
		}
	}
}

func TestAnyTextCanBeReadAndMatched(t *testing.T) {
	pieces := []string{"- ", "  ", "    ", "\n", "\n\n", "```", "> ", "1. ", "•", ":", `"Save"`, `"`, "§", "Click ", " button ", "shows ", "\U000F0001",
		"Title is required", "add a note ", "[a](", "**", "`", "注", ". ", "download "}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var content strings.Builder
		for range 25 {
			content.WriteString(pieces[random.IntN(len(pieces))])
		}
		d := read(content.String())
		for _, r := range slices.Concat(d.Items, d.prose) {
			if strings.TrimSpace(r.Text) == "" || strings.Contains(r.Text, "\n") {
				t.Fatalf("%q gives the requirement %q", content.String(), r.Text)
			}
			notes.experimentsFor(claimOf(r, false))
			Checker{Map: notes}.written(r)
		}
	}
}

func TestASplitAddsAndLosesNothing(t *testing.T) {
	const sentence = "Guests cannot add and delete notes."
	for want, splits := range map[bool][][]string{
		true: {{"Guests cannot add notes.", "Guests cannot delete notes."}},
		false: {{}, {"Guests cannot add notes."}, {"Guests add notes.", "Guests cannot delete notes."},
			{"Guests cannot add notes.", "Guests cannot delete notes.", "Guests cannot sing."}},
	} {
		for _, parts := range splits {
			if isSplitOf(parts, sentence) != want {
				t.Errorf("%q: want %v", parts, want)
			}
		}
	}
}
